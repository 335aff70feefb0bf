"""The list of names on which a new version of a file and the user disagree."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialogButtonBox

from annotator.gui.commands import Command, Menu
from annotator.gui.controls.dialogs import Form
from annotator.gui.controls.tables import Column, Table
from annotator.project import Conflict
from annotator.text import one_line

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window

_CONTEXT = 30  # characters on each side of the name
_EXPLANATION = "Until you decide, the version under “Now” is exported. Choose one row or several, and keep a version."


def list_conflicts(window: "Window") -> None:
    project = window.session.project

    def passage(conflict: Conflict) -> str:
        name, start, end = conflict.mention
        return one_line(project.text(name)[max(0, start - _CONTEXT) : end + _CONTEXT])

    columns: list[Column[Conflict]] = [
        Column("Document", lambda conflict: conflict.mention.document, 130),
        Column("Passage", passage, quoted=True),
        Column("Yours", lambda conflict: conflict.mine),
        Column("Now", lambda conflict: conflict.theirs),
        Column("Why", lambda conflict: conflict.cause, 190),
    ]
    form, table = Form(window, "Conflicts", _EXPLANATION, confirm=""), Table("Conflicts", columns)

    def keep(mine: bool) -> None:
        window.perform(lambda: project.settle(table.selected(), mine))
        table.set_rows(project.conflicts())
        if table.rows:
            table.enter()
        else:
            form.reject()

    for title, mine in (("Keep &mine", True), ("Keep what stands &now", False)):
        button = form.buttons.addButton(title, QDialogButtonBox.ButtonRole.ActionRole)
        button.clicked.connect(lambda _=False, mine=mine: keep(mine))
    form.add("", table).set_rows(project.conflicts())
    table.enter()
    form.resize(1240, 560)
    form.ask()


COMMANDS = [
    Command(
        "conflicts",
        "Conflicts with a new version…",
        "Ctrl+F5",
        Menu.DOCUMENT,
        list_conflicts,
        lambda window: window.session.project.has_conflicts,
    ),
]
