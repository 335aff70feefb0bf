"""Moving about in the text."""

from functools import partial

from PySide6.QtWidgets import QLineEdit

from annotator.errors import AnnotatorError
from annotator.gui.core.commands import Command, Menu, has_document
from annotator.gui.core.dialogs import Dialogs
from annotator.gui.core.messages import Messages
from annotator.gui.core.session import Session
from annotator.gui.core.workspace import Workspace, showing
from annotator.gui.reading.marks import order
from annotator.gui.reading.panel import TextPanel

_STRIDE = 4000  # characters that are searched for a mark at a time


def _step_to_mark(forward: bool, session: Session, workspace: Workspace, messages: Messages) -> None:
    pane, length = workspace.panel(TextPanel).pane, len(session.project.text(session.name))
    _, start, end = pane.span()
    here = (start, -end if start < end else -length - 1)
    for edge in range(start, length, _STRIDE) if forward else range(start - _STRIDE, -_STRIDE, -_STRIDE):
        marks = pane.marks.between(max(0, edge), edge + _STRIDE)
        if beyond := [mark for mark in marks if (order(mark) > here if forward else order(mark) < here)]:
            pane.select(*beyond[0 if forward else -1].mention[1:])
            return
    messages.say(f"There is no mark {'after' if forward else 'before'} this point.")


def _go_to_page(session: Session, workspace: Workspace, dialogs: Dialogs) -> None:
    document = session.project.document(session.name)
    pane, pages = workspace.panel(TextPanel).pane, document.pages
    form = dialogs.form("Go to a page", f"The pages run from {pages[0].number} to {pages[-1].number}.", "Go")
    field = form.add("Page", QLineEdit())

    def go() -> None:
        wanted = field.text().strip().casefold()
        starts = [page.start for page in pages if page.number.casefold() == wanted]
        if not starts:
            raise AnnotatorError(f"{document.name} has no page {field.text()}; type it as it stands in the margin.")
        # Of pages with the same number, asking again leads to the next.
        pane.scroll_to(next((start for start in starts if start > pane.span().start), starts[0]))

    if form.ask(go):
        workspace.show_panel(TextPanel)


def _has_pages(session: Session) -> bool:
    return bool((document := session.document) and document.pages)


COMMANDS = [
    Command("text", "Go to the text", "Ctrl+1", Menu.VIEW, showing(TextPanel)),
    Command("page", "Go to a page…", "Ctrl+G", Menu.VIEW, _go_to_page, _has_pages),
    Command(
        "next-mark",
        "Next mark",
        "N",
        Menu.VIEW,
        partial(_step_to_mark, True),
        has_document,
        within=(TextPanel,),
        repeats=True,
    ),
    Command(
        "previous-mark",
        "Previous mark",
        "P",
        Menu.VIEW,
        partial(_step_to_mark, False),
        has_document,
        within=(TextPanel,),
        repeats=True,
    ),
]
