"""Telling the user something without interrupting them."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QStatusBar

from annotator.errors import AnnotatorError
from annotator.gui.controls.banner import Banner, Choices
from annotator.gui.controls.widgets import tooltip
from annotator.gui.core.reports import write_report


class Messages(QObject):
    """Passing messages go to the status bar, and notices to the banner above the work."""

    changed = Signal()  # a notice was shown, or something that the user asked for was performed

    def __init__(self, status_bar: QStatusBar) -> None:
        super().__init__(status_bar)
        self._status_bar = status_bar
        self.banner = Banner(self.perform)

    def say(self, text: str) -> None:
        """Show a line in the status bar until the next one."""
        self._status_bar.showMessage(text)
        self._status_bar.setToolTip(text and tooltip(text))  # the bar has room for one line

    def notify(self, text: str, choices: Choices | None = None) -> None:
        """Show a notice, with a button for each choice, until it is answered or closed."""
        self.banner.tell(text, choices or {})
        self.changed.emit()

    def perform(self, call: Callable[[], object]) -> None:
        """Do what the user asked for, and tell them if it fails."""
        try:
            call()
        except Exception as error:
            self.fail(error)
        self.changed.emit()

    def fail(self, error: BaseException) -> None:
        """Show an `AnnotatorError` as a notice. For any other error, write a report and say where it is."""
        if isinstance(error, AnnotatorError):
            self.notify(str(error))
            return
        apology = "Something went wrong in the program. Your decisions are safe."
        try:
            report = write_report(error)
        except AnnotatorError as refusal:
            self.notify(f"{apology} {refusal}")
        else:
            text = f"{apology} A report that you can send to its makers is in {report}."
            # A new notice repaints the window, and the fault may lie in painting.
            if text != self.banner.message.text():
                self.notify(text, {"Show the report": lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(report))})
