"""TEI in and out. A file is never serialised again: tags are spliced into its own text."""
