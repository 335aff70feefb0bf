"""A concordance that ignores old spelling, with tagging from its hits."""

from typing import TYPE_CHECKING

from annotator.gui.commands import Command, Menu
from annotator.gui.controls.tables import Column
from annotator.gui.controls.widgets import soon
from annotator.gui.controls.wording import counted, in_context, label_noun, standing
from annotator.gui.lists.rows import RowsPanel
from annotator.gui.reading.tagging import has_selection
from annotator.text import Mention, State, one_line

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window


class SearchPanel(RowsPanel[Mention]):
    title = "Search"

    def __init__(self, window: "Window") -> None:
        ledger = window.session.project.ledger
        columns: list[Column[Mention]] = [
            Column("Document", lambda hit: hit.document, 140, keeps_end=True),
            Column(
                "Page", lambda hit: ledger.documents[hit.document].page_at(hit.start), 60, order=tuple, keeps_end=True
            ),
            Column(
                "Before", lambda hit: in_context(ledger, hit)[0], right=True, quoted=True, order=self._read_backwards
            ),
            Column("Found", lambda hit: in_context(ledger, hit)[1], 150, quoted=True),
            Column("After", lambda hit: in_context(ledger, hit)[2], quoted=True),
            Column("Marked as", self._marked_as, 160),
        ]
        super().__init__(window, columns)
        self.field = self.table.leading_field("A word or phrase, in any spelling; * stands for any letters")
        self.lay_out(self.field)
        self._typing = soon(self.session, self._look_up, 250)
        self.field.textChanged.connect(lambda _: self.clear())  # a quick key must not decide the last query's hits
        self.field.returnPressed.connect(self.table.enter)

    def mentions_of(self, row: Mention) -> list[Mention]:
        return [row]

    def refresh(self) -> None:
        self.table.viewport().update()

    def clear(self) -> None:
        super().clear()
        self.count.clear()
        self._typing.start()

    def _look_up(self) -> None:
        project, query = self.session.project, self.field.text()
        self.find_rows("Searching", lambda _: project.search(query) if query.strip() else [], self._show)

    def _show(self, hits: list[Mention]) -> None:
        self.table.set_rows(hits)
        self.count.setText(counted(len(hits), "hit") if self.field.text() else "")
        if self.table.hasFocus():
            self.table.enter()

    def _read_backwards(self, hit: Mention) -> str:
        return " ".join(reversed(in_context(self.session.project.ledger, hit)[0].split()))

    def _marked_as(self, hit: Mention) -> str:
        ledger, label = self.session.project.ledger, self.session.label
        names = [name for each in ledger.labels() if (name := ledger.decisions(each).get(hit))]
        told = [name for name in names if name.state == State.ACCEPTED or name.label == label]
        return "; ".join(f"{label_noun(name.label)}, {standing(name)}" for name in told)


def _find(window: "Window") -> None:
    window.show_panel(SearchPanel).field.selectAll()


def _find_selection(window: "Window") -> None:
    if selection := window.session.selection:
        window.show_panel(SearchPanel).field.setText(one_line(window.session.project.ledger.written(selection)))


PANELS = [SearchPanel]
COMMANDS = [
    Command("find", "Search", "Ctrl+F", Menu.VIEW, _find),
    Command("find-selection", "Search for the selection", "Ctrl+Shift+F", Menu.VIEW, _find_selection, has_selection),
]
