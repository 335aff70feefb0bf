"""One reader for each format of document other than TEI."""
