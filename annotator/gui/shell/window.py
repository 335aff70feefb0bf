"""The frame around an open project, and what features may ask of it.

It is on screen before its features are loaded, so it imports them only where it uses them.
"""

import gc
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Qt, QUrl
from PySide6.QtGui import QCloseEvent, QDesktopServices, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QPushButton, QStackedWidget, QToolButton, QWidget

from annotator.errors import AnnotatorError
from annotator.gui.controls import theme
from annotator.gui.controls.widgets import bound, column, soon, tooltip
from annotator.gui.preferences import Preferences
from annotator.gui.shell.startup_preview import PASSAGE, Glimpse, passage_of
from annotator.gui.shell.welcome import Doorstep
from annotator.gui.shell.workspace import P, Workspace

if TYPE_CHECKING:
    from annotator.gui.controls.notices import Choices
    from annotator.gui.learner import Learner
    from annotator.gui.session import Session
    from annotator.project import Project
    from annotator.text import Mention

NAME = "Chronicle Annotator"

_SIZE = QSize(1440, 900)


class Window(QMainWindow):
    # These three exist while a project is open.
    session: "Session"
    workspace: Workspace
    learner: "Learner"

    def __init__(self, path: Path | None = None) -> None:
        """With a `path`, the window shows itself with a passage of that text, and then opens it."""
        super().__init__()
        self.setWindowTitle(NAME)
        self.setAcceptDrops(True)
        self.has_project = False
        self.preferences = Preferences.load()
        theme.apply(self.preferences.theme)
        self._pages = QStackedWidget()
        self._centre = column(self._pages, spacing=0)
        self.setCentralWidget(centre := QWidget())
        centre.setLayout(self._centre)
        if not self.restoreGeometry(QByteArray.fromBase64(self.preferences.geometry.encode())):
            room = self.screen().availableSize()
            self.resize(_SIZE.boundedTo(room))
            if room.height() <= _SIZE.height():
                self.setWindowState(Qt.WindowState.WindowMaximized)
        if path:
            glimpse = Glimpse(passage_of(path, self.preferences), self.preferences)
            self._pages.addWidget(glimpse)
            self.show()
            glimpse.wait_until_seen()
        self._furnish()
        if path:
            self.open(path)

    def _furnish(self) -> None:
        from annotator.gui.commands import Actions
        from annotator.gui.controls.notices import Banner, TaskBar
        from annotator.gui.features import COMMAND_GROUPS
        from annotator.gui.tasks import Tasks

        self.tasks = Tasks(self, self.fail)
        self.commands = Actions(self, COMMAND_GROUPS)
        self.banner = Banner(self.perform, self.button("dismiss", "Close"))
        self._centre.insertWidget(0, self.banner)
        self._pages.addWidget(Doorstep(self))
        self.statusBar().addPermanentWidget(TaskBar(self.tasks, self.link("cancel", "Cancel")))
        self.tasks.changed.connect(self.update_commands)
        self.tasks.changed.connect(self._end_glimpse)
        self.update_commands()

    def _end_glimpse(self) -> None:
        if not self.tasks.shown and isinstance(glimpse := self._pages.widget(0), Glimpse):
            self._pages.removeWidget(glimpse)
            glimpse.deleteLater()

    def open(self, path: Path) -> None:
        """Show a file, a folder or a project in the place of the open project."""
        from annotator.gui.documents.opening import open_path

        open_path(self, path)

    def add(self, paths: Sequence[Path]) -> None:
        """Add files and folders to the open project, and show the first."""
        from annotator.gui.documents.opening import add_paths

        add_paths(self, paths)

    def show_project(self, project: "Project", title: str) -> None:
        from annotator.gui.documents.backups import watch_over
        from annotator.gui.features import PANELS
        from annotator.gui.learner import Learner
        from annotator.gui.reading.panel import TextPanel
        from annotator.gui.reviewing.panel import CardPanel
        from annotator.gui.session import Session

        self.close_project()
        self.say("")
        place = self.preferences.place_in(project.path)
        self.session = Session(project, place.get("document", ""), place.get("label", "place"))
        self.session.setParent(self)
        self.preferences.remember(project.path, title=title, passage=self._passage_at(place.get("offset", 0)))
        self.learner = Learner(self.session, self.tasks)
        self.workspace = Workspace(self, PANELS)
        self.workspace.build()
        self.workspace.set_proportions(self.preferences.sizes_of)
        self.has_project = True
        self._pages.setCurrentIndex(self._pages.addWidget(self.workspace))
        for signal in (self.session.changed, self.session.navigated, self.session.learned):
            signal.connect(self.update_commands)
        self.setWindowTitle(f"{title} – {NAME}")
        self.panel(TextPanel).pane.scroll_to(place.get("offset", 0))
        self.show_panel(CardPanel)
        self.save_preferences()
        watch_over(self)
        # A closed project and its listeners refer to each other, and may hold hundreds of megabytes.
        soon(self.session, gc.collect, 100).start()

    def close_project(self) -> None:
        from annotator.gui.reading.panel import TextPanel

        if not self.has_project:
            self.tasks.stop()
            return
        session, offset = self.session, self.panel(TextPanel).pane.top()
        passage = self._passage_at(offset)
        self.preferences.remember(
            session.project.path, document=session.name, label=session.label, offset=offset, passage=passage
        )
        self.preferences.proportions |= self.workspace.proportions()
        self.has_project = False
        self.learner.close()
        self.tasks.stop()
        for panel in self.workspace.panels.values():
            panel.retire()
        self._pages.removeWidget(self.workspace)
        self.workspace.deleteLater()
        session.close()
        session.deleteLater()
        self.banner.dismiss()
        self.say("")
        self.setWindowTitle(NAME)
        self.update_commands()

    def _passage_at(self, offset: int) -> str:
        return self.session.document.text[offset : offset + PASSAGE] if self.session.document else ""

    def panel(self, kind: type[P]) -> P:
        return self.workspace.panel(kind)

    def shown(self, kind: type[P]) -> P | None:
        """The panel, if it is on screen. Unlike `panel`, this never builds one."""
        return self.panel(kind) if kind in self.workspace.panels and self.panel(kind).isVisible() else None

    def show_panel(self, kind: type[P]) -> P:
        """Bring it forward and give it the keyboard."""
        panel = self.workspace.reveal(kind)
        panel.setFocus()
        self.update_commands()
        return panel

    def show_mention(self, mention: "Mention") -> None:
        from annotator.gui.reading.panel import TextPanel

        self.workspace.reveal(TextPanel)
        self.session.point_at(mention)

    def button(self, command: str, text: str = "") -> QPushButton:
        return bound(QPushButton(), self.commands[command], text)

    def link(self, command: str, text: str = "") -> QToolButton:
        """A button without a frame."""
        return bound(QToolButton(), self.commands[command], text)

    def update_commands(self) -> None:
        self.commands.update()

    def perform(self, call: Callable[[], object]) -> None:
        """Do what the user asked for, and tell them if it fails."""
        try:
            call()
        except Exception as error:
            self.fail(error)
        self.update_commands()

    def say(self, text: str) -> None:
        self.statusBar().showMessage(text)
        self.statusBar().setToolTip(text and tooltip(text))  # the bar has room for one line

    def notify(self, text: str, choices: "Choices | None" = None) -> None:
        """Unlike what is only said, a notice stays until it is answered or closed."""
        self.banner.tell(text, choices or {})
        self.update_commands()

    def fail(self, error: BaseException) -> None:
        if isinstance(error, AnnotatorError):
            self.notify(str(error))
            return
        from annotator.gui.shell.reports import write_report

        apology = "Something went wrong in the program. Your decisions are safe."
        try:
            report = write_report(error)
        except AnnotatorError as refusal:
            self.notify(f"{apology} {refusal}")
        else:
            text = f"{apology} A report that you can send to its makers is in {report}."
            # A new notice repaints the window, and the fault may lie in painting.
            if text != self.banner.message.text():
                self.notify(text, {"Show the report": lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(report))})

    def save_preferences(self) -> None:
        self.preferences.geometry = self.saveGeometry().toBase64().toStdString()
        # A full disk must keep nobody from reading, or from leaving.
        with suppress(AnnotatorError):
            self.preferences.save()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.close_project()
        self.save_preferences()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        from annotator.gui.documents.opening import take_dropped

        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        # Later, so that the file manager does not wait while the user is asked.
        self.tasks.post(lambda: take_dropped(self, paths))
