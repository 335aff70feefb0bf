"""From the text of a date to its words and tokens."""
