"""Choosing a label, and making one's own."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit, QWidget

from annotator.gui.commands import Command, Menu
from annotator.gui.controls.dialogs import Form, pick
from annotator.gui.controls.wording import label_title

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window

WithLabel = Callable[["Window", str], object]


def known_labels(window: "Window") -> list[str]:
    return list(dict.fromkeys([*window.session.project.ledger.labels(), window.session.label]))


def pick_label(window: "Window", over: QWidget, apply: WithLabel) -> None:
    options = {label_title(label): partial(apply, window, label) for label in known_labels(window)}
    pick(over, options | {"A label of your own…": partial(_invent, window, apply)})


def _invent(window: "Window", apply: WithLabel) -> None:
    form = Form(window, "A label of your own", "For example ship, ware or disease. Tag a few, and more are proposed.")
    field = form.add("Label", QLineEdit())
    if form.ask(lambda: window.session.project.review(field.text().strip())):
        apply(window, field.text().strip())


def _switch(window: "Window") -> None:
    pick_label(window, window, lambda window, label: window.session.show_label(label))


COMMANDS = [Command("label", "Review another label…", "Ctrl+L", Menu.REVIEW, _switch)]
