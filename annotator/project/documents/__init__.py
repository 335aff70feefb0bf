"""The documents of a project, and the files that they come from."""
