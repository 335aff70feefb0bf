"""Events on a timeline: who, when and where."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QComboBox, QLineEdit

from annotator.errors import AnnotatorError
from annotator.gui.background import BackgroundPanel
from annotator.gui.commands import Command, Menu
from annotator.gui.controls.dialogs import Form
from annotator.gui.controls.tables import Column, Table
from annotator.gui.controls.widgets import column, row
from annotator.gui.controls.wording import spared
from annotator.gui.dating.timeline import Timeline
from annotator.gui.panels import Area
from annotator.gui.register.passages import follow, page_of, page_width, passage, passage_label
from annotator.text import Ledger, Mention, State, one_line

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window
    from annotator.register import Event, Events

_ROLES = {"actor": "Who", "date": "When", "place": "Where"}
_SHOWN = {
    "Accepted and proposed": (State.ACCEPTED, State.PROPOSED),
    "Accepted": (State.ACCEPTED,),
    "Proposed": (State.PROPOSED,),
    "Rejected": (State.REJECTED,),
}
_PAGE_COLUMN = 5
_NEAREST_NAMES = 25
_NONE_YET = "An event is proposed where a confirmed date has a confirmed person and a confirmed place near it."


class Line(NamedTuple):
    event: "Event"
    words: dict[str, str]
    page: str
    passage: str

    @property
    def year(self) -> float | None:
        year, month, day = (*map(int, filter(None, self.event.day.split("-"))), 0, 0, 0)[:3]
        return year + max(month - 1, 0) / 12 + day / 372 if year else None


def _events(ledger: Ledger) -> "Events":
    from annotator.register import Events

    return Events(ledger)


def _lines(ledger: Ledger) -> list[Line]:
    from annotator.register import mention_text

    events, lines = _events(ledger), []
    for event in (*events.accepted(), *events.proposals(), *events.rejected()):
        if not event.mentions:
            continue
        words = {role: mention_text(ledger, name) if (name := getattr(event, role)) else "" for role in _ROLES}
        first, last = event.mentions[0], event.mentions[-1]
        whole = first._replace(end=max(first.end, last.end))
        lines.append(Line(event, words, page_of(ledger, first), passage(ledger, whole)))
    return sorted(lines, key=lambda line: (not line.event.day, line.event.day, line.event.mentions))


class EventsView(BackgroundPanel[list[Line]]):
    title = "Events"
    area = Area.VIEW

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        columns: list[Column[Line]] = [
            Column("Day (Gregorian)", lambda line: line.event.day + "?" * line.event.day_is_guess, 125, keeps_end=True),
            Column("Who", lambda line: line.words["actor"], quoted=True),
            Column("Where", lambda line: line.words["place"], 150, quoted=True),
            Column("As written", lambda line: line.words["date"], quoted=True),
            Column("What happened", lambda line: line.event.summary),
            Column(
                "Page",
                lambda line: line.page,
                order=lambda line: line.event.mentions,
                width=60,
                keeps_end=True,
                filtered=False,
            ),
            Column("State", lambda line: line.event.state.value, 85, filtered=False),
        ]
        self._lines: list[Line] = []
        self.table = Table("Events", columns)
        self.timeline = Timeline(self.table, lambda line: line.year, lambda line: line.event.state != State.ACCEPTED)
        self.shown, self.passage = QComboBox(), passage_label(4)
        self.shown.setAccessibleName("Events to show")
        self.shown.addItems(list(_SHOWN))
        self.shown.currentIndexChanged.connect(lambda: self.present(self._lines))
        follow(self.table, lambda line: self.passage.setText(line.passage if line else _NONE_YET))
        self.table.opened.connect(self._go_to)
        titles = {"accept-event": "Accept", "edit-event": "Edit…", "reject-event": "Reject", "export-events": "CSV…"}
        top = row(
            self.shown, self.table.filter_field("Filter the events"), *map(window.button, titles, titles.values())
        )
        self.setLayout(column(top, self.timeline, self.table, self.passage, margin=10))
        self.setFocusProxy(self.table)

    def work(self, ledger: Ledger) -> Callable[[], list[Line]]:
        return lambda: _lines(ledger)

    def present(self, content: list[Line]) -> None:
        self._lines, before = content, self.table.current
        self.table.set_width(_PAGE_COLUMN, page_width(self.session.project.ledger))
        self.table.set_rows(line for line in content if line.event.state in _SHOWN[self.shown.currentText()])
        same = (n for n, line in enumerate(self.table.rows) if before and line.event.mentions == before.event.mentions)
        self.table.selectRow(next(same, max(0, self.table.currentIndex().row())))

    def _go_to(self, line: Line) -> None:
        self.host.show_mention(line.event.date or line.event.mentions[0])


def _chosen(window: "Window") -> "list[Event]":
    view = window.shown(EventsView)
    return [line.event for line in view.table.selected()] if view else []


def _decide(window: "Window", accept: bool) -> None:
    from annotator.review import sparing

    events, table = _events(window.session.project.ledger), window.panel(EventsView).table
    chosen, contrary = _chosen(window), State.REJECTED if accept else State.ACCEPTED
    changed = sparing(chosen, lambda event: event.state == contrary)
    (events.accept if accept else events.reject)(*changed)
    window.say(spared(len(chosen) - len(changed), "event"))
    table.selectRow(min(table.currentIndex().row() + 1, len(table.rows) - 1))


def _edit(window: "Window", event: "Event") -> None:
    ledger = window.session.project.ledger
    events, form = _events(ledger), Form(window, "Event", "The nearest confirmed names come first.", "Accept")
    summary = form.add("What happened", QLineEdit(event.summary))
    choices: dict[str, tuple[QComboBox, list[Mention | None]]] = {}
    for role, title in _ROLES.items():
        names = list(dict.fromkeys([getattr(event, role), *events.choices(event, role)[:_NEAREST_NAMES], None]))
        titles = {n: one_line(ledger.written(name)) if name else "Not named" for n, name in enumerate(names)}
        choices[role] = form.add_choice(title, titles), names
    when = form.add("Day (Gregorian)", QLineEdit(event.when, placeholderText=event.day or "1648-05-03"))

    def apply() -> None:
        actor, date, place = (names[box.currentIndex()] for box, names in choices.values())
        events.accept(replace(event, actor=actor, date=date, place=place, summary=summary.text(), when=when.text()))

    form.ask(apply)


def _new(window: "Window") -> None:
    from annotator.register import Event

    at = window.session.selection
    events = _events(window.session.project.ledger)
    actor, date, place = [next(iter(events.choices(Event(date=at), role)), None) if at else None for role in _ROLES]
    if not (actor or date or place):
        raise AnnotatorError("An event is made of confirmed names; put the cursor on one in the text first.")
    _edit(window, Event(actor, date, place))


def _on_events(id: str, title: str, key: str, run: Callable[["Window"], object]) -> Command:
    return Command(id, title, key, Menu.DATES, run, lambda window: bool(_chosen(window)), within=(EventsView,))


PANELS = [EventsView]
COMMANDS = [
    Command("events", "Events", "Ctrl+5", Menu.DATES, lambda window: window.show_panel(EventsView)),
    _on_events("accept-event", "Accept the event", "A", lambda window: _decide(window, accept=True)),
    _on_events("reject-event", "Reject the event", "R", lambda window: _decide(window, accept=False)),
    _on_events("edit-event", "Edit the event…", "E", lambda window: _edit(window, _chosen(window)[0])),
    Command("new-event", "New event at the cursor…", "Ctrl+Alt+N", Menu.DATES, _new),
]
