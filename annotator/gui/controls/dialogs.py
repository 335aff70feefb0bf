"""The few ways in which the window asks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QMenu,
    QWidget,
)

from annotator.errors import AnnotatorError
from annotator.files import sample
from annotator.gui.controls.tables import Column, Table
from annotator.gui.controls.widgets import W, column, label, literal

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window

T = TypeVar("T")


class Form(QDialog):
    """A dialog of labelled fields. With no `confirm` it only shows something."""

    def __init__(self, window: QWidget, title: str, explanation: str = "", confirm: str = "OK") -> None:
        super().__init__(window)
        self.setWindowTitle(title)
        self.setMinimumWidth(480)
        self._apply: Callable[[], object] = lambda: None
        self._first: QWidget | None = None
        self._fields = QFormLayout()
        self._fields.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.problem = label(style="heading", wrap=True)
        self.buttons = QDialogButtonBox()
        if confirm:
            self.buttons.addButton(confirm, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.addButton("Cancel" if confirm else "Close", QDialogButtonBox.ButtonRole.RejectRole)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        introduction = [label(explanation, wrap=True)] if explanation else []
        self.setLayout(column(*introduction, self._fields, self.problem, self.buttons, margin=16, spacing=12))
        self.problem.hide()

    def add(self, title: str, field: W) -> W:
        self._first = self._first or field
        if title:
            field.setAccessibleName(title)
            self._fields.addRow(label(title), field)
        else:
            self._fields.addRow(field)
        return field

    def add_choice(self, title: str, options: Mapping[T, str], current: T | None = None) -> QComboBox:
        """`currentData()` gives the key of the chosen option."""
        box = QComboBox()
        for key, text in options.items():
            box.addItem(text, key)
        box.setCurrentIndex(list(options).index(current) if current is not None and current in options else 0)
        return self.add(title, box)

    def add_ticks(self, title: str, options: Mapping[str, str], ticked: Iterable[str]) -> Callable[[], tuple[str, ...]]:
        """Gives a function that tells which keys are ticked."""
        boxes = {key: QCheckBox(literal(text)) for key, text in options.items()}
        for key in boxes.keys() & ticked:
            boxes[key].setChecked(True)
        group = self.add(title, QWidget())
        group.setLayout(column(*boxes.values(), spacing=2))
        group.setFocusProxy(next(iter(boxes.values())))
        return lambda: tuple(key for key, box in boxes.items() if box.isChecked())

    def ask(self, apply: Callable[[], object] = lambda: None) -> bool:
        """If `apply` refuses what was entered, the dialog stays open and says why."""
        self._apply = apply
        self.buttons.buttons()[0].setProperty("default", True)
        if self._first:
            self._first.setFocus()
        accepted = self.exec() == QDialog.DialogCode.Accepted
        self.deleteLater()
        return accepted

    def accept(self) -> None:
        try:
            self._apply()
        except AnnotatorError as error:
            self.problem.setText(str(error))
            self.problem.show()
        else:
            super().accept()


def show_table(
    window: QWidget, title: str, explanation: str, columns: Sequence[Column[T]], rows: Iterable[T], offer: str = ""
) -> bool:
    """Tells whether the button `offer` was pressed. Enter only closes the table."""
    form, table = Form(window, title, explanation, confirm=""), Table(title, columns)
    if offer:
        form.buttons.addButton(offer, QDialogButtonBox.ButtonRole.ActionRole).clicked.connect(form.accept)
    form.add("", table.filter_field("Filter"))
    form.add("", table).set_rows(rows)
    form.resize(920, 560)
    return form.ask()


def pick(parent: QWidget, options: Mapping[str, Callable[[], object]], at: QPoint | None = None) -> None:
    """A menu at a point of `parent`, or else in its middle, whose first nine entries answer to their number."""
    menu = QMenu(parent)
    calls = {
        menu.addAction(f"{'&' * (number < 10)}{number}   {literal(title)}"): call
        for number, (title, call) in enumerate(options.items(), 1)
    }
    menu.setActiveAction(next(iter(calls)))
    chosen = menu.exec(parent.mapToGlobal(at or parent.rect().center() - menu.rect().center()))
    menu.deleteLater()
    if chosen:
        calls[chosen]()


def choose_files(window: "Window", title: str, kinds: str = "") -> list[Path]:
    return _chosen(window, QFileDialog(window, title, filter=kinds, fileMode=QFileDialog.FileMode.ExistingFiles))


def choose_file(window: "Window", title: str, kinds: str = "") -> Path | None:
    """`kinds` is a filter as Qt writes it: "Tables (*.csv);;All files (*)"."""
    dialog = QFileDialog(window, title, filter=kinds, fileMode=QFileDialog.FileMode.ExistingFile)
    return next(iter(_chosen(window, dialog)), None)


def choose_folder(window: "Window", title: str) -> Path | None:
    return next(iter(_chosen(window, QFileDialog(window, title, fileMode=QFileDialog.FileMode.Directory))), None)


def choose_target(window: "Window", title: str, name: str) -> Path | None:
    """Where to write a file, suggested as `name`. It is never the project or one of its sources."""
    dialog = QFileDialog(window, title, acceptMode=QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    path = next(iter(_chosen(window, dialog, name)), None)
    if path and window.has_project:
        window.session.project.exports.require_free(path)
    return path


def _nearby(window: "Window") -> Path:
    """The folder of the text that is shown, unless that is a sample inside the program."""
    session = window.session if window.has_project else None
    source = session.project.sources.path(session.name) if session and session.document else None
    return source.parent if source and source != sample(source.name).resolve() else Path.cwd()


def _chosen(window: "Window", dialog: QFileDialog, name: str = "") -> list[Path]:
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.setDirectory(window.preferences.folder or str(_nearby(window)))
    dialog.resize(860, 520)
    dialog.selectFile(name)
    paths = [Path(chosen) for chosen in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        window.preferences.folder = str(paths[0].parent)
    return paths
