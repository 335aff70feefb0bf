"""Training a dating model on volumes whose years are known."""
