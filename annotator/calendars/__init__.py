"""Written dates and numerals to days and years."""
