"""The advanced settings of the label in review, and the search for better ones."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialogButtonBox, QDoubleSpinBox, QSpinBox

from annotator.gui.controls.wording import counted, label_title
from annotator.gui.core.commands import Command, Menu, has_document
from annotator.gui.core.dialogs import Dialogs
from annotator.gui.core.messages import Messages
from annotator.gui.core.session import Session
from annotator.gui.core.tasks import Tasks

if TYPE_CHECKING:
    from annotator.review import Review, SearchResult


def _edit(session: Session, dialogs: Dialogs) -> None:
    from annotator.classifiers import classifier_titles
    from annotator.features import CONTEXTERS, SIDES, Contexter, modules
    from annotator.review import ReviewSettings

    review = session.review
    now, weights = review.settings, review.weights
    form = dialogs.form(f"Advanced settings: {label_title(review.label)}", "The usual settings suit most texts.")
    clues = form.add_ticks("Clues", {name: module.title for name, module in modules().items()}, now.modules)
    titles = {
        name: f"{title} (weight {weights[name]:.2f})" if name in weights else title
        for name, title in classifier_titles().items()
    }
    classifiers = form.add_ticks("Who judges", titles, now.classifiers)
    unit = form.add_choice("A word's context is", CONTEXTERS, now.contexter.unit)
    size = form.add("How many", QSpinBox(minimum=1, maximum=99, value=now.contexter.size))
    side = form.add_choice("On which side", SIDES, now.contexter.side)
    delta = form.add("Alike within an angle δ of", QDoubleSpinBox(maximum=90, decimals=1, value=now.delta or 0))
    delta.setSuffix("°")
    delta.setSpecialValueText("automatic")
    stop = form.add("Suggest stopping under", QSpinBox(maximum=9999, value=now.stop_below, suffix=" mentions a round"))

    def apply() -> None:
        contexter = Contexter(unit.currentData(), side.currentData(), size.value())
        review.settings = ReviewSettings(clues(), contexter, classifiers(), delta.value() or None, stop.value())

    def reset() -> None:
        review.settings = ReviewSettings()
        form.reject()

    usual = form.buttons.addButton("Back to the usual", QDialogButtonBox.ButtonRole.ResetRole)
    usual.setAutoDefault(False)
    usual.clicked.connect(reset)
    form.ask(apply)


def _search(session: Session, tasks: Tasks, messages: Messages) -> None:
    from annotator.review import search_modules

    review = session.review
    offer = partial(_offer, messages, review)
    tasks.run_apart("Trying combinations of clues", search_modules, review.snapshot(), done=offer)


def _offer(messages: Messages, review: "Review", found: "SearchResult") -> None:
    def use() -> None:
        review.settings = replace(review.settings, modules=found.settings.modules)

    if not found.is_better:
        messages.notify("No combination of clues did better than the present one, on decisions that it had not seen.")
        return
    gain, clues = 1 - found.error_after / found.error_before, counted(len(found.settings.modules), "clue")
    text = f"A combination of {clues} erred {gain:.0%} less, on decisions that it had not seen."
    messages.notify(text, {"Use it": use})


COMMANDS = [
    Command("settings", "Advanced settings…", "Ctrl+,", Menu.LEARNING, _edit),
    Command("search-modules", "Search for the best clues", "F9", Menu.LEARNING, _search, has_document),
]
