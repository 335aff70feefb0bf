"""Moving about in the text."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit

from annotator.errors import AnnotatorError
from annotator.gui.commands import Command, Menu, has_document
from annotator.gui.controls.dialogs import Form
from annotator.gui.reading.marks import order
from annotator.gui.reading.panel import TextPanel

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window

_STRIDE = 4000


def _step_to_mark(window: "Window", forward: bool) -> None:
    pane, length = window.panel(TextPanel).pane, len(window.session.project.text(window.session.name))
    _, start, end = pane.span()
    here = (start, -end if start < end else -length - 1)
    for edge in range(start, length, _STRIDE) if forward else range(start - _STRIDE, -_STRIDE, -_STRIDE):
        marks = pane.marks.between(max(0, edge), edge + _STRIDE)
        if beyond := [mark for mark in marks if (order(mark) > here if forward else order(mark) < here)]:
            pane.select(*beyond[0 if forward else -1].mention[1:])
            return
    window.say(f"There is no mark {'after' if forward else 'before'} this point.")


def _go_to_page(window: "Window") -> None:
    document = window.session.project.document(window.session.name)
    pane, pages = window.panel(TextPanel).pane, document.pages
    form = Form(window, "Go to a page", f"The pages run from {pages[0].number} to {pages[-1].number}.", "Go")
    field = form.add("Page", QLineEdit())

    def go() -> None:
        wanted = field.text().strip().casefold()
        starts = [page.start for page in pages if page.number.casefold() == wanted]
        if not starts:
            raise AnnotatorError(f"{document.name} has no page {field.text()}; type it as it stands in the margin.")
        # Of pages with the same number, asking again leads to the next.
        pane.scroll_to(next((start for start in starts if start > pane.span().start), starts[0]))

    if form.ask(go):
        window.show_panel(TextPanel)


def _has_pages(window: "Window") -> bool:
    return bool((document := window.session.document) and document.pages)


COMMANDS = [
    Command("text", "Go to the text", "Ctrl+1", Menu.VIEW, lambda window: window.show_panel(TextPanel)),
    Command("page", "Go to a page…", "Ctrl+G", Menu.VIEW, _go_to_page, _has_pages),
    Command(
        "next-mark",
        "Next mark",
        "N",
        Menu.VIEW,
        lambda w: _step_to_mark(w, True),
        has_document,
        within=(TextPanel,),
        repeats=True,
    ),
    Command(
        "previous-mark",
        "Previous mark",
        "P",
        Menu.VIEW,
        lambda w: _step_to_mark(w, False),
        has_document,
        within=(TextPanel,),
        repeats=True,
    ),
]
