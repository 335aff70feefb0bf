"""Pages that are bare text: finding their furniture, and joining them into one reading text."""
