"""One module per file format."""

from annotator.formats.documents import from_bytes, from_text, layers_of, load, read, read_text
from annotator.formats.registry import FORMATS
from annotator.formats.source import DEFAULT_LAYERS, LAYERS, ReadOptions, Source
from annotator.formats.tei.export import export_tei, ids_in_use, list_changes
from annotator.formats.tei.options import TeiOptions, VolumeDate
from annotator.formats.tei.tags import TeiChange
from annotator.formats.tei.validation import Problem, validate_tei

__all__ = [
    "DEFAULT_LAYERS",
    "FORMATS",
    "LAYERS",
    "Problem",
    "ReadOptions",
    "Source",
    "TeiChange",
    "TeiOptions",
    "VolumeDate",
    "export_tei",
    "from_bytes",
    "from_text",
    "ids_in_use",
    "layers_of",
    "list_changes",
    "load",
    "read",
    "read_text",
    "validate_tei",
]
