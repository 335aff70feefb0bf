"""Backups, copies, and keeping up with what happens to the project and its sources outside this window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from annotator.gui.commands import Command, Menu
from annotator.gui.controls.dialogs import Form, choose_target
from annotator.gui.controls.notices import Choices
from annotator.gui.controls.widgets import soon
from annotator.gui.controls.wording import local_time
from annotator.gui.documents import source
from annotator.project import SUFFIX, list_backups, restore

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window

_BACKUP_MINUTES = 10


def watch_over(window: "Window") -> None:
    session = window.session

    def back_up() -> None:
        window.tasks.run("", lambda _: session.project.back_up())

    def first_look() -> None:
        back_up()
        source.look_for_new_versions(window)

    def every(seconds: int, call: Callable[[], object]) -> None:
        timer = QTimer(session, interval=1000 * seconds)
        timer.timeout.connect(call)
        timer.start()

    soon(session, first_look, 100).start()
    every(2, session.project.ledger.refresh)
    every(60 * _BACKUP_MINUTES, back_up)


def remedies(window: "Window", project: Path) -> Choices:
    """For a project that did not open."""
    return {"Restore a backup…": partial(_restore, window, project)} if list_backups(project) else {}


def _restore(window: "Window", project: Path) -> None:
    backups = list_backups(project)
    if not backups:
        window.notify("This project has no backup yet; one is made when it opens, and every ten minutes.")
        return
    explanation = "The project goes back to how it was then. Its present state is kept as the newest backup."
    form = Form(window, "Restore a backup", explanation, "Restore")
    choice = form.add_choice("Backup of", {number: local_time(each.time) for number, each in enumerate(backups)})
    if form.ask():
        backup = backups[choice.currentIndex()]
        window.close_project()
        try:
            restore(project, backup)
        finally:
            window.open(project)


def _save_copy(window: "Window") -> None:
    title = Path(window.preferences.place_in(window.session.project.path).get("title", "project")).stem
    if path := choose_target(window, "Save a copy of the project", title + SUFFIX):
        store = window.session.project.ledger.store
        said = f"{path.name} holds the texts and every decision, and opens on any machine."
        window.tasks.run("Saving a copy", lambda _: store.copy_to(path), lambda _: window.say(said))


def _reassure(window: "Window") -> None:
    window.say(f"Every decision is saved as you make it, in {window.session.project.path}.")


COMMANDS = [
    Command("save", "Where is my work saved?", "Ctrl+S", Menu.HELP, _reassure),
    Command("save-copy", "Save a copy of the project…", "Ctrl+Shift+S", Menu.FILE, _save_copy),
    Command("restore", "Restore a backup…", "Ctrl+Shift+B", Menu.FILE, lambda w: _restore(w, w.session.project.path)),
    Command("quit", "Quit", "Ctrl+Q", Menu.FILE, lambda window: window.close(), anytime=True),
]
