"""Finding the volumes in folders and zips, and the pages of each."""
