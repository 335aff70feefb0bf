"""The lists under the text."""
