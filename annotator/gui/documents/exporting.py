"""Exporting the confirmed names."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from annotator.gui.commands import Command, Menu, has_document
from annotator.gui.controls.dialogs import Form, choose_folder, choose_target
from annotator.gui.controls.wording import counted
from annotator.gui.documents.source import offer_new_versions
from annotator.gui.documents.tei import report_left_out
from annotator.progress import Progress
from annotator.project import OUTPUTS
from annotator.project.export.rendering import Writer
from annotator.project.naming import numbered

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window


def export(window: "Window", format: str) -> None:
    """To one file: the document that is shown, or the whole project if the format has one file for that."""
    project, name, output = window.session.project, window.session.name, OUTPUTS[format]
    suggestion = (output.file_name or f"{name}-tagged") + output.suffix
    if path := choose_target(
        window, f"Export {'the project' if output.file_name else name}: {output.title}", suggestion
    ):
        writer = project.exports.writer()

        def write(_: Progress) -> str:
            # The dialog has asked before it gave a file that exists.
            project.exports.to_file(format, path, name, stored=True, writer=writer, replace_edited=True)
            return f"Exported to {path}." + " It holds the confirmed names, and no proposals." * (
                not writer.old_proposals
            )

        _once_current(window, project.documents if output.file_name else [name], writer, write)


def _export_each(window: "Window", format: str) -> None:
    project = window.session.project
    if parent := choose_folder(window, "Where shall the new folder of exports go?"):
        # A folder of its own, so that no file of the same name is overwritten unasked.
        folder = next(parent / name for name in numbered(f"{format}-export") if not (parent / name).exists())
        writer = project.exports.writer()

        def write(progress: Progress) -> str:
            written = project.exports.to_folder(format, folder, stored=True, writer=writer, progress=progress)
            return f"Exported {counted(len(written), 'file')} to {folder}."

        _once_current(window, project.documents, writer, write)


def _once_current(window: "Window", names: list[str], writer: Writer, write: Callable[[Progress], str]) -> None:
    """Write at once if no source has changed, and otherwise only when the user says so."""
    project = window.session.project

    def work(progress: Progress) -> list[str] | str:
        return project.sources.changed(names, progress) or write(progress)

    def conclude(outcome: list[str] | str) -> None:
        if isinstance(outcome, str):
            window.say(outcome)
            report_left_out(
                window, [change for changes in writer.left_out.values() for change in changes], writer.warnings
            )
        else:
            anyway = partial(window.tasks.run, "Exporting", write, conclude)
            offer_new_versions(window, outcome, "Nothing was exported. ", {"Export the old text": anyway})

    window.tasks.run("Exporting", work, conclude)


def _choose_format(window: "Window") -> None:
    several = len(window.session.project.documents) > 1
    options = {}
    for format, output in OUTPUTS.items():
        if several and not output.file_name:
            options[f"{output.title}, a file for each document"] = partial(_export_each, window, format)
        options[output.title + ", this document" * (several and not output.file_name)] = partial(export, window, format)
    form = Form(window, "Export", "Only what you have confirmed is exported.", "Export…")
    choice = form.add_choice("As", {title: title for title in options})
    if form.ask():
        options[choice.currentText()]()


COMMANDS = [
    Command(
        "export",
        "Export this document as TEI…",
        "Ctrl+E",
        Menu.FILE,
        lambda window: export(window, "tei"),
        has_document,
    ),
    Command(
        "export-as",
        "Export all documents, or in another format…",
        "Ctrl+Shift+E",
        Menu.FILE,
        _choose_format,
        has_document,
    ),
]
