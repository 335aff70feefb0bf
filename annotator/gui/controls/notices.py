"""How the window speaks without interrupting: a banner above the work, and progress in the status bar."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton, QWidget

from annotator.gui.controls.dialogs import pick
from annotator.gui.controls.widgets import label, literal, named, row
from annotator.gui.tasks import Tasks

Choices = Mapping[str, Callable[[], object]]


class Banner(QFrame):
    def __init__(self, perform: Callable[[Callable[[], object]], None], dismiss: QWidget) -> None:
        super().__init__()
        named(self, "Notice", "notice")
        self._perform = perform
        self.message = label(wrap=True)
        self.choices: Choices = {}
        self._buttons = row()
        layout = row(self.message, self._buttons, dismiss, margin=8)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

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


class TaskBar(QWidget):
    """Shows the latest task that has a title."""

    def __init__(self, tasks: Tasks, cancel: QWidget) -> None:
        super().__init__()
        self._tasks = tasks
        self._title = label(style="quiet")
        self._bar = named(QProgressBar(textVisible=False), "Progress")
        self._bar.setFixedSize(160, 10)
        self.setLayout(row(self._title, self._bar, cancel))
        self._ticking = QTimer(self, interval=100)
        self._ticking.timeout.connect(self._show_progress)
        tasks.changed.connect(self._ticking.start)
        self.hide()

    def _show_progress(self) -> None:
        shown = self._tasks.shown
        self.setVisible(bool(shown))
        if not shown:
            self._ticking.stop()
            return
        task = shown[-1]
        self._title.setText(f"{task.title}: {task.done:,} of {task.total:,}" if task.total else f"{task.title}…")
        self._bar.setRange(0, 1000 if task.total else 0)
        self._bar.setValue(1000 * task.done // max(task.total, 1))
