"""Dating a folder of volumes."""

from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea

from annotator.errors import AnnotatorError
from annotator.gui.controls.tables import Column, TableView
from annotator.gui.controls.timeline import TimelineWidget
from annotator.gui.controls.widgets import column, label, row, single_shot
from annotator.gui.controls.wording import counted
from annotator.gui.core.commands import Command, Commands, Menu
from annotator.gui.core.dialogs import Dialogs
from annotator.gui.core.messages import Messages
from annotator.gui.core.panels import Area, Panel
from annotator.gui.core.session import Session
from annotator.gui.core.tasks import Task, Tasks
from annotator.gui.core.workspace import Workspace, showing
from annotator.gui.dating.fields import PathField, catalogue_fields, folder_field, year_column_field
from annotator.gui.dating.panel import year_range
from annotator.gui.documents.opening import Opener
from annotator.home import data_folder
from annotator.progress import Progress
from annotator.text.language import LANGUAGES

if TYPE_CHECKING:
    from annotator.dating import Catalogue, DateRow
    from annotator.formats.catalogues.records import Record

_SHOW_EVERY_MS = 700  # how often new rows are shown during a run
_DETAIL_LINES = 5
_CONTRADICTED, _PROPOSED, _NOT_UNDERSTOOD = "contradicted", "year proposed", "not understood"
_COLUMNS: "list[Column[DateRow]]" = [
    Column("Volume", lambda volume: volume.file, 140),
    Column("Year", lambda volume: volume.year, 55),
    Column("80% range", year_range, 90, order=lambda volume: volume.earliest),
    Column("Chronon", lambda volume: volume.chronon, 100),
    Column("Language", lambda volume: LANGUAGES.get(volume.language, volume.language), 80),
    Column("Evidence or problem", lambda volume: volume.problem or _to_check(volume) or volume.evidence),
    Column("Title", lambda volume: volume.title),
    Column("Catalogue", lambda volume: volume.catalogue, 90),
    Column(
        "Verdict",
        lambda volume: f"{volume.verdict}: {volume.proposed}" if volume.verdict == _PROPOSED else volume.verdict,
        150,
        order=lambda volume: (
            *(volume.verdict != each for each in (_CONTRADICTED, _NOT_UNDERSTOOD, _PROPOSED)),
            -(volume.doubt or 0),
        ),
    ),
]
_CHRONON_COLUMN = 3
_TITLE_COLUMN = 6  # and after it those that only a catalogue fills


class Library:
    """The latest run over a folder. It outlives the project, so that it is still there when a volume is opened."""

    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks
        self.folder: Path | None = None
        self.catalogue: Path | None = None
        self.model: Path | None = None
        self.id_field = self.year_field = ""
        self.rows: list[DateRow] = []
        self.records: Catalogue | None = None
        self.task: Task | None = None
        self.complete = False
        self.last_opened = ""

    @property
    def is_running(self) -> bool:
        return self.task in self._tasks.running


