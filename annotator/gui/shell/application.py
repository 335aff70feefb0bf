"""Starting Qt and the window."""

import gc
import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from annotator.files import sample
from annotator.gui.preferences import Preferences
from annotator.gui.shell import display
from annotator.gui.shell.window import Window


def launch(path: Path | None) -> int:
    prepare_interpreter()
    # Every decision is on disk already, so Ctrl+C in the terminal may simply end the program.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application = _start_qt()
    window = first_window(path)
    sys.excepthook = lambda _kind, error, _traceback: window.fail(error)
    gc.freeze()
    gc.enable()
    return application.exec()


def first_window(path: Path | None) -> Window:
    return Window(path or Preferences.load().last_project() or sample("franconia.txt"))


def prepare_interpreter() -> None:
    # Each call into Qt lets go of the interpreter, and a busy thread would keep it for 5 ms every time.
    sys.setswitchinterval(0.0002)


def _start_qt() -> QApplication:
    qInstallMessageHandler(_leave_before_qt_aborts)
    application = QApplication(["annotator"])
    qInstallMessageHandler(None)
    return application


def _leave_before_qt_aborts(kind: QtMsgType, _context: object, _message: str) -> None:
    if kind == QtMsgType.QtFatalMsg:
        plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
        print(display.diagnosis(plugins), file=sys.stderr, flush=True)
        os._exit(1)
