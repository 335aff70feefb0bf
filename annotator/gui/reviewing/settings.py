"""The advanced settings of the label in review."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialogButtonBox, QDoubleSpinBox, QSpinBox

from annotator.gui.commands import Command, Menu
from annotator.gui.dialogs import Form
from annotator.gui.wording import label_title

if TYPE_CHECKING:
    from annotator.gui.window import Window


def _edit(window: "Window") -> None:
    from annotator.classifiers import CLASSIFIERS
    from annotator.features import CONTEXTERS, SIDES, Contexter, modules
    from annotator.review import ReviewSettings

    review = window.session.review
    now, says = review.settings, review.weights
    form = Form(window, f"Advanced settings: {label_title(review.label)}", "The usual settings suit most texts.")
    clues = form.add_ticks("Clues", {name: module.title for name, module in modules().items()}, now.modules)
    titles = {
        name: f"{title} (weight {says[name]:.2f})" if name in says else title for name, title in CLASSIFIERS.items()
    }
    judges = form.add_ticks("Who judges", titles, now.classifiers)
    unit = form.add_choice("A word's context is", CONTEXTERS, now.contexter.unit)
    size = form.add("How many", QSpinBox(minimum=1, maximum=99, value=now.contexter.size))
    side = form.add_choice("On which side", SIDES, now.contexter.side)
    delta = form.add("Alike within an angle δ of", QDoubleSpinBox(maximum=90, decimals=1, value=now.delta or 0))
    delta.setSuffix("°")
    delta.setSpecialValueText("automatic")
    stop = form.add("Suggest stopping under", QSpinBox(maximum=9999, value=now.stop_below, suffix=" mentions a round"))

    def apply() -> None:
        contexter = Contexter(unit.currentData(), side.currentData(), size.value())
        review.settings = ReviewSettings(clues(), contexter, judges(), delta.value() or None, stop.value())

    def reset() -> None:
        review.settings = ReviewSettings()
        form.reject()

    form.buttons.addButton("Back to the usual", QDialogButtonBox.ButtonRole.ResetRole).clicked.connect(reset)
    form.ask(apply)


COMMANDS = [Command("settings", "Advanced settings…", "Ctrl+,", Menu.LEARNING, _edit)]
