"""Where a mention stands, and the passage around it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from annotator.gui.tables import Row, Table
from annotator.gui.theme import text_font
from annotator.gui.widgets import label
from annotator.text import Ledger, Mention, one_line

_AROUND = 110
_LONGEST = 300


def page_of(ledger: Ledger, mention: Mention) -> str:
    page = ledger.documents[mention.document].page_at(mention.start)
    return ", ".join(filter(None, (mention.document * (len(ledger.documents) > 1), page)))


def passage(ledger: Ledger, mention: Mention) -> str:
    name, start, end = mention
    text, end = ledger.documents[name].text if name in ledger.documents else "", min(end, start + _LONGEST)
    return text and one_line(f"…{text[max(0, start - _AROUND) : start]}«{text[start:end]}»{text[end : end + _AROUND]}…")


def passage_label(lines: int) -> QLabel:
    """Of a fixed height, so that the table above it keeps still."""
    shown = label(wrap=True)
    shown.setFont(text_font(13))
    shown.setAlignment(Qt.AlignmentFlag.AlignTop)
    shown.setFixedHeight(lines * shown.fontMetrics().lineSpacing() + 4)
    return shown


def follow(table: Table[Row], show: Callable[[Row | None], object]) -> None:
    """Call `show` with the row in focus, also when a filter or a new order has brought another one there."""
    table.selectionModel().currentRowChanged.connect(lambda: show(table.current))
    table.model().modelReset.connect(lambda: show(None))
