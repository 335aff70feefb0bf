"""A library's catalogue: its records, and the years in them."""

from annotator.formats.catalogues.catalogue_file import read_catalogue

__all__ = ["read_catalogue"]
