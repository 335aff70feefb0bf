"""The progress of background work, in the status bar."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from annotator.gui.controls.widgets import label, named, row
from annotator.gui.core.tasks import Tasks

_REDRAW_MS = 100  # a task that ends sooner is never shown
_STEPS = 1000  # of the bar, since a task's total may not fit into Qt's integers


class TaskBar(QWidget):
    """Shows the latest task that has a title."""

    def __init__(self, tasks: Tasks, cancel: QWidget) -> None:
        super().__init__()
        self._tasks = tasks
        self._title = label(style="quiet")
        self._bar = named(QProgressBar(textVisible=False), "Progress")
        self._bar.setFixedSize(160, 10)
        self.setLayout(row(self._title, self._bar, cancel))
        self._ticking = QTimer(self, interval=_REDRAW_MS)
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
        self._bar.setRange(0, _STEPS if task.total else 0)
        self._bar.setValue(_STEPS * task.done // max(task.total, 1))
