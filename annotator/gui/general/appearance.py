"""The size of the text, the theme, and where the keyboard is."""

from functools import partial

from annotator.gui.controls import theme
from annotator.gui.core.commands import Command, Menu
from annotator.gui.core.messages import Messages
from annotator.gui.core.preferences import Preferences
from annotator.gui.core.switcher import ProjectSwitcher
from annotator.gui.core.tasks import Tasks
from annotator.gui.core.workspace import Workspace
from annotator.gui.reading.panel import TextPanel
from annotator.gui.reviewing.panel import CardPanel

_SIZES = range(9, 41)  # points


def _set_size(size: int, workspace: Workspace, preferences: Preferences) -> None:
    if size in _SIZES:
        preferences.text_size = size
        workspace.panel(TextPanel).pane.set_size(size)
        workspace.panel(CardPanel).lines.set_size(size)


def _zoom(step: int, workspace: Workspace, preferences: Preferences) -> None:
    _set_size(preferences.text_size + step, workspace, preferences)


def _keeps_lines(preferences: Preferences) -> bool:
    return not preferences.flowing


def _switch_lines(workspace: Workspace, preferences: Preferences) -> None:
    preferences.flowing = not preferences.flowing
    workspace.panel(TextPanel).pane.set_flowing(preferences.flowing)


def _switch_theme(preferences: Preferences) -> None:
    preferences.theme = "light" if theme.is_dark() else "dark"
    theme.apply(preferences.theme)


def _dismiss(messages: Messages, switcher: ProjectSwitcher) -> None:
    if messages.banner.isVisible():
        messages.banner.dismiss()
    elif switcher.has_project:
        switcher.workspace.show_panel(CardPanel)


def _close_lists(workspace: Workspace, messages: Messages) -> None:
    workspace.hide_drawer()
    messages.say("")
    workspace.show_panel(CardPanel)


def _answer(messages: Messages) -> None:
    messages.banner.answer()


def _can_answer(messages: Messages) -> bool:
    return bool(messages.banner.choices)


def _cancel(tasks: Tasks) -> None:
    tasks.cancel_shown()


def _can_cancel(tasks: Tasks) -> bool:
    return bool(tasks.shown)


COMMANDS = [
    Command("dismiss", "Close the notice, or go to the card", "Esc", Menu.VIEW, _dismiss, anytime=True),
    Command("answer", "Answer the notice…", "F8", Menu.VIEW, _answer, _can_answer, anytime=True),
    Command("close-lists", "Close the lists", "Ctrl+W", Menu.VIEW, _close_lists),
    Command("cancel", "Cancel the work in progress", "Ctrl+.", Menu.VIEW, _cancel, _can_cancel, anytime=True),
    Command("larger", "Larger text", "Ctrl++", Menu.VIEW, partial(_zoom, 1), repeats=True),
    Command("smaller", "Smaller text", "Ctrl+-", Menu.VIEW, partial(_zoom, -1), repeats=True),
    Command("usual-size", "Text of the usual size", "Ctrl+0", Menu.VIEW, partial(_set_size, Preferences.text_size)),
    Command("lines", "Keep the lines of the source", "Ctrl+Shift+W", Menu.VIEW, _switch_lines, checked=_keeps_lines),
    Command("dark", "Dark theme", "Ctrl+Shift+T", Menu.VIEW, _switch_theme, checked=theme.is_dark, anytime=True),
]
