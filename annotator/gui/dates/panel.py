"""The confirmed dates of a document, how they are read, and its calendar."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QCheckBox, QLineEdit

from annotator.gui.background import BackgroundPanel
from annotator.gui.commands import Command, Menu, has_document
from annotator.gui.controls.dialogs import Form
from annotator.gui.controls.tables import Column, Table
from annotator.gui.controls.widgets import column, label, row
from annotator.gui.controls.wording import counted
from annotator.gui.panels import Area
from annotator.gui.register.passages import follow, passage, passage_label
from annotator.text import Ledger, Mention, one_line

if TYPE_CHECKING:
    from annotator.calendars import DateReading, Reckoning
    from annotator.gui.shell.window import Window

_CALENDARS = {"": "Not known", "julian": "Julian (old style)", "gregorian": "Gregorian (new style)"}
_NEW_YEARS = {
    "": "Not known",
    "january": "1 January",
    "christmas": "Christmas, 25 December",
    "annunciation": "The Annunciation, 25 March",
    "march": "1 March",
    "easter": "Easter",
}
_NOT_KNOWN = "While one is not known, a date gets every reading that was usual at its time. A stated style always wins."


class WrittenDate(NamedTuple):
    mention: Mention
    page: str
    words: str
    reading: "DateReading | None"
    chosen: bool
    edited: bool  # the edition gives its day

    @property
    def readings(self) -> "list[DateReading]":
        return self.reading.readings if self.reading else []

    @property
    def meaning(self) -> str:
        if len(self.readings) < 2:
            return str(self.reading or "")
        calendars = dict.fromkeys(one.calendar.title() for one in self.readings if one.day)
        days = " or ".join(dict.fromkeys(one.in_words for one in self.readings))
        return f"{days} ({' or '.join(calendars)})" if calendars else days

    @property
    def to_confirm(self) -> "DateReading | None":
        """The one reading, while it is only the program's."""
        reading = self.reading
        return reading if reading and reading.is_guess and reading.year and not reading.alternatives else None

    @property
    def note(self) -> str:
        if self.edited or self.chosen:
            return "chosen by you" if self.chosen else "from the edition"
        if not self.reading:
            return "cannot be read"
        if self.reading.alternatives:
            return f"{len(self.readings)} readings: choose"
        if doubt := self.reading.doubt:
            return f"check: {doubt[0].lower()}{doubt[1:-1]}"
        return "check: year carried over" if self.reading.carried else "check: completed" * self.reading.completed


def _written_dates(ledger: Ledger, name: str) -> list[WrittenDate]:
    from annotator.calendars import choices, confirmed_dates, has_day, read_dates

    if name not in ledger.documents:
        return []
    readings, chosen, document = read_dates(ledger, name), choices(ledger), ledger.document(name)
    dates = sorted((date.mention, has_day(date)) for date in confirmed_dates(ledger, name))
    return [
        WrittenDate(
            at, document.page_at(at.start), one_line(ledger.written(at)), readings.get(at), at in chosen, edited
        )
        for at, edited in dates
    ]


class DatesView(BackgroundPanel[list[WrittenDate]]):
    title = "Written dates"
    area = Area.VIEW

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        columns: list[Column[WrittenDate]] = [
            Column("Page", lambda date: date.page, 60, order=lambda date: date.mention),
            Column("As written", lambda date: date.words, 250, quoted=True),
            Column("Read as", lambda date: date.meaning, order=lambda date: date.reading and date.reading.order),
            Column("Gregorian", lambda date: date.reading and date.reading.shared, 110),
            Column("Note", lambda date: date.note, 200),
        ]
        self.table = Table("Written dates", columns)
        self.summary, self.passage = label("Reading the dates…", "quiet", wrap=True), passage_label(2)
        follow(self.table, self._show_passage)
        self.table.selectionModel().selectionChanged.connect(window.update_commands)
        self.table.opened.connect(lambda date: window.show_mention(date.mention))
        titles = {"calendar": "Calendar…", "confirm-reading": "Confirm", "choose-reading": "Choose the reading…"}
        top = row(*map(window.button, titles, titles.values()), self.table.filter_field("Filter the dates"))
        self.setLayout(column(top, self.summary, self.table, self.passage, margin=10))
        self.setFocusProxy(self.table)

    def subject(self) -> Hashable:
        return super().subject(), self.session.name

    def work(self, ledger: Ledger) -> Callable[[], list[WrittenDate]]:
        name = self.session.name
        return lambda: _written_dates(ledger, name)

    def present(self, content: list[WrittenDate]) -> None:
        from annotator.calendars import reckoning_of

        self.table.set_rows(content)
        self.table.selectRow(max(0, self.table.currentIndex().row()))
        self.summary.setText(_summary(content, reckoning_of(self.session.project.ledger, self.session.name)))

    def _show_passage(self, date: WrittenDate | None) -> None:
        self.passage.setText(passage(self.session.project.ledger, date.mention) if date else "")


