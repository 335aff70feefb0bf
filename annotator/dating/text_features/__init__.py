"""What is read from a text before any model sees it: hashed terms, and the years that it names."""
