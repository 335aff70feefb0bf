"""A dated volume, cut down to what training needs."""

from typing import NamedTuple

from annotator.dating.text_features.boilerplate import book_span
from annotator.dating.text_features.cues import Cue, find_years
from annotator.dating.text_features.terms import sample, tidy
from annotator.formats.catalogues.records import Record


class TrainingVolume(NamedTuple):
    """Volumes of one `author` are left out together, and so are those of one `archive`, where it is given."""

    text: str
    cues: list[Cue]
    year: int
    author: str
    archive: str
    record: Record | None = None

    @classmethod
    def from_text(cls, text: str, year: int, author: str = "", archive: str = "") -> "TrainingVolume":
        """`text` becomes a sample that starts with the opening, while `cues` are those of the whole."""
        whole = tidy(text[slice(*book_span(text))])
        return cls(sample(whole), find_years(whole), year, author, archive)
