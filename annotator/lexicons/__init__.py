"""Looking spellings up in dictionaries."""