class LibraryPanel(Panel):
    title = "Library"
    area = Area.VIEW

    def __init__(self, session: Session, commands: Commands, library: Library, opener: Opener) -> None:
        super().__init__(session)
        self.library, self._opener = library, opener
        self.table = TableView("Volumes", _COLUMNS)
        self._row_height = self.table.verticalHeader().defaultSectionSize()
        self.table.opened.connect(self._open)
        self.timeline = TimelineWidget(
            self.table, lambda volume: volume.year, lambda volume: volume.verdict == _CONTRADICTED
        )
        self.summary, self.details = label(style="quiet", wrap=True), label(wrap=True)
        self.details.setAlignment(Qt.AlignmentFlag.AlignTop)
        # A fixed height keeps the table still, and early modern titles run to many lines.
        details = QScrollArea(widgetResizable=True)
        details.setFrameShape(QFrame.Shape.NoFrame)
        details.setAccessibleName("The chosen volume")
        details.setWidget(self.details)
        details.setFixedHeight(_DETAIL_LINES * self.details.fontMetrics().lineSpacing() + 4)
        self.table.follow(lambda volume: self.details.setText(_details(volume) if volume else ""))
        self._next_rows = single_shot(self.session, self.invalidate, _SHOW_EVERY_MS)
        titles = {"date-folder": "", "resume-dating": "Resume", "save-dates": "Save as CSV…", "unmatched": "Unmatched"}
        buttons = [commands.button(command, title) for command, title in titles.items()]
        top = row(*buttons, self.table.filter_field("Filter the volumes"), commands.button("train-dating"))
        self.setLayout(column(top, self.summary, self.timeline, self.table, details, margin=10))
        self.setFocusProxy(self.table)

    def refresh(self) -> None:
        library, rows = self.library, list(self.library.rows)
        followed = self.table.current.file if self.table.current else library.last_opened
        self.table.set_rows(rows)
        for number in range(_TITLE_COLUMN + 1, len(_COLUMNS)):
            self.table.setColumnHidden(number, not library.catalogue)
        self._make_room_for_titles(any(volume.title for volume in rows))
        if not self.table.current or self.table.current.file != followed:
            self.table.selectRow(next((n for n, volume in enumerate(self.table.rows) if volume.file == followed), 0))
        self.summary.setText(self._summary(rows))
        if library.is_running:
            self._next_rows.start()

    def _make_room_for_titles(self, has_titles: bool) -> None:
        """With titles, make the rows two lines high and hide the chronon, which follows from the year."""
        self.table.setColumnHidden(_TITLE_COLUMN, not has_titles)
        self.table.setColumnHidden(_CHRONON_COLUMN, has_titles)
        self.table.setWordWrap(has_titles)
        second_line = self.table.fontMetrics().lineSpacing() * has_titles
        self.table.verticalHeader().setDefaultSectionSize(self._row_height + second_line)

    def _summary(self, rows: "list[DateRow]") -> str:
        library = self.library
        if not library.folder:
            return "Choose a folder to estimate when each of its volumes was printed, and to check a catalogue."
        verdicts, dated = Counter(volume.verdict for volume in rows), sum(bool(volume.year) for volume in rows)
        parts = [f"{library.folder.name}: {dated:,} of {counted(len(rows), 'volume')} dated by their printing"]
        if library.records:
            parts += [
                f"{counted(verdicts[_PROPOSED], 'year')} proposed",
                f"{counted(verdicts[_CONTRADICTED], 'record')} contradicted (hollow dots)",
                f"{len(library.records.unmatched):,} unmatched",
            ]
        if warned := sum(bool(volume.warning) for volume in rows):
            parts.append(f"{warned:,} to check")
        state = "Enter opens a volume." if library.complete else "Working…" if library.is_running else "Not finished."
        return f"{', '.join(parts)}. {state}"

    def _open(self, volume: "DateRow") -> None:
        if self.library.folder:
            self.library.last_opened = volume.file
            self._opener.open(self.library.folder / volume.file)


def _to_check(volume: "DateRow") -> str:
    return volume.warning and f"To check: {volume.warning}"


def _details(volume: "DateRow") -> str:
    """Return a volume's title, warning and evidence in full."""
    why = volume.problem or f"Evidence: {volume.evidence or 'its spelling and wording alone'}."
    return "\n".join(filter(None, (volume.title or volume.file, _to_check(volume), why)))


