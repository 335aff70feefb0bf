"""The size of the text, the theme, and where the keyboard is."""

from typing import TYPE_CHECKING

from annotator.gui.commands import Command, Menu
from annotator.gui.controls import theme
from annotator.gui.preferences import Preferences
from annotator.gui.reading.panel import TextPanel
from annotator.gui.reviewing.panel import CardPanel

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window

_SIZES = range(9, 41)


def _set_size(window: "Window", size: int) -> None:
    if size in _SIZES:
        window.preferences.text_size = size
        window.panel(TextPanel).pane.set_size(size)
        window.panel(CardPanel).lines.set_size(size)


def _zoom(window: "Window", step: int) -> None:
    _set_size(window, window.preferences.text_size + step)


def _switch_lines(window: "Window") -> None:
    window.preferences.flowing = not window.preferences.flowing
    window.panel(TextPanel).pane.set_flowing(window.preferences.flowing)


def _switch_theme(window: "Window") -> None:
    window.preferences.theme = "light" if theme.is_dark() else "dark"
    theme.apply(window.preferences.theme)


def _dismiss(window: "Window") -> None:
    if window.banner.isVisible():
        window.banner.dismiss()
    elif window.has_project:
        window.show_panel(CardPanel)


def _close_lists(window: "Window") -> None:
    window.workspace.drawer.hide()
    window.say("")
    window.show_panel(CardPanel)


def _answer(window: "Window") -> None:
    window.banner.answer()


COMMANDS = [
    Command("dismiss", "Close the notice, or go to the card", "Esc", Menu.VIEW, _dismiss, anytime=True),
    Command("answer", "Answer the notice…", "F8", Menu.VIEW, _answer, lambda w: bool(w.banner.choices), anytime=True),
    Command("close-lists", "Close the lists", "Ctrl+W", Menu.VIEW, _close_lists),
    Command(
        "cancel",
        "Cancel the work in progress",
        "Ctrl+.",
        Menu.VIEW,
        lambda w: w.tasks.cancel_shown(),
        lambda w: bool(w.tasks.shown),
        anytime=True,
    ),
    Command("larger", "Larger text", "Ctrl++", Menu.VIEW, lambda window: _zoom(window, 1), repeats=True),
    Command("smaller", "Smaller text", "Ctrl+-", Menu.VIEW, lambda window: _zoom(window, -1), repeats=True),
    Command("usual-size", "Text of the usual size", "Ctrl+0", Menu.VIEW, lambda w: _set_size(w, Preferences.text_size)),
    Command(
        "lines",
        "Keep the lines of the source",
        "Ctrl+Shift+W",
        Menu.VIEW,
        _switch_lines,
        checked=lambda window: not window.preferences.flowing,
    ),
    Command(
        "dark", "Dark theme", "Ctrl+Shift+T", Menu.VIEW, _switch_theme, checked=lambda _: theme.is_dark(), anytime=True
    ),
]
