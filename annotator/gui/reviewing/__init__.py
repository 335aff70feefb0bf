"""The card, and the learning behind it."""
