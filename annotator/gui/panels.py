"""A panel is one part of the window. It shows the session, and lives as long as its project is open."""

from enum import Enum, auto
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from annotator.gui.controls.widgets import soon

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window


class Area(Enum):
    SIDE = auto()  # the left column
    TEXT = auto()
    CARD = auto()  # right of the text
    DRAWER = auto()  # tabs under the text and the card
    VIEW = auto()  # tabs in the place of all three


class Panel(QWidget):
    title: str
    area: Area

    def __init__(self, window: "Window") -> None:
        super().__init__()
        self.host = window
        self.session = window.session
        self.setAccessibleName(self.title)
        self._stale = True
        self._refreshing = soon(self, self._refresh_if_seen)
        self.session.changed.connect(self.invalidate)
        self.session.navigated.connect(self.invalidate)

    def refresh(self) -> None:
        """Show the present state. Called once after any number of changes, and only while the panel is visible."""

    def invalidate(self) -> None:
        self._stale = True
        self._refreshing.start()

    def retire(self) -> None:
        """The project is about to close."""
        self._refreshing.stop()
        self._stale = False

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh_if_seen()

    def _refresh_if_seen(self) -> None:
        if self._stale and self.isVisible():
            self._stale = False
            self.refresh()
            self.host.update_commands()
