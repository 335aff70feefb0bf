"""What the window shows while no project is open."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from annotator.gui.controls.widgets import column, label, row

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window


class Doorstep(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        invitation = label("Drop a text, a TEI file, a folder or a project here.", "quiet")
        buttons = row(None, *map(window.button, ("open", "open-folder", "open-sample")), None)
        self.setLayout(column(None, row(None, invitation, None), buttons, None, spacing=16))
