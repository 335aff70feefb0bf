"""The widgets, dialogs, colours and words that all features are built from."""
