"""All proposals and decisions of the label in review, by spelling."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox

from annotator.gui.commands import Command, Menu
from annotator.gui.controls.tables import Column
from annotator.gui.controls.widgets import named
from annotator.gui.controls.wording import counted, likelihood, standing
from annotator.gui.lists.rows import RowsPanel
from annotator.text import Annotation, Document, Mention, one_line, spelling

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window

_STANDINGS = ("proposed", "confirmed", "tagged in the source", "rejected")


@dataclass(frozen=True)
class Group:
    """The mentions of one spelling that stand alike."""

    written: str
    standing: str
    mentions: list[Mention]
    confidence: float = field(compare=False)

    @property
    def documents(self) -> str:
        names = {mention.document for mention in self.mentions}
        return names.pop() if len(names) == 1 else counted(len(names), "document")


def grouped(names: Iterable[Annotation], documents: Mapping[str, Document]) -> list[Group]:
    """In the order of the alphabet, so that a row stays where it is when it is decided."""

    def written(mention: Mention) -> str:
        return documents[mention.document].text[mention.start : mention.end]

    alike: defaultdict[tuple[str, str], list[Annotation]] = defaultdict(list)
    for name in names:
        alike[spelling(written(name.mention)), standing(name)].append(name)
    return [
        Group(
            one_line(min((written(name.mention) for name in group[:5]), key=len)),
            key[1],
            sorted(name.mention for name in group),
            sum(name.confidence for name in group) / len(group),
        )
        for key, group in sorted(alike.items(), key=lambda item: item[0])
    ]


class NamesPanel(RowsPanel[Group]):
    title = "Names"

    def __init__(self, window: "Window") -> None:
        columns: list[Column[Group]] = [
            Column("Spelling", lambda group: group.written, quoted=True),
            Column("Mentions", lambda group: len(group.mentions), 100, right=True, filtered=False),
            Column("Standing", lambda group: group.standing, 170, filtered=False),
            Column("Likelihood", _likelihood, 120, order=lambda group: group.confidence, filtered=False),
            Column("In", lambda group: group.documents, keeps_end=True, filtered=False),
        ]
        super().__init__(window, columns, key=lambda group: (spelling(group.written), group.standing))
        self._groups: list[Group] = []
        self._label = self.session.label
        self._turn = 0
        self.standing = named(QComboBox(), "Which names to list")
        self.standing.addItems(["all", *_STANDINGS])
        self.standing.currentIndexChanged.connect(lambda _: self._show(self._groups))
        self.lay_out(self.table.filter_field("Filter by spelling"), self.standing)
        self.table.opened.connect(self._point_at_next)
        self.session.learned.connect(self.invalidate)
        self.session.navigated.connect(self._follow_label)

    def mentions_of(self, row: Group) -> list[Mention]:
        return row.mentions

    def refresh(self) -> None:
        session, ledger = self.session, self.session.project.ledger
        names = [
            *ledger.decisions(session.label).values(),
            *(session.review.proposals() if session.has_proposals else ()),
        ]
        documents = dict(ledger.documents)
        self.find_rows("", lambda _: grouped(names, documents), self._show)

    def clear(self) -> None:
        super().clear()
        self._groups = []

    def _follow_label(self) -> None:
        if self._label != self.session.label:
            self._label = self.session.label
            self.clear()

    def _show(self, groups: list[Group]) -> None:
        self._groups = groups
        self.table.set_rows(group for group in groups if self.standing.currentText() in ("all", group.standing))

    def _point_at_next(self, group: Group) -> None:
        self._turn += 1
        self.session.point_at(group.mentions[self._turn % len(group.mentions)])


def _likelihood(group: Group) -> str:
    return likelihood(group.confidence) if group.standing == "proposed" else ""


PANELS = [NamesPanel]
COMMANDS = [Command("names", "List of names", "Ctrl+K", Menu.VIEW, lambda window: window.show_panel(NamesPanel))]
