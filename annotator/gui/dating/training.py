"""Training a dating model on the user's own volumes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QLineEdit

from annotator.gui.commands import Command, Menu
from annotator.gui.controls.dialogs import Form, choose_target, show_table
from annotator.gui.controls.tables import Column
from annotator.gui.controls.wording import counted
from annotator.gui.dating.fields import catalogue_fields, folder_field, year_column_field
from annotator.gui.dating.library import ask_and_date, library_of
from annotator.progress import Progress

if TYPE_CHECKING:
    from annotator.dating import TrainingResult
    from annotator.gui.shell.window import Window

_EXPLANATION = (
    "Learns from volumes whose years you know, twenty at the least, and tells you how well it dates those that it "
    "leaves out. The catalogue can be a table with the columns file and year."
)


def _train(
    folder: Path,
    catalogue: Path,
    id_field: str,
    year_field: str,
    chronons: str,
    portable: bool,
    out: Path,
    progress: Progress,
) -> "tuple[TrainingResult, list[str]]":
    from annotator.dating import Catalogue, train

    records = Catalogue(catalogue, folder, id_field or None, year_field or None)
    return train(
        folder, records, out, chronons=chronons or None, portable=portable, progress=progress
    ), records.warnings


def _ask_and_train(window: "Window") -> None:
    library, form = library_of(window), Form(window, "Train a dating model", _EXPLANATION, "Train…")
    folder = folder_field(window, form, library.folder)
    catalogue, id_field = catalogue_fields(window, form, library.catalogue, library.id_field)
    year_field = year_column_field(form, library.year_field)
    chronons = form.add("Chronons", QLineEdit(placeholderText="A width (25), or starting years (1517,1618,1648)"))
    portable = form.add("", QCheckBox("For other archives and raw OCR: also learn misread copies (slower)"))
    given: list[object] = []

    def apply() -> None:
        typed = id_field.text().strip(), year_field.text().strip(), chronons.text().strip()
        given[:] = folder.required(), catalogue.required(), *typed, portable.isChecked()

    if form.ask(apply) and (out := choose_target(window, "Save the model", "dating-model.npz")):
        window.tasks.run_apart("Training a dating model", _train, *given, out, done=partial(_report, window, out))


def _report(window: "Window", model: Path, result: "tuple[TrainingResult, list[str]]") -> None:
    trained, warnings = result
    choices: dict[str, Callable[[], object]] = {"Date a folder with it": partial(ask_and_date, window, model)}
    if trained.skipped:
        columns: list[Column[tuple[str, str]]] = [Column("Volume", lambda s: s[0], 240), Column("Why", lambda s: s[1])]
        show = partial(show_table, window, "Volumes that were skipped", "", columns, trained.skipped)
        choices[f"Show the {len(trained.skipped):,} skipped"] = show
    learned = f"{model.name} has learned from {counted(trained.volumes, 'volume')}. {trained.quality}"
    window.notify("\n".join([learned, *warnings]), choices)


COMMANDS = [Command("train-dating", "Train a model…", "Ctrl+Alt+M", Menu.DATES, _ask_and_train)]
