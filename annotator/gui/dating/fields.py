"""The fields that say where a library's volumes and its catalogue are."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from annotator.errors import AnnotatorError
from annotator.gui.controls.forms import FormDialog
from annotator.gui.controls.widgets import row
from annotator.gui.core.dialogs import Dialogs

_CATALOGUES = "Catalogues (*.csv *.tsv *.txt *.mrc *.marc *.xml);;All files (*)"


class PathField(QWidget):
    """A path that is typed or chosen."""

    def __init__(
        self, form: FormDialog, title: str, choose: Callable[[str], Path | None], path: Path | None, hint: str
    ):
        super().__init__()
        self._title, self._choose = title, choose
        self.text = QLineEdit(str(path or ""), placeholderText=hint)
        self.text.setAccessibleName(title)
        self.text.setMinimumWidth(340)
        button = QPushButton("Choose…", autoDefault=False)
        button.setAccessibleName(f"Choose: {title}")
        button.clicked.connect(self._browse)
        self.setLayout(row(self.text, button))
        self.setFocusProxy(self.text)
        form.add(title, self)

    def optional(self) -> Path | None:
        return self.required() if self.text.text().strip() else None

    def required(self) -> Path:
        typed = self.text.text().strip()
        if not typed:
            raise AnnotatorError(f"“{self._title}” is empty; choose one.")
        if not (path := Path(typed).expanduser()).exists():
            raise AnnotatorError(f"{path} does not exist; check the path, or press “Choose…”.")
        return path.absolute()

    def _browse(self) -> None:
        if path := self._choose(self._title):
            self.text.setText(str(path))


def folder_field(dialogs: Dialogs, form: FormDialog, path: Path | None) -> PathField:
    return PathField(form, "Folder of volumes", dialogs.choose_folder, path, "")


def catalogue_fields(
    dialogs: Dialogs, form: FormDialog, path: Path | None, id_field: str
) -> tuple[PathField, QLineEdit]:
    catalogue = PathField(form, "Catalogue", partial(dialogs.choose_file, kinds=_CATALOGUES), path, "CSV or MARC")
    hint = "Its heading, or a MARC field (035$a); usually found"
    return catalogue, form.add("Column of file names", QLineEdit(id_field, placeholderText=hint))


def year_column_field(form: FormDialog, year_field: str) -> QLineEdit:
    hint = "Its heading, or a MARC field (260$c); usually found"
    return form.add("Column of years", QLineEdit(year_field, placeholderText=hint))
