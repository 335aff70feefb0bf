"""The sheet of shortcuts, for the window and for the manual."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from annotator.files import resource
from annotator.gui.commands import Command, Menu, as_shown
from annotator.gui.controls.dialogs import Form, show_table
from annotator.gui.controls.tables import Column
from annotator.gui.reviewing.panel import CardPanel

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window

_INTRODUCTION = """# Shortcuts

Every command is in a menu and has a key; F1 lists them in the window. On a Mac, read ⌘ for Ctrl. A key with
an entry under "Where" works while that part of the window has the keyboard, and Tab moves between the parts.

This page is made by `python -m annotator.gui.help > docs/shortcuts.md`.
"""


def sheet(commands: Iterable[Command]) -> str:
    """In Markdown."""
    rows: dict[str, list[str]] = {menu: [] for menu in Menu}
    for command in commands:
        rows[command.menu].append(f"| {command.title.removesuffix('…')} | `{command.key}` | {_where(command)} |\n")
    tables = (
        f"\n## {menu}\n\n| Command | Key | Where |\n|---|---|---|\n{''.join(rows[menu])}" for menu in rows if rows[menu]
    )
    return _INTRODUCTION + "".join(tables)


def _where(command: Command) -> str:
    return ", ".join(panel.title for panel in command.within)


def _show_shortcuts(window: "Window") -> None:
    columns: list[Column[Command]] = [
        Column("Menu", lambda command: command.menu, 100),
        Column("Command", lambda command: command.title.removesuffix("…")),
        Column("Key", lambda command: as_shown(command.key), 130),
        Column("Where", _where, 130),
    ]
    commands = sorted(window.commands.commands.values(), key=lambda command: list(Menu).index(Menu(command.menu)))
    show_table(window, "Shortcuts", "", columns, commands)


def _switch_guide(window: "Window") -> None:
    window.preferences.knows_keys = not window.preferences.knows_keys
    window.panel(CardPanel).invalidate()


def _about(window: "Window") -> None:
    from importlib.metadata import version

    text = (
        f"Chronicle Annotator {version('chronicle-annotator')}\n"
        "It works offline, and never writes to the files that you open.\n\n"
        f"{resource('NOTICE.txt').read_text(encoding='utf-8').strip()}"
    )
    Form(window, "About", text, confirm="").ask()


COMMANDS = [
    Command("shortcuts", "Shortcuts…", "F1", Menu.HELP, _show_shortcuts, anytime=True),
    Command(
        "guide", "First steps", "Shift+F1", Menu.HELP, _switch_guide, checked=lambda w: not w.preferences.knows_keys
    ),
    Command("about", "About…", "Ctrl+Shift+F1", Menu.HELP, _about, anytime=True),
]

if __name__ == "__main__":
    from annotator.gui.features import COMMAND_GROUPS

    print(sheet(command for group in COMMAND_GROUPS for command in group), end="")
