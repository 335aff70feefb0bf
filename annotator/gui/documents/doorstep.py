"""What the window shows while no project is open: an invitation, or the beginning of the text that is being read."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget, QWidget

from annotator import formats
from annotator.errors import AnnotatorError
from annotator.formats.volumes import find_volumes
from annotator.gui.theme import text_font
from annotator.gui.widgets import column, label, named, row

if TYPE_CHECKING:
    from annotator.gui.window import Window

_GLIMPSE = 32_000  # bytes


class Glimpse(QPlainTextEdit):
    def __init__(self, text: str, size: int) -> None:
        super().__init__(text, readOnly=True)
        named(self, "The beginning of the text", "text")
        self.setFont(text_font(size))
        self.document().setDocumentMargin(40)
        self.setViewportMargins(230, 0, 230, 0)


class Doorstep(QStackedWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._preferences = window.preferences
        invitation = label("Drop a text, a TEI file, a folder or a project here.", "quiet")
        buttons = row(None, *map(window.button, ("open", "open-folder", "open-sample")), None)
        page = QWidget()
        page.setLayout(column(None, row(None, invitation, None), buttons, None, spacing=16))
        self.addWidget(page)
        self._tasks = window.tasks
        self._tasks.changed.connect(self._invite_when_idle)

    def show_beginning(self, path: Path) -> None:
        """Reading a whole book and telling its language take a while. What cannot be read in part shows nothing."""
        try:
            file = next(find_volumes(path), path) if path.is_dir() else path
            with file.open("rb") as stream:
                head = stream.read(_GLIMPSE)
            whole_words = head if len(head) < _GLIMPSE else head.rpartition(b" ")[0]
            text = formats.read(formats.from_bytes(file.name, whole_words), file.name).text
        except (AnnotatorError, OSError):
            text = ""
        self.setCurrentIndex(self.addWidget(Glimpse(text, self._preferences.text_size)))

    def _invite_when_idle(self) -> None:
        if not self._tasks.shown and (glimpse := self.widget(1)):
            self.removeWidget(glimpse)
            glimpse.deleteLater()
