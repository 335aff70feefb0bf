"""A command is declared once, as data. Menus, keys, buttons and the sheet of shortcuts are made from it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence

if TYPE_CHECKING:
    from annotator.gui.panels import Panel
    from annotator.gui.shell.window import Window

Condition = Callable[["Window"], bool]


class Menu(StrEnum):
    FILE = "File"
    EDIT = "Edit"
    DOCUMENT = "Document"
    REVIEW = "Review"
    LEARNING = "Learning"
    REGISTER = "Register"
    DATES = "Dates"
    VIEW = "View"
    HELP = "Help"


def has_document(window: "Window") -> bool:
    return window.session.document is not None


@dataclass(frozen=True)
class Command:
    """With `within`, the key works only while one of those panels has the focus.

    Unless it works `anytime`, a command is off while no project is open, and `enabled` is not asked.
    """

    id: str
    title: str
    key: str
    menu: str
    run: Callable[["Window"], object]
    enabled: Condition = lambda _: True
    checked: Condition | None = None
    within: tuple[type["Panel"], ...] = ()
    anytime: bool = False
    repeats: bool = False  # while its key is held down, which a decision must never do


class Actions:
    """The Qt actions of a window's commands."""

    def __init__(self, window: "Window", groups: Iterable[Iterable[Command]]) -> None:
        self._window = window
        self._actions: dict[str, QAction] = {}
        self.commands: dict[str, Command] = {}
        self.menus = {menu.value: window.menuBar().addMenu(menu.value) for menu in Menu}
        for group in groups:
            for menu in self.menus.values():
                if menu.actions() and not menu.actions()[-1].isSeparator():
                    menu.addSeparator()
            for command in group:
                self._add(command)
        for title, menu in self.menus.items():
            menu.menuAction().setVisible(not menu.isEmpty())
            menu.setTitle(_MNEMONICS.get(title, f"&{title}"))
            menu.aboutToShow.connect(self.update)

    def __getitem__(self, command: str) -> QAction:
        return self._actions[command]

    def attach(self, panel: "Panel") -> None:
        panel.addActions([self[command.id] for command in self.commands.values() if isinstance(panel, command.within)])

    def update(self) -> None:
        for command in self.commands.values():
            available = command.anytime or self._window.has_project
            self[command.id].setEnabled(available and command.enabled(self._window))
            if command.checked:
                self[command.id].setChecked(available and command.checked(self._window))

    def _add(self, command: Command) -> None:
        action = QAction(command.title, self._window)
        action.setShortcut(QKeySequence(command.key))
        action.setAutoRepeat(command.repeats)
        action.setCheckable(command.checked is not None)
        if command.within:
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        action.triggered.connect(lambda: self._window.perform(lambda: command.run(self._window)))
        self.menus[command.menu].addAction(action)
        self._actions[command.id] = action
        self.commands[command.id] = command


_MNEMONICS: dict[str, str] = {Menu.REGISTER: "Re&gister", Menu.DATES: "D&ates"}


def as_shown(key: str) -> str:
    """As this system writes it: Ctrl is ⌘ on a Mac."""
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)
