"""A list whose rows stand for mentions, and the commands that decide many of them at once."""

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any, Generic

from PySide6.QtWidgets import QWidget

from annotator.gui.commands import Command, Menu
from annotator.gui.controls.tables import Column, Row, Table
from annotator.gui.controls.widgets import column, label, row
from annotator.gui.controls.wording import counted, spared
from annotator.gui.panels import Area, Panel
from annotator.gui.reviewing.labels import pick_label
from annotator.gui.tasks import Task
from annotator.progress import Progress
from annotator.text import Annotation, Change, Mention, State

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window

_BUTTONS = {"accept-rows": "Accept", "tag-rows": "Label…", "reject-rows": "Reject", "forget-rows": "Undecide"}


class RowsPanel(Panel, Generic[Row]):
    title = "Search, Names"
    area = Area.DRAWER

    def __init__(self, window: "Window", columns: Sequence[Column[Row]], key: Callable[[Row], Hashable] = id) -> None:
        super().__init__(window)
        self.table = Table(self.title, columns, key)
        self.count = label(style="quiet")
        self._finding: Task | None = None
        self.session.changed.connect(self._follow_texts)
        self.table.moved.connect(self._point_at)
        self.table.selectionModel().selectionChanged.connect(self._show_selection)

    def mentions_of(self, row: Row) -> Sequence[Mention]:
        raise NotImplementedError

    def chosen(self) -> list[Mention]:
        return [mention for each in self.table.selected() for mention in self.mentions_of(each)]

    def lay_out(self, field: QWidget, *more: QWidget) -> None:
        self.setFocusProxy(field)
        buttons = [self.host.button(command, title) for command, title in _BUTTONS.items()]
        self.setLayout(column(row(field, *more, self.count, *buttons), self.table, margin=8))

    def find_rows(self, title: str, find: Callable[[Progress], list[Row]], show: Callable[[list[Row]], None]) -> None:
        """In the background, in the place of any such work that is still going on."""
        if self._finding:
            self._finding.cancel()
        self._finding = self.host.tasks.run(title, find, show)

    def clear(self) -> None:
        if self._finding:
            self._finding.cancel()
        self.table.set_rows([])

    def _follow_texts(self, change: Change) -> None:
        if change.documents:
            self.clear()

    def _point_at(self, row: Row) -> None:
        self.session.point_at(self.mentions_of(row)[0])

    def _show_selection(self) -> None:
        self.host.say(f"{counted(count, 'mention')} chosen" if (count := len(self.chosen())) else "")
        self.host.update_commands()


def _shown(window: "Window") -> RowsPanel[Any] | None:
    return next(
        (each for each in window.workspace.panels.values() if isinstance(each, RowsPanel) and each.isVisible()), None
    )


def _chosen(window: "Window") -> list[Mention]:
    return rows.chosen() if (rows := _shown(window)) else []


def _decide(window: "Window", state: State, label: str) -> None:
    from annotator.review import sparing, to_decide

    project, in_review, chosen = window.session.project, window.session.label, _chosen(window)
    if label != in_review:
        decided = project.ledger.decisions(in_review)
        mentions = sparing(chosen, lambda mention: mention in decided and decided[mention].state == State.REJECTED)
        project.names.relabel([Annotation(mention, in_review) for mention in mentions], label)
    elif state == State.ACCEPTED:
        project.names.tag(mentions := to_decide(project.ledger, label, chosen, state), label)
    else:
        mentions = to_decide(project.ledger, label, chosen, state)
        project.names.reject([Annotation(mention, label) for mention in mentions])
    window.say(spared(len(chosen) - len(mentions), "mention"))


def _tag(window: "Window", label: str) -> None:
    _decide(window, State.ACCEPTED, label)


def _forget(window: "Window") -> None:
    decided = window.session.project.ledger.decisions(window.session.label)
    window.session.project.names.forget([decided[mention] for mention in _chosen(window) if mention in decided])


def _on_rows(id: str, title: str, key: str, run: Callable[["Window"], object]) -> Command:
    def enabled(window: "Window") -> bool:
        return bool((rows := _shown(window)) and rows.table.has_selection())

    return Command(id, title, key, Menu.EDIT, run, enabled, within=(RowsPanel,))


COMMANDS = [
    _on_rows("accept-rows", "Accept the chosen rows", "A", lambda window: _tag(window, window.session.label)),
    _on_rows("tag-rows", "Give the chosen rows another label…", "L", lambda window: pick_label(window, window, _tag)),
    _on_rows("reject-rows", "Reject the chosen rows", "R", lambda w: _decide(w, State.REJECTED, w.session.label)),
    _on_rows("forget-rows", "Make the chosen rows undecided", "U", _forget),
]
