"""The banner above the work, which shows one notice with a button for each of its choices."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from annotator.gui.controls.forms import pick
from annotator.gui.controls.widgets import label, literal, named, row

Choices = Mapping[str, Callable[[], object]]


class Banner(QFrame):
    def __init__(self, perform: Callable[[Callable[[], object]], None]) -> None:
        super().__init__()
        named(self, "Notice", "notice")
        self._perform = perform
        self.message = label(wrap=True)
        self.choices: Choices = {}
        self._buttons = row()
        self._layout = row(self.message, self._buttons, margin=8)
        self._layout.setStretch(0, 1)
        self.setLayout(self._layout)
        self.hide()

    def add_close_button(self, button: QWidget) -> None:
        self._layout.addWidget(button)

    def tell(self, text: str, choices: Choices) -> None:
        self.dismiss()
        self.message.setText(text)
        self.choices = {title: partial(self._choose, call) for title, call in choices.items()}
        for title, choose in self.choices.items():
            button = QPushButton(literal(title))
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.clicked.connect(lambda _=False, choose=choose: choose())
            self._buttons.addWidget(button)
        self.show()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def answer(self) -> None:
        pick(self, self.choices)

    def dismiss(self) -> None:
        self.hide()
        self.message.clear()
        self.choices = {}
        while (item := self._buttons.takeAt(0)) and (button := item.widget()):
            button.hide()
            button.deleteLater()

    def _choose(self, call: Callable[[], object]) -> None:
        self.dismiss()
        self._perform(call)
