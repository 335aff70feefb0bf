"""Exporting."""

from typing import TYPE_CHECKING

from annotator.gui.commands import Command, Menu, has_document
from annotator.gui.dialogs import choose_target

if TYPE_CHECKING:
    from annotator.gui.window import Window


def _export(window: "Window") -> None:
    project, name = window.session.project, window.session.name
    if path := choose_target(window, "Export TEI", f"{name}-tagged.xml"):
        window.tasks.run("Exporting", lambda _: project.export_tei(name, path), lambda _: window.say(f"Wrote {path}."))


COMMANDS = [Command("export", "Export TEI…", "Ctrl+E", Menu.FILE, _export, has_document)]