@dataclass
class FolderDater:
    """Runs the dating of a folder, and shows it in the library's panel."""

    library: Library
    workspace: Workspace
    tasks: Tasks
    messages: Messages
    dialogs: Dialogs

    def ask_and_date(self, model: Path | None = None) -> None:
        """Ask for a folder, a catalogue and a model, and then `date`."""
        library = self.library
        explanation = "Estimates when each volume was printed. With a catalogue, its years are set against the texts."
        form = self.dialogs.form("Date a folder", explanation, "Date")
        folder = folder_field(self.dialogs, form, library.folder)
        catalogue, id_field = catalogue_fields(self.dialogs, form, library.catalogue, library.id_field)
        year_field = year_column_field(form, library.year_field)
        catalogue.text.setPlaceholderText("None; or CSV or MARC")
        own_model = PathField(form, "Model", self.dialogs.choose_file, model or library.model, "The shipped models")

        def apply() -> None:
            paths = folder.required(), catalogue.optional(), own_model.optional()
            library.folder, library.catalogue, library.model = paths
            library.id_field, library.year_field = id_field.text().strip(), year_field.text().strip()

        if form.ask(apply):
            self.date()

    def date(self) -> None:
        """Date the library's folder in the background. A run that was stopped resumes."""
        library = self.library
        folder, catalogue, model = library.folder, library.catalogue, library.model
        fields = library.id_field or None, library.year_field or None
        rows = library.rows = []
        library.complete, library.records = False, None

        def work(progress: Progress) -> AnnotatorError | None:
            from annotator.dating import Catalogue, date_folder

            assert folder
            try:
                records = library.records = Catalogue(catalogue, folder, *fields) if catalogue else None
            except AnnotatorError as refusal:
                return refusal
            journal = data_folder() / "dates.journal"
            dated = date_folder(
                folder, model=model, catalogue=records, jobs=None, resume_file=journal, progress=progress
            )
            with closing(dated):
                rows.extend(dated)
            return None

        def done(refusal: AnnotatorError | None) -> None:
            library.complete = not refusal
            notices = [str(refusal)] if refusal else library.records.warnings if library.records else []
            if notices:
                self.messages.notify("\n".join(notices), {"Back to the form": self.ask_and_date})
            self.workspace.panel(LibraryPanel).invalidate()

        library.task = self.tasks.run("Dating the volumes", work, done)
        self.workspace.show_panel(LibraryPanel).invalidate()


def _date_folder(dater: FolderDater) -> None:
    dater.ask_and_date()


def _resume(dater: FolderDater) -> None:
    dater.date()


def _save(tasks: Tasks, messages: Messages, dialogs: Dialogs, library: Library) -> None:
    from annotator.dating import write_dates

    rows, records = library.rows, library.records
    if path := dialogs.choose_target("Save the dates", "dates.csv"):
        beside = ", and beside it the contradicted and the unmatched records" * bool(records)
        said = f"Saved {counted(len(rows), 'volume')} to {path}{beside}."
        tasks.run("Saving the dates", lambda _: write_dates(path, rows, records), lambda _: messages.say(said))


def _unmatched(library: Library) -> "list[tuple[Record, str]]":
    records = library.records
    return records.unmatched if records else []


def _show_unmatched(dialogs: Dialogs, library: Library) -> None:
    columns: list[Column[tuple[Record, str]]] = [
        Column("Id", lambda lost: " | ".join(lost[0].ids), 200),
        Column("Title", lambda lost: lost[0].title),
        Column("Date", lambda lost: lost[0].written, 90),
        Column("Why", lambda lost: ", and ".join(filter(None, (lost[1], lost[0].warning))), 280),
    ]
    dialogs.show_table("Records without a volume", "", columns, _unmatched(library))


def _is_idle(library: Library) -> bool:
    return not library.is_running


def _can_resume(library: Library) -> bool:
    return bool(library.folder) and not library.complete and not library.is_running


def _is_complete(library: Library) -> bool:
    return library.complete


PANELS = [LibraryPanel]
COMMANDS = [
    Command("library", "Library", "Ctrl+6", Menu.DATES, showing(LibraryPanel)),
    Command("date-folder", "Date a folder…", "Ctrl+Alt+F", Menu.DATES, _date_folder, _is_idle),
    Command("resume-dating", "Resume dating the folder", "Ctrl+Alt+R", Menu.DATES, _resume, _can_resume),
    Command("save-dates", "Save the library as CSV…", "Ctrl+Alt+S", Menu.DATES, _save, _is_complete),
    Command("unmatched", "Records without a volume", "Ctrl+Alt+U", Menu.DATES, _show_unmatched, _unmatched),
]
