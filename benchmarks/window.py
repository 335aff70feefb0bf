"""How quick the window is, and whether it does what the API does: python -m benchmarks.window CORPORA_FOLDER

It needs a display; on a server, start it with xvfb-run. Memory is read from /proc, so on Linux only.
"""

import argparse
import os
import random
import resource
import statistics
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QApplication

from annotator import Project
from annotator.gui.lists.history import HistoryPanel
from annotator.gui.lists.names import NamesPanel
from annotator.gui.lists.search import SearchPanel
from annotator.gui.map.panel import MapView
from annotator.gui.register.view import RegisterView
from annotator.gui.reviewing.panel import CardPanel
from annotator.gui.shell.application import prepare_interpreter
from annotator.gui.shell.window import Window
from benchmarks.common import seconds
from benchmarks.texts import SIZES, write_texts
from benchmarks.walk import Walk, breathe, contents, open_and_wait, press, wait

# Each ends its process when the text has first been painted.
_BARE = """
import os, sys
from PySide6.QtWidgets import QApplication, QPlainTextEdit
class Text(QPlainTextEdit):
    def paintEvent(self, event):
        super().paintEvent(event)
        os._exit(0)
application = QApplication([])
text = Text()
text.setPlainText(open(sys.argv[1], encoding="utf-8").read())
text.resize(1366, 700)
text.show()
application.exec()
"""
_OURS = """
import os, sys
from PySide6.QtWidgets import QPlainTextEdit
from annotator.cli import main
paint, awaited = QPlainTextEdit.paintEvent, ["TextPane", *sys.argv[2:]]
def paint_and_end(text, event):
    paint(text, event)
    if type(text).__name__ in awaited and not text.document().isEmpty():
        os._exit(0)
QPlainTextEdit.paintEvent = paint_and_end
main(sys.argv[1:2])
"""


def megabytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20


