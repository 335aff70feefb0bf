"""File formats: documents, catalogues and gazetteers in, and TEI, CoNLL and CSV out."""

from typing import TYPE_CHECKING

from annotator.formats.source import DEFAULT_LAYERS, LAYERS, ReadOptions, Source
from annotator.formats.tei.changes import TeiChange
from annotator.formats.tei.options import TeiOptions, VolumeDate
from annotator.lazy import lazy_names

if TYPE_CHECKING:
    from annotator.formats.loading import from_bytes, from_text, layers_of, load, read, read_text
    from annotator.formats.registry import FORMATS
    from annotator.formats.tei.validation import Problem, validate_tei
    from annotator.formats.tei.writer.export import TeiExport, export_tei, ids_in_use, list_changes, takes_lists

__all__ = [
    "DEFAULT_LAYERS",
    "FORMATS",
    "LAYERS",
    "Problem",
    "ReadOptions",
    "Source",
    "TeiChange",
    "TeiExport",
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
    "takes_lists",
    "validate_tei",
]


# Reopening a project needs no reader and no writer, and they take 100 ms to import.
__getattr__ = lazy_names(
    __name__,
    {
        "loading": "from_bytes from_text layers_of load read read_text",
        "registry": "FORMATS",
        "tei.validation": "Problem validate_tei",
        "tei.writer.export": "TeiExport export_tei ids_in_use list_changes takes_lists",
    },
)
