"""Dictionaries and models, installed as `annotator.resources`."""