def children_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def launch(path: Path, clock: Callable[[], float] = time.perf_counter, repeats: int = 3) -> str:
    """Time a launch until the first passage and until the whole text is painted, beside a bare Qt window."""

    def run(home: str, script: str, *arguments: Path | str) -> float:
        # With bytecode, as after an installation.
        variables = {"ANNOTATOR_HOME": home, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{path}-bytecode"}
        command = [sys.executable, "-c", script, *arguments]
        return seconds(lambda: subprocess.run(command, env=os.environ | variables, check=True), clock)

    times = []
    for _ in range(repeats + 1):
        with TemporaryDirectory() as home, TemporaryDirectory() as other:
            bare = run(home, _BARE, path if path.is_file() else path / "letter-0.txt")
            new = run(other, _OURS, path, "Glimpse"), run(home, _OURS, path)
            times.append((bare, *new, run(home, _OURS, path, "Glimpse"), run(home, _OURS, path)))
    bare, *ours = map(statistics.median, zip(*times[1:], strict=True))
    told = zip(("new: passage", "new: whole", "known: passage", "known: whole"), ours, strict=True)
    return f"bare {bare:.2f} s, " + ", ".join(f"{name} {took:.2f} s ({took / bare:.1f}x)" for name, took in told)


def open_whole(window: Window, path: Path) -> None:
    """Open a file or folder, and wait until all its texts are added."""
    open_and_wait(window, path)
    if path.is_dir():
        count = len(list(path.iterdir()))
        wait(lambda: len(window.session.project.documents) == count)


def keys(window: Window, path: Path, count: int = 150) -> str:
    """Time answers to cards. A key is due every 150 to 350 ms and is timed from then, so a busy window counts."""
    open_whole(window, path)
    card, rng, delays, learning = window.panel(CardPanel), random.Random(0), [], 0
    wait(lambda: card.card_state)
    while card.card_state and len(delays) < count:
        due = time.perf_counter() + rng.uniform(0.15, 0.35)
        wait(lambda due=due: time.perf_counter() >= due)
        learning += window.learner.busy
        press(window, "A" if card.card_state.card.confidence > 0.7 else "Shift+R")
        breathe()
        delays.append(1000 * (time.perf_counter() - due))
    cuts = statistics.quantiles(delays, n=100, method="inclusive")
    return (
        f"median {cuts[49]:.0f} ms, 99% {cuts[98]:.0f} ms, worst {max(delays):.0f} ms "
        f"({len(delays)} keys, {learning} during learning)"
    )


def features(window: Window, path: Path) -> str:
    def listed(kind: type, text: str = "") -> None:
        panel = window.show_panel(kind)
        if text:
            panel.field.setText(text)
        wait(lambda: panel.table.rows)

    def export() -> None:
        with TemporaryDirectory() as folder:
            exports = window.session.project.exports
            task = window.tasks.run("Exporting", lambda progress: exports.to_folder("tei", folder, progress=progress))
            wait(lambda: task not in window.tasks.running)

    steps = {
        "open": lambda: open_whole(window, path),
        "first card": lambda: wait(lambda: window.panel(CardPanel).card_state),
        "50 cards and a cycle": lambda: (
            [press(window, "A") for _ in range(50)],
            wait(lambda: not window.learner.busy),
        ),
        "names": lambda: listed(NamesPanel),
        "search": lambda: listed(SearchPanel, "vnd"),
        "history": lambda: listed(HistoryPanel),
        "zoom": lambda: press(window, "Ctrl++"),
        "register": lambda: listed(RegisterView),
        "map": lambda: listed(MapView),
        "undo": lambda: press(window, "Ctrl+Z"),
        "export": export,
        "reopen": lambda: open_and_wait(window, path),
    }
    before = megabytes()
    times = ", ".join(f"{name} {seconds(step):.2f} s" for name, step in steps.items())
    return f"{times}; {before} to {megabytes()} MB"


def walk(window: Window, paths: list[Path], actions: int = 5000) -> str:
    def create(name: str) -> Project:
        project = Project.create(Path(os.environ["ANNOTATOR_HOME"], name))
        for path in paths:
            project.add_file(path)
        return project

    window.show_project(create("walked.annot"), "Walk")
    walked, memory = Walk(window, seed=0), []
    for done in range(1, actions + 1):
        walked.step()
        if done % (actions // 5) == 0:
            memory.append(megabytes())
    with create("replayed.annot") as project:
        walked.replay(project)
        same = contents(project) == contents(window.session.project)
        steps = len(project.ledger.steps)
    return f"{actions} actions, {steps} steps, {'same' if same else 'DIFFERENT'} project, MB {memory}"


class StrictWindow(Window):
    def fail(self, error: BaseException) -> None:
        traceback.print_exception(error)
        os._exit(1)


def in_new_window(measure: Callable[..., str], subject: object) -> str:
    with TemporaryDirectory() as home:
        os.environ["ANNOTATOR_HOME"] = home
        window = StrictWindow()
        window.show()
        window.activateWindow()
        wait(window.isActiveWindow)
        try:
            return measure(window, subject)
        finally:
            window.close()
            window.deleteLater()
            breathe()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--parts", default="launch,keys,features,walk")
    parser.add_argument("--only", default="", help="the beginning of a size, such as 760,000")
    arguments = parser.parse_args()
    prepare_interpreter()
    QApplication([])
    parts = {"launch": launch, "keys": lambda path: in_new_window(keys, path)}
    parts["launch-cpu"] = lambda path: launch(path, children_time)  # for a machine that is busy with other work
    parts["features"] = lambda path: in_new_window(features, path)
    with TemporaryDirectory() as folder:
        texts = write_texts(arguments.corpora, Path(folder))
        for part in arguments.parts.split(","):
            if part == "walk":
                print("walk:", in_new_window(walk, [texts[f"{size:,} words"] for size in SIZES[:2]]))
            for name, path in texts.items():
                if part in parts and name.startswith(arguments.only):
                    print(f"{part}, {name}: {parts[part](path)}", flush=True)


if __name__ == "__main__":
    main()