def _summary(dates: list[WrittenDate], reckoning: "Reckoning") -> str:
    settings = f"Calendar: {_CALENDARS[reckoning.calendar or '']}. New year: {_NEW_YEARS[reckoning.new_year or '']}."
    if not dates:
        return f"The dates that you confirm are listed here. {settings}"
    undecided, guessed = sum(len(date.readings) > 1 for date in dates), sum(bool(date.to_confirm) for date in dates)
    in_both = not reckoning.calendar and any(len({one.calendar for one in date.readings}) > 1 for date in dates)
    advice = " Set the calendar first: that settles many at once." * in_both
    return f"{counted(len(dates), 'date')}: {undecided:,} to choose, {guessed:,} to check. {settings}{advice}"


def _set_calendar(window: "Window") -> None:
    from annotator.calendars import Calendar, NewYear, Reckoning, reckoning_of, set_reckoning

    project, name = window.session.project, window.session.name
    reckoning, form = reckoning_of(project.ledger, name), Form(window, "Calendar of the document", _NOT_KNOWN)
    calendar = form.add_choice("Calendar", _CALENDARS, reckoning.calendar or "")
    new_year = form.add_choice("The year begins on", _NEW_YEARS, reckoning.new_year or "")
    for_all = QCheckBox(f"For all {len(project.documents):,} documents")
    if len(project.documents) > 1:
        form.add("", for_all)

    def apply() -> None:
        days, years = calendar.currentData(), new_year.currentData()
        chosen = Reckoning(Calendar(days) if days else None, NewYear(years) if years else None)
        set_reckoning(project.ledger, project.documents if for_all.isChecked() else [name], chosen)

    form.ask(apply)


def _open_date(window: "Window") -> WrittenDate | None:
    return view.table.current if (view := window.shown(DatesView)) else None


def _to_confirm(window: "Window") -> "dict[Mention, DateReading]":
    dates = view.table.selected() if (view := window.shown(DatesView)) else []
    return {date.mention: date.to_confirm for date in dates if date.to_confirm}


def _confirm_readings(window: "Window") -> None:
    from annotator.calendars import confirm_readings

    confirm_readings(window.session.project.ledger, _to_confirm(window))
    table = window.panel(DatesView).table
    here = table.currentIndex().row()
    table.selectRow(next((n for n in range(here + 1, len(table.rows)) if table.rows[n].to_confirm), here))


def _choose_reading(window: "Window") -> None:
    from annotator.calendars import Calendar, choose_reading, typed_reading

    if not (date := _open_date(window)):
        return
    explanation = f"“{date.words}” {date.reading.doubt if date.reading else ''}"
    form, readings = Form(window, "Choose the reading", explanation), [one for one in date.readings if one.year]
    options = {number: str(one) for number, one in enumerate(readings)} | {-1: "Leave it open"}
    choice = form.add_choice("It means", options)
    typed = form.add("Or another day", QLineEdit(placeholderText="1648-05-03, 1648-05, 1648 or 1618/1648"))
    calendars = {key: title for key, title in _CALENDARS.items() if key}
    calendar = form.add_choice("In the calendar", calendars, date.reading.calendar.value if date.reading else "")

    def apply() -> None:
        listed = readings[choice.currentData()] if choice.currentData() >= 0 else None
        reading = typed_reading(typed.text(), Calendar(calendar.currentData())) if typed.text().strip() else listed
        choose_reading(window.session.project.ledger, date.mention, reading)

    form.ask(apply)


PANELS = [DatesView]
COMMANDS = [
    Command("dates", "Written dates", "Ctrl+4", Menu.DATES, lambda window: window.show_panel(DatesView)),
    Command("calendar", "The document's calendar…", "Ctrl+Alt+C", Menu.DATES, _set_calendar, has_document),
    Command(
        "confirm-reading",
        "Confirm the reading of the date",
        "A",
        Menu.DATES,
        _confirm_readings,
        lambda window: bool(_to_confirm(window)),
        within=(DatesView,),
    ),
    Command(
        "choose-reading",
        "Choose the reading of the date…",
        "C",
        Menu.DATES,
        _choose_reading,
        lambda window: bool(_open_date(window)),
        within=(DatesView,),
    ),
]
