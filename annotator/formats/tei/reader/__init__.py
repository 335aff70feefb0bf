"""From a TEI file to its reading text and its names."""
