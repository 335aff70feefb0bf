"""The empty main window. It imports little, so that it can be on screen before the features are loaded."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from annotator.errors import AnnotatorError
from annotator.gui.controls import theme
from annotator.gui.controls.widgets import column
from annotator.gui.core.preferences import Preferences
from annotator.gui.shell.startup_preview import StartupPreview, passage_of

_NAME = "Chronicle Annotator"
_SIZE = QSize(1440, 900)


class Window(QMainWindow):
    """Shows one of its `pages`: the start-up preview, the welcome page or a project's workspace."""

    closing = Signal()
    dropped = Signal(object)  # a list of paths

    def __init__(self) -> None:
        super().__init__()
        self.set_title("")
        self.setAcceptDrops(True)
        self.preferences = Preferences.load()
        theme.apply(self.preferences.theme)
        self.pages = QStackedWidget()
        self._centre = column(self.pages, spacing=0)
        self.setCentralWidget(centre := QWidget())
        centre.setLayout(self._centre)
        if not self.restoreGeometry(QByteArray.fromBase64(self.preferences.geometry.encode())):
            room = self.screen().availableSize()
            self.resize(_SIZE.boundedTo(room))
            if room.height() <= _SIZE.height():
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def set_title(self, project: str) -> None:
        self.setWindowTitle(f"{project} – {_NAME}" if project else _NAME)

    def add_banner(self, banner: QWidget) -> None:
        self._centre.insertWidget(0, banner)

    def show_preview(self, path: Path) -> None:
        """Show the window with a passage of a file or a project, and return once that is painted."""
        preview = StartupPreview(passage_of(path, self.preferences), self.preferences)
        self.pages.addWidget(preview)
        self.show()
        preview.wait_until_seen()

    def end_preview(self) -> None:
        if isinstance(preview := self.pages.widget(0), StartupPreview):
            self.remove_page(preview)

    def remove_page(self, page: QWidget) -> None:
        self.pages.removeWidget(page)
        page.deleteLater()

    def save_preferences(self) -> None:
        self.preferences.geometry = self.saveGeometry().toBase64().toStdString()
        with suppress(AnnotatorError):  # with a full disk the user can still read, and quit
            self.preferences.save()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closing.emit()
        self.save_preferences()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.dropped.emit([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])
