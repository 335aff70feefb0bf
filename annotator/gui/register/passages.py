"""Where a mention stands, and the passage around it."""

from collections.abc import Callable

from PySide6.QtWidgets import QLabel

from annotator.gui.controls.tables import Row, Table
from annotator.gui.controls.theme import text_font
from annotator.gui.controls.widgets import label
from annotator.text import Ledger, Mention, one_line

_AROUND = 110
_LONGEST = 300
_PAGE_WIDTH, _DOCUMENT_AND_PAGE_WIDTH = 60, 125


def page_of(ledger: Ledger, mention: Mention) -> str:
    page = ledger.documents[mention.document].page_at(mention.start)
    return ", ".join(filter(None, (mention.document * (len(ledger.documents) > 1), page)))


def page_width(ledger: Ledger) -> int:
    """The width of a column that shows `page_of`."""
    return _DOCUMENT_AND_PAGE_WIDTH if len(ledger.documents) > 1 else _PAGE_WIDTH


def passage(ledger: Ledger, mention: Mention) -> str:
    name, start, end = mention
    text, end = ledger.documents[name].text if name in ledger.documents else "", min(end, start + _LONGEST)
    return text and one_line(f"…{text[max(0, start - _AROUND) : start]}«{text[start:end]}»{text[end : end + _AROUND]}…")


def passage_label(lines: int) -> QLabel:
    shown = label(lines=lines)
    shown.set_quoting_font(text_font(13))
    return shown


def follow(table: Table[Row], show: Callable[[Row | None], object]) -> None:
    """Call `show` with the row in focus, also when a filter or a new order has brought another one there."""
    table.selectionModel().currentRowChanged.connect(lambda: show(table.current))
    table.model().modelReset.connect(lambda: show(None))
