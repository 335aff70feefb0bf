"""When a document was printed, and the dating of a whole library."""
