"""A concordance that ignores old spelling, with tagging from its hits."""

from annotator.gui.controls.tables import Column
from annotator.gui.controls.widgets import single_shot
from annotator.gui.controls.wording import counted, in_context, label_noun, status_of
from annotator.gui.core.commands import Command, Commands, Menu, has_selection
from annotator.gui.core.messages import Messages
from annotator.gui.core.session import Session
from annotator.gui.core.tasks import Tasks
from annotator.gui.core.workspace import Workspace
from annotator.gui.lists.rows import RowsPanel
from annotator.text import Mention, State, one_line

_TYPING_MS = 250  # the pause after which what was typed is looked up


class SearchPanel(RowsPanel[Mention]):
    title = "Search"

    def __init__(self, session: Session, tasks: Tasks, messages: Messages, commands: Commands) -> None:
        project = session.project
        columns: list[Column[Mention]] = [
            Column("Document", lambda hit: hit.document, 140, keeps_end=True),
            Column(
                "Page", lambda hit: project.document(hit.document).page_at(hit.start), 60, order=tuple, keeps_end=True
            ),
            Column(
                "Before", lambda hit: in_context(project, hit)[0], right=True, quoted=True, order=self._read_backwards
            ),
            Column("Found", lambda hit: in_context(project, hit)[1], 150, quoted=True),
            Column("After", lambda hit: in_context(project, hit)[2], quoted=True),
            Column("Marked as", self._marked_as, 160),
        ]
        super().__init__(session, tasks, messages, columns)
        self.field = self.table.leading_field("A word or phrase, in any spelling; * stands for any letters")
        self.lay_out(commands, self.field)
        self._typing = single_shot(self.session, self._look_up, _TYPING_MS)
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
        return " ".join(reversed(in_context(self.session.project, hit)[0].split()))

    def _marked_as(self, hit: Mention) -> str:
        names, label = self.session.project.names.decided_on(hit), self.session.label
        told = [name for name in names if name.state == State.ACCEPTED or name.label == label]
        return "; ".join(f"{label_noun(name.label)}, {status_of(name)}" for name in told)


def _find(workspace: Workspace) -> None:
    workspace.show_panel(SearchPanel).field.selectAll()


def _find_selection(session: Session, workspace: Workspace) -> None:
    if selection := session.selection:
        workspace.show_panel(SearchPanel).field.setText(one_line(session.project.written(selection)))


PANELS = [SearchPanel]
COMMANDS = [
    Command("find", "Search", "Ctrl+F", Menu.VIEW, _find),
    Command("find-selection", "Search for the selection", "Ctrl+Shift+F", Menu.VIEW, _find_selection, has_selection),
]
