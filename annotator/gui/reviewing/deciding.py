"""What can be done with a card."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from annotator.gui.commands import Command, Menu
from annotator.gui.reviewing.labels import pick_label
from annotator.gui.reviewing.panel import CardPanel

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window
    from annotator.review import CardLine

Lines = Callable[["Window"], list["CardLine"]]


def _all(window: "Window") -> list["CardLine"]:
    return window.panel(CardPanel).lines.lines


def _ticked(window: "Window") -> list["CardLine"]:
    return [line for line in _all(window) if line.ticked]


def _in_focus(window: "Window") -> list["CardLine"]:
    return [line] if (line := window.panel(CardPanel).lines.current) else []


def _accept(which: Lines, window: "Window", label: str = "") -> None:
    if state := window.panel(CardPanel).card_state:
        state.accept(which(window), label or state.label)
        _carry_on(window)


def _reject(which: Lines, window: "Window") -> None:
    if state := window.panel(CardPanel).card_state:
        state.reject(which(window))
        _carry_on(window)


def _accept_as(window: "Window", label: str) -> None:
    _accept(_ticked, window, label)


def _carry_on(window: "Window") -> None:
    window.say(window.session.project.ledger.steps[-1].description)
    window.show_panel(CardPanel).carry_on()


def _skip(window: "Window") -> None:
    panel = window.show_panel(CardPanel)
    if panel.card_state:
        window.session.review.skip(panel.card_state.card)
    panel.draw()


def _unskip(window: "Window") -> None:
    window.session.review.unskip()
    window.show_panel(CardPanel).draw()


def _toggle(which: Lines, window: "Window") -> None:
    lines = which(window)
    window.panel(CardPanel).lines.set_ticked(lines, not all(line.ticked for line in lines))


def _move_edge(end: bool, step: int, window: "Window") -> None:
    panel = window.panel(CardPanel)
    if panel.card_state and panel.lines.current:
        panel.card_state.move_edge(panel.lines.current, end, step)
        panel.lines.show_edits()


def _on_card(id: str, title: str, key: str, run: Callable[["Window"], object], needs: Lines = _in_focus) -> Command:
    return Command(
        id, title, key, Menu.REVIEW, run, lambda w: bool(w.shown(CardPanel) and needs(w)), within=(CardPanel,)
    )


PANELS = [CardPanel]
COMMANDS = [
    _on_card("accept", "Accept the ticked lines", "A", partial(_accept, _ticked), _ticked),
    _on_card("accept-every", "Accept every line, ticked or not", "Shift+A", partial(_accept, _all)),
    _on_card("accept-line", "Accept only this line", "O", partial(_accept, _in_focus)),
    _on_card(
        "accept-as", "Accept with another label…", "L", lambda w: pick_label(w, w.panel(CardPanel), _accept_as), _ticked
    ),
    _on_card("reject", "Reject the ticked lines", "R", partial(_reject, _ticked), _ticked),
    _on_card("reject-every", "Reject every line, ticked or not", "Shift+R", partial(_reject, _all)),
    _on_card("reject-line", "Reject only this line", "X", partial(_reject, _in_focus)),
    _on_card("skip", "Skip this card", "S", _skip),
    Command(
        "unskip",
        "Bring back the skipped cards",
        "Shift+S",
        Menu.REVIEW,
        _unskip,
        lambda w: w.session.has_proposals,
        within=(CardPanel,),
    ),
    _on_card("tick", "Tick or untick this line", "Space", partial(_toggle, _in_focus)),
    _on_card("tick-all", "Tick or untick all lines", "Shift+Space", partial(_toggle, _all)),
    _on_card("grow-left", "Take in the word before", "Left", partial(_move_edge, False, -1)),
    _on_card("grow-right", "Take in the word after", "Right", partial(_move_edge, True, 1)),
    _on_card("shrink-left", "Leave out the first word", "Shift+Right", partial(_move_edge, False, 1)),
    _on_card("shrink-right", "Leave out the last word", "Shift+Left", partial(_move_edge, True, -1)),
]
