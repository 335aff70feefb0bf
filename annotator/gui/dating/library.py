"""Dating a folder of volumes."""

from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QFrame, QScrollArea

from annotator.errors import AnnotatorError
from annotator.gui.commands import Command, Menu
from annotator.gui.controls.dialogs import Form, choose_file, choose_target, show_table
from annotator.gui.controls.tables import Column, Table
from annotator.gui.controls.widgets import column, label, row, soon
from annotator.gui.controls.wording import counted
from annotator.gui.dating.fields import PathField, catalogue_fields, folder_field, year_column_field
from annotator.gui.dating.panel import year_range
from annotator.gui.dating.timeline import Timeline
from annotator.gui.panels import Area, Panel
from annotator.gui.register.passages import follow
from annotator.gui.tasks import Task
from annotator.home import data_folder
from annotator.progress import Progress
from annotator.text.language import LANGUAGES

if TYPE_CHECKING:
    from annotator.dating import Catalogue, DateRow
    from annotator.formats.catalogues.records import Record
    from annotator.gui.shell.window import Window

_SHOW_EVERY_MS = 700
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


class Library(QObject):
    """The latest run. It belongs to the window, so that it is still there when one of its volumes is opened."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.folder: Path | None = None
        self.catalogue: Path | None = None
        self.model: Path | None = None
        self.id_field = self.year_field = ""
        self.rows: list[DateRow] = []
        self.records: Catalogue | None = None
        self.task: Task | None = None
        self.complete = False
        self.last_opened = ""


def library_of(window: "Window") -> Library:
    return window.findChild(Library) or Library(window)


class LibraryView(Panel):
    title = "Library"
    area = Area.VIEW

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.library = library_of(window)
        self.table = Table("Volumes", _COLUMNS)
        self._row_height = self.table.verticalHeader().defaultSectionSize()
        self.table.opened.connect(self._open)
        self.timeline = Timeline(self.table, lambda volume: volume.year, lambda volume: volume.verdict == _CONTRADICTED)
        self.summary, self.details = label(style="quiet", wrap=True), label(wrap=True)
        self.details.setAlignment(Qt.AlignmentFlag.AlignTop)
        # A fixed height keeps the table still, and early modern titles run to many lines.
        details = QScrollArea(widgetResizable=True)
        details.setFrameShape(QFrame.Shape.NoFrame)
        details.setAccessibleName("The chosen volume")
        details.setWidget(self.details)
        details.setFixedHeight(_DETAIL_LINES * self.details.fontMetrics().lineSpacing() + 4)
        follow(self.table, lambda volume: self.details.setText(_details(volume) if volume else ""))
        self._next_rows = soon(self.session, self.invalidate, _SHOW_EVERY_MS)
        titles = {"date-folder": "", "resume-dating": "Resume", "save-dates": "Save as CSV…", "unmatched": "Unmatched"}
        buttons = [window.button(command, title) for command, title in titles.items()]
        top = row(*buttons, self.table.filter_field("Filter the volumes"), window.button("train-dating"))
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
        if library.task in self.host.tasks.running:
            self._next_rows.start()

    def _make_room_for_titles(self, has_titles: bool) -> None:
        """Titles get a second line, and the place of the chronon, which follows from the year."""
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
        state = "Enter opens a volume." if library.complete else "Working…" if _runs(self.host) else "Not finished."
        return f"{', '.join(parts)}. {state}"

    def _open(self, volume: "DateRow") -> None:
        if self.library.folder:
            self.library.last_opened = volume.file
            self.host.open(self.library.folder / volume.file)


def _to_check(volume: "DateRow") -> str:
    return volume.warning and f"To check: {volume.warning}"


def _details(volume: "DateRow") -> str:
    """What the table has no room for."""
    why = volume.problem or f"Evidence: {volume.evidence or 'its spelling and wording alone'}."
    return "\n".join(filter(None, (volume.title or volume.file, _to_check(volume), why)))


def _runs(window: "Window") -> bool:
    return library_of(window).task in window.tasks.running


def ask_and_date(window: "Window", model: Path | None = None) -> None:
    library = library_of(window)
    explanation = "Estimates when each volume was printed. With a catalogue, its years are set against the texts."
    form = Form(window, "Date a folder", explanation, "Date")
    folder = folder_field(window, form, library.folder)
    catalogue, id_field = catalogue_fields(window, form, library.catalogue, library.id_field)
    year_field = year_column_field(form, library.year_field)
    catalogue.text.setPlaceholderText("None; or CSV or MARC")
    own_model = PathField(form, "Model", partial(choose_file, window), model or library.model, "The shipped models")

    def apply() -> None:
        paths = folder.required(), catalogue.optional(), own_model.optional()
        library.folder, library.catalogue, library.model = paths
        library.id_field, library.year_field = id_field.text().strip(), year_field.text().strip()

    if form.ask(apply):
        _date(window)


def _date(window: "Window") -> None:
    library = library_of(window)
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
        dated = date_folder(folder, model=model, catalogue=records, jobs=None, resume_file=journal, progress=progress)
        with closing(dated):
            rows.extend(dated)
        return None

    def done(refusal: AnnotatorError | None) -> None:
        library.complete = not refusal
        notices = [str(refusal)] if refusal else library.records.warnings if library.records else []
        if notices:
            window.notify("\n".join(notices), {"Back to the form": partial(ask_and_date, window)})
        window.panel(LibraryView).invalidate()

    library.task = window.tasks.run("Dating the volumes", work, done)
    window.show_panel(LibraryView).invalidate()


def _save(window: "Window") -> None:
    from annotator.dating import write_dates

    library = library_of(window)
    rows, records = library.rows, library.records
    if path := choose_target(window, "Save the dates", "dates.csv"):
        beside = ", and beside it the contradicted and the unmatched records" * bool(records)
        said = f"Saved {counted(len(rows), 'volume')} to {path}{beside}."
        window.tasks.run("Saving the dates", lambda _: write_dates(path, rows, records), lambda _: window.say(said))


def _unmatched(window: "Window") -> "list[tuple[Record, str]]":
    records = library_of(window).records
    return records.unmatched if records else []


def _show_unmatched(window: "Window") -> None:
    columns: list[Column[tuple[Record, str]]] = [
        Column("Id", lambda lost: " | ".join(lost[0].ids), 200),
        Column("Title", lambda lost: lost[0].title),
        Column("Date", lambda lost: lost[0].written, 90),
        Column("Why", lambda lost: ", and ".join(filter(None, (lost[1], lost[0].warning))), 280),
    ]
    show_table(window, "Records without a volume", "", columns, _unmatched(window))


def _can_resume(window: "Window") -> bool:
    return bool(library_of(window).folder) and not library_of(window).complete and not _runs(window)


PANELS = [LibraryView]
COMMANDS = [
    Command("library", "Library", "Ctrl+6", Menu.DATES, lambda window: window.show_panel(LibraryView)),
    Command("date-folder", "Date a folder…", "Ctrl+Alt+F", Menu.DATES, ask_and_date, lambda w: not _runs(w)),
    Command("resume-dating", "Resume dating the folder", "Ctrl+Alt+R", Menu.DATES, _date, _can_resume),
    Command(
        "save-dates", "Save the library as CSV…", "Ctrl+Alt+S", Menu.DATES, _save, lambda w: library_of(w).complete
    ),
    Command(
        "unmatched",
        "Records without a volume",
        "Ctrl+Alt+U",
        Menu.DATES,
        _show_unmatched,
        lambda w: bool(_unmatched(w)),
    ),
]
