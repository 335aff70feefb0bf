"""One module per file format."""

from annotator.formats.documents import from_bytes, from_text, load, read, read_text
from annotator.formats.registry import FORMATS
from annotator.formats.source import DEFAULT_LAYERS, LAYERS, ReadOptions, Source

__all__ = [
    "DEFAULT_LAYERS",
    "FORMATS",
    "LAYERS",
    "ReadOptions",
    "Source",
    "from_bytes",
    "from_text",
    "load",
    "read",
    "read_text",
]
