"""The three-way merge of a source's new version with the user's decisions."""
