"""A passage of the text, which is on screen at launch before the rest of the program has been loaded.

It comes about 0.3 s before the text of a book, and 0.6 s or more before that of a large TEI file.
"""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QPlainTextEdit

from annotator.formats.beginning import read_beginning
from annotator.gui.controls.theme import TEXT_MARGIN, text_font
from annotator.gui.controls.widgets import named
from annotator.gui.core.preferences import Preferences
from annotator.gui.reading.offsets import displayed
from annotator.home import project_for

PASSAGE_LENGTH = 4000  # characters, which fill a screen

_LONGEST_WAIT_MS = 250  # for the first paint, which never comes in a window that starts minimised
_ABOVE = 78  # pixels, for the menus, the tabs and the heading


def passage_of(path: Path, preferences: Preferences) -> str:
    """Return the text where the user left off, or else the beginning; "" if that cannot be read quickly."""
    # Any fault of the file is reported when it is opened.
    with suppress(Exception):
        place = preferences.place_in(path) or preferences.place_in(project_for(path))
        if passage := place.get("passage"):
            return str(passage)
        return read_beginning(path)[:PASSAGE_LENGTH]
    return ""


class StartupPreview(QPlainTextEdit):
    """A read-only passage, whose lines stand where those of the text pane will."""

    def __init__(self, passage: str, preferences: Preferences) -> None:
        super().__init__(readOnly=True)
        named(self, "A passage of the text", "text")
        self._preferences = preferences
        self._waiting = QEventLoop(self)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFont(text_font(preferences.text_size))
        self.document().setDocumentMargin(TEXT_MARGIN)
        self.setPlainText(displayed(passage, preferences.flowing))

    def wait_until_seen(self) -> None:
        """Run the event loop until the passage is painted. Keys and clicks are kept for later."""
        QTimer.singleShot(_LONGEST_WAIT_MS, self._waiting, self._waiting.quit)
        self._waiting.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)

    def resizeEvent(self, event: QResizeEvent) -> None:
        (side, _), (text, card) = (self._preferences.sizes_of(splitter) for splitter in ("side", "card"))
        top = max(0, _ABOVE - self.mapTo(self.window(), QPoint()).y())
        self.setViewportMargins(side, top, max(0, self.width() - side) * card // (text + card), 0)
        super().resizeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self._waiting.quit()
