"""The confirmed dates of a document, how they are read, and its calendar."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QCheckBox, QLineEdit

from annotator.gui.background import BackgroundPanel
from annotator.gui.commands import Command, Menu, has_document
from annotator.gui.dialogs import Form
from annotator.gui.panels import Area
from annotator.gui.tables import Column, Table
from annotator.gui.theme import text_font
from annotator.gui.widgets import column, label, row
from annotator.gui.wording import counted, in_context, one_line
from annotator.text import Ledger, Mention

if TYPE_CHECKING:
    from annotator.calendars import Reading
    from annotator.gui.window import Window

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
    reading: "Reading | None"
    chosen: bool
    edited: bool  # the edition gives its day

    @property
    def readings(self) -> "list[Reading]":
        return self.reading.readings if self.reading else []

    @property
    def note(self) -> str:
        if self.edited or self.chosen:
            return "from the edition" if self.edited else "chosen by you"
        if not self.reading:
            return "cannot be read"
        if self.reading.alternatives:
            return f"{len(self.readings)} readings: choose"
        return "weekday does not fit" if self.reading.doubt else "year carried over" * self.reading.carried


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
            Column(
                "Read as", lambda d: " or ".join(map(str, d.readings)), order=lambda d: d.reading and d.reading.when
            ),
            Column("Gregorian", lambda date: " or ".join(one.gregorian for one in date.readings), 200),
            Column("Note", lambda date: date.note, 150),
        ]
        self.table = Table("Written dates", columns)
        self.summary, self.passage = label(style="quiet", wrap=True), label(wrap=True)
        self.passage.setFont(text_font())
        self.table.moved.connect(self._show_passage)
        self.table.opened.connect(lambda date: window.show_mention(date.mention))
        buttons = window.button("calendar", "Calendar…"), window.button("choose-reading", "Choose the reading…")
        top = row(*buttons, self.table.filter_field("Filter the dates"))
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
        self._show_passage(self.table.current)
        reckoning = reckoning_of(self.session.project.ledger, self.session.name)
        undecided = sum(len(date.readings) > 1 for date in content)
        found = f"{counted(len(content), 'confirmed date')}, {undecided:,} with more than one reading."
        settings = (
            f"Calendar: {_CALENDARS[reckoning.calendar or '']}. New year: {_NEW_YEARS[reckoning.new_year or '']}."
        )
        self.summary.setText(f"{found if content else 'The dates that you confirm are listed here.'} {settings}")

    def _show_passage(self, date: WrittenDate | None) -> None:
        ledger = self.session.project.ledger
        known = date and date.mention.document in ledger.documents
        self.passage.setText(f"…{''.join(in_context(ledger, date.mention))}…" if date and known else "")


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
    date = view.table.current if (view := window.shown(DatesView)) else None
    return date if date and not date.edited else None


def _choose_reading(window: "Window") -> None:
    from annotator.calendars import Calendar, choose_reading, typed_reading

    if not (date := _open_date(window)):
        return
    explanation = f"“{date.words}” {date.reading.doubt if date.reading else ''}"
    form, readings = Form(window, "Choose the reading", explanation), [one for one in date.readings if one.year]
    options = {number: str(one) for number, one in enumerate(readings)} | {-1: "Leave it open"}
    choice = form.add_choice("It means", options)
    typed = form.add("Or another day", QLineEdit(placeholderText="1648-05-03, 1648-05 or 1648"))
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
        "choose-reading",
        "Choose the reading of the date…",
        "C",
        Menu.DATES,
        _choose_reading,
        lambda window: bool(_open_date(window)),
        within=(DatesView,),
    ),
]
