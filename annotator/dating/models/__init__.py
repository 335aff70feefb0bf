"""The style model, the year model that weighs it against the years named, and their file."""
