"""The list of names on which a new version of a file and the user disagree."""

from PySide6.QtWidgets import QDialogButtonBox

from annotator.gui.controls.tables import Column, TableView
from annotator.gui.core.commands import Command, Menu
from annotator.gui.core.dialogs import Dialogs
from annotator.gui.core.messages import Messages
from annotator.gui.core.session import Session
from annotator.project import Conflict
from annotator.text import one_line

_CONTEXT = 30  # characters on each side of the name
_EXPLANATION = "Until you decide, the version under “Now” is exported. Choose one row or several, and keep a version."


def list_conflicts(session: Session, messages: Messages, dialogs: Dialogs) -> None:
    project = session.project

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
    form, table = dialogs.form("Conflicts", _EXPLANATION, confirm=""), TableView("Conflicts", columns)

    def keep(mine: bool) -> None:
        messages.perform(lambda: project.settle(table.selected(), mine))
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


def _has_conflicts(session: Session) -> bool:
    return session.project.has_conflicts


COMMANDS = [
    Command("conflicts", "Conflicts with a new version…", "Ctrl+F5", Menu.DOCUMENT, list_conflicts, _has_conflicts),
]
