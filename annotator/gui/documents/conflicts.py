"""The list of names on which a new version of a file and the user disagree."""

from PySide6.QtWidgets import QDialogButtonBox

from annotator.gui.controls.passages import passage, passage_label
from annotator.gui.controls.tables import Column, TableView
from annotator.gui.controls.widgets import label
from annotator.gui.core.commands import Command, Menu
from annotator.gui.core.dialogs import Dialogs
from annotator.gui.core.messages import Messages
from annotator.gui.core.session import Session
from annotator.project import Conflict

_EXPLANATION = "Until you decide, the version under “Now” is exported. Choose one row or several, and keep a version."


def list_conflicts(session: Session, messages: Messages, dialogs: Dialogs) -> None:
    project = session.project
    if not project.has_conflicts:  # they were settled or undone while the notice stood
        return
    columns: list[Column[Conflict]] = [
        Column("Document", lambda conflict: conflict.mention.document, 170, keeps_end=True),
        Column("Yours", lambda conflict: conflict.mine),
        Column("Now", lambda conflict: conflict.theirs),
        Column("Why", lambda conflict: conflict.cause, 300),
    ]
    form, table = dialogs.form("Conflicts", _EXPLANATION, confirm=""), TableView("Conflicts", columns)

    around, versions = passage_label(2), label(lines=3)

    def show_whole(conflict: Conflict) -> None:
        around.setText(passage(project, conflict.mention))
        versions.setText(f"{conflict.mention.document}\nYours: {conflict.mine}\nNow: {conflict.theirs}")

    def keep(mine: bool) -> None:
        messages.perform(lambda: project.settle(table.selected(), mine))
        table.set_rows(project.conflicts())
        if table.rows:
            table.enter()
            show_whole(table.current or table.rows[0])
        else:
            form.reject()

    for title, mine in (("Keep &mine", True), ("Keep what stands &now", False)):
        button = form.buttons.addButton(title, QDialogButtonBox.ButtonRole.ActionRole)
        button.clicked.connect(lambda _=False, mine=mine: keep(mine))
    form.add("", table).set_rows(project.conflicts())
    form.add("", around)
    form.add("", versions)
    table.moved.connect(show_whole)
    table.enter()
    show_whole(table.rows[0])
    form.resize(1100, 560)
    form.ask()


def _has_conflicts(session: Session) -> bool:
    return session.project.has_conflicts


COMMANDS = [
    Command("conflicts", "Conflicts with a new version…", "Ctrl+F5", Menu.DOCUMENT, list_conflicts, _has_conflicts),
]
