"""File formats: documents, catalogues and gazetteers in, and TEI, CoNLL and CSV out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from annotator.formats.source import DEFAULT_LAYERS, LAYERS, ReadOptions, Source
from annotator.formats.tei.changes import TeiChange
from annotator.formats.tei.options import TeiOptions, VolumeDate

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


def __getattr__(name: str) -> Any:
    # Reopening a project needs no reader and no writer, and they take 100 ms to import.
    for module in ("registry", "loading", "tei.validation", "tei.writer.export") if name in __all__ else ():
        if found := getattr(import_module(f"{__name__}.{module}"), name, None):
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
