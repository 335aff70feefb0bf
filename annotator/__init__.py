"""Tag the names in early-modern texts, keep your TEI, and date your volumes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from annotator.calendars import read_date
    from annotator.errors import AnnotatorError
    from annotator.project import Project
    from annotator.text import Mention

__all__ = ["AnnotatorError", "Mention", "Project", "read_date"]

_ROOMS = {"AnnotatorError": "errors", "Mention": "text", "Project": "project", "read_date": "calendars"}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that a command pays only for the rooms that it needs.
    if name not in _ROOMS:
        raise AttributeError(f"module 'annotator' has no attribute {name!r}")
    return getattr(import_module(f"annotator.{_ROOMS[name]}"), name)
