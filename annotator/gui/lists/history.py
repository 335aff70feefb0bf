"""Undo, redo, and the list of everything that was done."""

from datetime import datetime
from typing import TYPE_CHECKING

from annotator.gui.commands import Command, Menu
from annotator.gui.controls.tables import Column, Table
from annotator.gui.controls.widgets import column, row
from annotator.gui.controls.wording import local_time
from annotator.gui.panels import Area, Panel
from annotator.project import Step, StepKind
from annotator.project.storage.log import NAME
from annotator.text import Mention

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window


class HistoryPanel(Panel):
    title = "History"
    area = Area.DRAWER

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        columns: list[Column[Step]] = [
            Column("When", lambda step: local_time(datetime.fromisoformat(step.time)), 170, filtered=False),
            Column("What", _told),
        ]
        self.table = Table("History", columns)
        self.table.moved.connect(self._show_in_text)
        self.table.selectionModel().selectionChanged.connect(window.update_commands)
        self.setFocusProxy(self.table.filter_field("Filter by name or by what was done"))
        self.setLayout(column(row(self.focusProxy(), window.button("reverse", "Reverse")), self.table, margin=8))

    def refresh(self) -> None:
        self.table.set_rows(reversed(self.session.project.ledger.steps))

    def _show_in_text(self, step: Step) -> None:
        ledger = self.session.project.ledger
        mentions = (Mention(*entry.key[:3]) for entry in ledger.store.entries(step) if entry.topic == NAME)
        if (mention := next(mentions, None)) and mention.document in ledger.documents:
            self.session.point_at(mention)


def _told(step: Step) -> str:
    return (
        f"{step.kind.capitalize()}: {step.description}"
        if step.kind in (StepKind.UNDO, StepKind.REDO)
        else step.description
    )


def _chosen_step(window: "Window") -> Step | None:
    history = window.shown(HistoryPanel)
    return history.table.current if history else None


def _reverse(window: "Window") -> None:
    if step := _chosen_step(window):
        window.session.project.ledger.reverse(step)
        window.say(f"Reversed: {step.description}")


def _undo(window: "Window") -> None:
    window.say(f"Undone: {window.session.project.undo().description}")


def _redo(window: "Window") -> None:
    window.say(f"Done again: {window.session.project.redo().description}")


PANELS = [HistoryPanel]
COMMANDS = [
    Command("undo", "Undo", "Ctrl+Z", Menu.EDIT, _undo, lambda window: bool(window.session.project.ledger.undoable)),
    Command("redo", "Redo", "Ctrl+Shift+Z", Menu.EDIT, _redo, lambda w: bool(w.session.project.ledger.redoable)),
    Command("history", "History", "Ctrl+H", Menu.EDIT, lambda window: window.show_panel(HistoryPanel)),
    Command(
        "reverse",
        "Reverse the chosen step",
        "U",
        Menu.EDIT,
        _reverse,
        lambda w: bool(_chosen_step(w)),
        within=(HistoryPanel,),
    ),
]
