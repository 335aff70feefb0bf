"""Mentions grouped into entities; links; events."""
