"""Tagging words, and changing marks, in the text."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from annotator.gui.commands import Command, Menu
from annotator.gui.reading.pane import TextPane
from annotator.gui.reading.panel import TextPanel
from annotator.gui.reviewing.labels import pick_label
from annotator.gui.reviewing.panel import CardPanel
from annotator.text import Annotation, Decider, State

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window

OfWindow = Callable[["Window"], object]


def _pane(window: "Window") -> TextPane:
    return window.panel(TextPanel).pane


def has_selection(window: "Window") -> bool:
    return window.session.selection is not None


def _marks(window: "Window") -> list[Annotation]:
    """The mark in hand, if there is one."""
    return [mark] if window.session.selection and (mark := _pane(window).mark()) else []


def _decided(window: "Window") -> list[Annotation]:
    return [mark for mark in _marks(window) if mark.state == State.ACCEPTED and mark.by != Decider.SOURCE]


def _overlapped(window: "Window") -> Annotation | None:
    """The mark whose edges a selection would move: the one that it shares most with."""
    if not has_selection(window) or _marks(window):
        return None
    _, start, end = _pane(window).span()

    def shared(mark: Annotation) -> int:
        return min(end, mark.mention.end) - max(start, mark.mention.start)

    return max((mark for mark in _pane(window).marks.between(start, end) if shared(mark) > 0), key=shared, default=None)


def _tag(window: "Window") -> None:
    marks = _marks(window)
    _tag_as(window, marks[0].label if marks else window.session.label)


def _tag_as(window: "Window", label: str) -> None:
    names, marks = window.session.project.names, _marks(window)
    if marks and marks[0].label != label:
        names.relabel(marks, label)
    elif selection := window.session.selection:
        [tagged] = names.tag([selection], label)
        _pane(window).select(tagged.start, tagged.end)


def _move_edges(window: "Window") -> None:
    if mark := _overlapped(window):
        [moved] = window.session.project.names.move_edges(mark.label, {mark.mention: _pane(window).span()})
        _pane(window).select(moved.start, moved.end)


def _card_for(window: "Window") -> None:
    if selection := window.session.selection:
        window.show_panel(CardPanel).ask_about(window.session.project.ledger.written(selection))


def _reject(window: "Window") -> None:
    window.session.project.names.reject(_marks(window))


def _forget(window: "Window") -> None:
    window.session.project.names.forget(_decided(window))


def _can_ask(window: "Window") -> bool:
    return has_selection(window) and window.session.has_proposals


def _in_text(id: str, title: str, key: str, run: OfWindow, needs: OfWindow) -> Command:
    return Command(id, title, key, Menu.EDIT, run, lambda w: bool(w.shown(TextPanel) and needs(w)), within=(TextPanel,))


PANELS = [TextPanel]
COMMANDS = [
    _in_text("tag", "Tag the selection, or accept the mark", "A", _tag, has_selection),
    _in_text("tag-as", "Tag it with another label…", "L", lambda w: pick_label(w, _pane(w), _tag_as), has_selection),
    _in_text("untag", "Reject the mark", "R", _reject, _marks),
    _in_text("forget", "Make the mark undecided", "U", _forget, _decided),
    _in_text("move-edges", "Move the mark's edges to the selection", "M", _move_edges, _overlapped),
    _in_text("card-for", "Review all of this spelling", "C", _card_for, _can_ask),
]
