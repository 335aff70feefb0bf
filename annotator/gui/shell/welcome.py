"""What the window shows while no project is open."""

from PySide6.QtWidgets import QWidget

from annotator.gui.controls.widgets import column, label, row
from annotator.gui.core.commands import Commands


class WelcomeWidget(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        invitation = label("Drop a text, a TEI file, a folder or a project here.", "quiet")
        buttons = row(None, *map(commands.button, ("open", "open-folder", "open-sample")), None)
        self.setLayout(column(None, row(None, invitation, None), buttons, None, spacing=16))
