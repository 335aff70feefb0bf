"""Getting documents into a project and out of it."""
