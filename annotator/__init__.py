"""Tag the names in early-modern texts, keep your TEI, and date your volumes."""

from typing import TYPE_CHECKING

from annotator.lazy import lazy_names

if TYPE_CHECKING:
    from annotator.calendars import read_date
    from annotator.errors import AnnotatorError
    from annotator.project import Project
    from annotator.text import Mention

__all__ = ["AnnotatorError", "Mention", "Project", "read_date"]

__getattr__ = lazy_names(
    __name__, {"calendars": "read_date", "errors": "AnnotatorError", "project": "Project", "text": "Mention"}
)
