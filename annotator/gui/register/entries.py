"""What the register and the map share: a table of entities, and the mentions of the one in focus."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from annotator.gui.background import BackgroundPanel
from annotator.gui.controls.tables import Column, Table
from annotator.gui.controls.wording import in_context
from annotator.gui.panels import Area
from annotator.gui.register.passages import follow, page_of, page_width, passage, passage_label
from annotator.text import Change, Ledger, Mention

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window
    from annotator.lexicons import Place
    from annotator.register import Entity, Linker, Register


class Entry(NamedTuple):
    entity: "Entity"
    suggestion: "Place | None"

    @property
    def place(self) -> "Place | None":
        return self.entity.place or self.suggestion

    @property
    def location(self) -> str:
        if not self.place:
            return "unidentified" if self.entity.unidentified else ""
        return place_title(self.place) if self.entity.place else f"{place_title(self.place)}?"


def place_title(place: "Place") -> str:
    return ", ".join(filter(None, (place.name, place.country)))


def position(place: "Place") -> str:
    return "" if place.lat is None else f"{place.lat:.2f}, {place.lon:.2f}"


class Listing(NamedTuple):
    """Worked out on a copy of the ledger."""

    register: "Register"
    linker: "Linker"
    entries: list[Entry]


NAME: Column[Entry] = Column("Name", lambda entry: entry.entity.name, quoted=True)
COUNT: Column[Entry] = Column("Mentions", lambda entry: len(entry.entity.mentions), 85, right=True, filtered=False)
SPELLINGS: Column[Entry] = Column("Spellings", lambda entry: ", ".join(entry.entity.spellings), quoted=True)
# Its end shows the country, and the question mark of a suggestion.
LOCATION: Column[Entry] = Column("Linked to", lambda entry: entry.location, keeps_end=True, filtered=False)


class EntriesPanel(BackgroundPanel[Listing]):
    title = "Register, Map"
    area = Area.VIEW

    def __init__(self, window: "Window", columns: Sequence[Column[Entry]]) -> None:
        super().__init__(window)
        ledger = self.session.project.ledger
        self.label = "place"
        self.listing: Listing | None = None
        self.followed: Mention | None = None  # whose entity is to have the focus when the next entries arrive
        self.table = Table("Entries", columns)
        self.mentions: Table[Mention] = Table(
            "Mentions",
            [
                Column("Page", partial(page_of, ledger), page_width(ledger), order=tuple, keeps_end=True),
                Column("", lambda mention: in_context(ledger, mention)[0], right=True, quoted=True),
                Column("Mention", lambda mention: "".join(in_context(ledger, mention)[1:]), quoted=True),
            ],
        )
        self.passage = passage_label(4)
        follow(self.table, self._moved)
        follow(self.mentions, self._show_passage)
        self.table.opened.connect(self.mentions.enter)
        self.mentions.opened.connect(window.show_mention)
        for table in (self.table, self.mentions):
            table.selectionModel().selectionChanged.connect(window.update_commands)
        self.session.changed.connect(self._follow_texts)
        self.setFocusProxy(self.table)

    @property
    def entries(self) -> list[Entry]:
        return self.listing.entries if self.listing else []

    @property
    def register(self) -> "Register":
        return self.session.project.register_of(self.label)

    def subject(self) -> Hashable:
        return super().subject(), self.label

    def work(self, ledger: Ledger) -> Callable[[], Listing]:
        label, project = self.label, self.session.project

        def listing() -> Listing:
            from annotator.register import Linker

            register = project.register_of(label).for_copy(ledger)
            linker = Linker(register)
            suggest = linker.suggestion if label == "place" else lambda _: None
            return Listing(register, linker, [Entry(entity, suggest(entity)) for entity in register.entities()])

        return listing

    def present(self, content: Listing) -> None:
        self.listing = content
        self.mentions.set_width(0, page_width(self.session.project.ledger))
        self.register.adopt(content.register)
        self.list_entries()

    def clear(self) -> None:
        self.listing = None
        self.list_entries()
        self.forget()

    def listed(self) -> list[Entry]:
        return self.entries

    def list_entries(self) -> None:
        followed = self.followed
        self.table.set_rows(self.listed())
        entity = self.listing.register.entity_of(followed) if self.listing and followed else None
        here = max(0, self.table.currentIndex().row())
        self.table.selectRow(next((n for n, entry in enumerate(self.table.rows) if entry.entity is entity), here))

    def chosen(self) -> list[Entry]:
        return self.table.selected() or ([self.table.current] if self.table.current else [])

    def step_on(self) -> None:
        """At once, so that a quick second key does not act on the same entry."""
        self.table.selectRow(min(self.table.currentIndex().row() + 1, len(self.table.rows) - 1))

    def show_entry(self, entry: Entry | None) -> None:
        self.mentions.clearSelection()
        self.mentions.setCurrentIndex(self.mentions.rootIndex())
        self.mentions.set_rows(entry.entity.mentions if entry else ())

    def _moved(self, entry: Entry | None) -> None:
        self.followed = entry.entity.mentions[0] if entry else None
        self.show_entry(entry)

    def _show_passage(self, mention: Mention | None) -> None:
        mention = mention or next(iter(self.mentions.rows), None)
        self.passage.setText(passage(self.session.project.ledger, mention) if mention else "")

    def _follow_texts(self, change: Change) -> None:
        if change.documents:
            self.clear()


def entries_panel(window: "Window") -> EntriesPanel | None:
    panels = window.workspace.panels.values()
    return next((panel for panel in panels if isinstance(panel, EntriesPanel) and panel.isVisible()), None)
