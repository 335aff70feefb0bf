"""The written dates of a document."""
