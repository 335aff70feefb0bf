"""Writing a project out."""
