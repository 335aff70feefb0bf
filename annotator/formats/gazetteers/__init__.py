"""The user's gazetteers and word lists."""
