"""When a document was made."""

from typing import TYPE_CHECKING

from annotator.errors import AnnotatorError
from annotator.text import Change, Ledger
from annotator.text.ledger import YEAR

if TYPE_CHECKING:
    from annotator.dating import Estimate


class Dates:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def estimate(self, name: str) -> "Estimate":
        """When the program thinks that it was printed."""
        from annotator.dating import date_text

        document = self._ledger.document(name)
        return date_text(document.text, document.language)

    def year(self, name: str) -> int | None:
        """The year that the user gave it."""
        return self._ledger.records(YEAR).get(name)

    def set_year(self, name: str, year: int | None) -> None:
        if year is not None and not 1 <= year <= 9999:
            raise AnnotatorError(f"{year} is not a year; give one such as 1648.")
        self._ledger.commit(Change(f"Set the year of {self._ledger.document(name).name}", records={(YEAR, name): year}))
