"""The text, and the marks in it."""
