"""The first steps, shown under the card until the user knows them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout

from annotator.gui.controls.widgets import column, label, named, row
from annotator.gui.core.commands import Commands, as_shown

_STEPS = {
    ("accept", "reject", "skip"): "Accept, reject or skip. Each answer teaches.",
    ("tick",): "Untick a line that differs; ↑ and ↓ lead to it.",
    ("reject-every",): "Reject the unticked lines too.",
    ("grow-left", "grow-right"): "Take in a word that belongs to the name.",
    ("undo",): "Undo. There is nothing to save.",
    ("dismiss",): "Back to the card, after tagging in the text.",
}
_ARROWS = {"Left": "←", "Right": "→"}


class FirstSteps(QFrame):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        named(self, "First steps", "guide")
        steps = QGridLayout()
        steps.setHorizontalSpacing(12)
        steps.setVerticalSpacing(2)
        for number, (ids, text) in enumerate(_STEPS.items()):
            keys = (commands.declared[id].key for id in ids)
            shown = label("  ".join(_ARROWS.get(key) or as_shown(key) for key in keys), "key")
            steps.addWidget(shown, number, 0, Qt.AlignmentFlag.AlignRight)
            steps.addWidget(label(text), number, 1)
        steps.setColumnStretch(1, 1)
        links = commands.link("shortcuts", "All keys (F1)"), commands.link("guide", "Got it")
        self.setLayout(column(row(label("First steps", "heading"), None, *links), steps, margin=10, spacing=4))
