"""Grouping the spellings of one name."""
