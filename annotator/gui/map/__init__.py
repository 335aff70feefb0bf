"""The map of the places."""
