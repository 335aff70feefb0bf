"""The project's documents, and how far the review of each has got."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QItemSelectionModel, QRect, QSize, QStringListModel, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListView, QSizePolicy, QStyledItemDelegate, QStyleOptionViewItem

from annotator.formats import LAYERS
from annotator.gui.commands import Command, Menu, has_document
from annotator.gui.controls.tables import Index
from annotator.gui.controls.theme import colours, label_colour
from annotator.gui.controls.widgets import column, label, named, row, soon
from annotator.gui.controls.wording import counted
from annotator.gui.panels import Area, Panel
from annotator.gui.session import Session
from annotator.gui.tasks import Task

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window

_MENU = ("reviewed", "language", "encoding", "layers", "new-version", "remove")


class ShelfPanel(Panel):
    title = "Documents"
    area = Area.SIDE

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._names: list[str] = []
        self._tasks = window.tasks
        self._model = QStringListModel(self)
        self._heading = label(style="heading")
        self.list = named(QListView(uniformItemSizes=True), self.title, "shelf")
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.list.setModel(self._model)
        self.unread = label(style="quiet", wrap=True)
        self._layers = window.link("layers", "Choose the layers…")
        self._counting: Task | None = None
        self.shares = _Shares(self.session)
        self.list.setItemDelegate(_Delegate(self))
        self.list.addActions([window.commands[command] for command in _MENU])
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.selectionModel().currentChanged.connect(self._choose)
        self.setFocusProxy(self.list)
        self.setMinimumWidth(170)
        self.setLayout(
            column(row(self._heading, None, window.link("add", "Add…")), self.list, self.unread, self._layers)
        )
        self._recounting = soon(self.session, self._recount, 150)
        self.session.learned.connect(self.invalidate)

    def refresh(self) -> None:
        names = self.session.project.documents
        self._heading.setText(f"{len(names):,} documents" if len(names) > 1 else self.title)
        if names != self._names:
            self._names = []
            self._model.setStringList(names)
        self._names = names
        if names and (current := self._model.index(names.index(self.session.name))) != self.list.currentIndex():
            self.list.selectionModel().setCurrentIndex(current, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if not self._recounting.isActive():
            self._recounting.start()

    def chosen(self) -> list[str]:
        return [self._names[index.row()] for index in sorted(self.list.selectedIndexes())]

    def _recount(self) -> None:
        self._tell_unread()
        self.shares.clear()
        self.list.viewport().update()

    def _tell_unread(self) -> None:
        layers, tasks = self.session.project.layers, self._tasks
        if (unread := layers.unread()) is None and self._counting not in tasks.running:
            self._counting = tasks.run("", layers.count, lambda _: self._recounting.start())
        parts = [f"{LAYERS[layer].lower()} ({counted(words, 'word')})" for layer, words in (unread or {}).items()]
        self.unread.setText(f"Not under review: {', '.join(parts)}." if parts else "")
        for widget in (self.unread, self._layers):
            widget.setVisible(bool(parts))

    def _choose(self, index: Index) -> None:
        if self._names and index.isValid():
            self.session.show_document(self._names[index.row()])


class _Shares(dict[str, float | None]):
    """For each document that is seen, the part of its decided and proposed mentions that is decided.

    The words of a layer that is not under review count as undecided.
    """

    def __init__(self, session: Session) -> None:
        self._session = session

    def __missing__(self, name: str) -> float | None:
        session = self._session
        if not session.has_proposals or name not in session.project.ledger.documents:
            return None
        decided = sum(each.label == session.label for each in session.project.ledger.decided_in(name))
        known = decided + session.review.count_proposed(name)
        read = session.project.layers.share_read(name)
        self[name] = decided / known * read if known and read is not None else None
        return self[name]


class _Delegate(QStyledItemDelegate):
    def __init__(self, shelf: ShelfPanel) -> None:
        super().__init__(shelf)
        self._shelf = shelf

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, option.fontMetrics.height() + 18)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        shelf, name, theme = self._shelf, index.data(), colours()
        reviewed = shelf.session.project.is_reviewed(name)
        share = shelf.session.project.layers.share_read(name) if reviewed else shelf.shares[name]
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if index == shelf.list.currentIndex() or shelf.list.selectionModel().isSelected(index):
            painter.setPen(QColor(theme.accent if shelf.list.hasFocus() else theme.chosen))
            painter.setBrush(QColor(theme.chosen))
            painter.drawRoundedRect(option.rect.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        area = option.rect.adjusted(8, 5, -8, -6)
        note = "✓ reviewed" if reviewed else "" if share is None else f"{int(share * 100)}%"
        painter.setPen(QColor(theme.quiet))
        painter.drawText(area, Qt.AlignmentFlag.AlignRight, note)
        room = area.width() - option.fontMetrics.horizontalAdvance(note) - 6
        painter.setPen(QColor(theme.ink))
        painter.drawText(area, option.fontMetrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room))
        if share is not None:
            bar = QRect(area.left(), area.bottom() - 1, area.width(), 2)
            painter.fillRect(bar, QColor(theme.line))
            bar.setWidth(round(bar.width() * share))
            painter.fillRect(bar, label_colour(shelf.session.label))
        painter.restore()


def _step(window: "Window", step: int) -> None:
    names = window.session.project.documents
    window.session.show_document(names[(names.index(window.session.name) + step) % len(names)])


def _is_reviewed(window: "Window") -> bool:
    return window.session.project.is_reviewed(window.session.name)


def _switch_reviewed(window: "Window") -> None:
    window.session.project.mark_reviewed(window.session.name, not _is_reviewed(window))
    if _is_reviewed(window):
        window.say(f"What is not marked in {window.session.name} now counts as no name, and is not asked about.")


def _remove(window: "Window") -> None:
    shelf = window.shown(ShelfPanel)
    names = (shelf and shelf.chosen()) or [window.session.name]
    window.session.project.sources.remove(*names)
    what = names[0] if len(names) == 1 else counted(len(names), "document")
    window.say(f"Took {what} out of the project; no file is touched. Undo brings all back, with the decisions.")


PANELS = [ShelfPanel]
COMMANDS = [
    Command("shelf", "Go to the documents", "F6", Menu.DOCUMENT, lambda window: window.show_panel(ShelfPanel)),
    Command(
        "next-document",
        "Next document",
        "Ctrl+PgDown",
        Menu.DOCUMENT,
        lambda w: _step(w, 1),
        has_document,
        repeats=True,
    ),
    Command(
        "previous-document",
        "Previous document",
        "Ctrl+PgUp",
        Menu.DOCUMENT,
        lambda w: _step(w, -1),
        has_document,
        repeats=True,
    ),
    Command(
        "reviewed", "Mark as reviewed", "Ctrl+Shift+R", Menu.DOCUMENT, _switch_reviewed, has_document, _is_reviewed
    ),
    Command("remove", "Remove from the project", "Ctrl+Shift+Del", Menu.DOCUMENT, _remove, has_document),
]
