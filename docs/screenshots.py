"""Makes the pictures of the manual from the sample: python -m docs.screenshots [FOLDER]"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import ImageQt
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QWidget

from annotator.files import sample
from annotator.gui.lists.search import SearchPanel
from annotator.gui.reading.panel import TextPanel
from annotator.gui.reviewing.panel import CardPanel
from annotator.gui.shell.window import Window
from benchmarks.walk import breathe, open_and_wait, press, wait


def is_waiting(window: Window) -> bool:
    return any(timer.isActive() and timer.isSingleShot() for timer in window.findChildren(QTimer))


def take(window: Window, folder: Path) -> None:
    def save(widget: QWidget, name: str) -> None:
        wait(lambda: not (window.learner.busy or window.tasks.running or is_waiting(window)))
        breathe()
        # A palette makes the file a third of the size.
        ImageQt.fromqpixmap(widget.grab()).convert("RGB").quantize(128).save(folder / f"{name}.png", optimize=True)

    open_and_wait(window, sample("franconia.txt"))
    card, text = window.panel(CardPanel), window.panel(TextPanel)
    wait(lambda: card.card_state)
    save(card, "card")

    window.preferences.knows_keys = True
    for _ in range(4):
        press(window, "A")
    window.say("")
    save(window, "window")

    start = window.session.project.text(window.session.name).index("Fichtelberg")
    press(window, "Ctrl+1")
    text.pane.scroll_to(start - 200)
    text.pane.select(start, start + len("Fichtelberg"))
    save(text, "tagging")

    press(window, "Ctrl+Shift+T")
    search = window.show_panel(SearchPanel)
    search.field.setText("Würzb*")
    wait(lambda: search.table.rows)
    press(window, "Down")
    save(window, "search")


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "images"
    folder.mkdir(exist_ok=True)
    with TemporaryDirectory() as home:
        os.environ |= {"ANNOTATOR_HOME": home, "QT_QPA_PLATFORM": "offscreen"}
        QApplication([])
        window = Window()
        window.showNormal()
        window.resize(1366, 740)
        window.activateWindow()
        take(window, folder)
        window.close()


if __name__ == "__main__":
    main()
