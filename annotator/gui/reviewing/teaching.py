"""Other ways to teach than by cards: reference terms, similar words, dictionaries, and other projects' lessons."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from annotator.gui.commands import Command, Menu, has_document
from annotator.gui.controls.dialogs import Form, choose_file, choose_target, pick
from annotator.gui.controls.tables import Column, Table
from annotator.gui.controls.theme import text_font
from annotator.gui.controls.widgets import named
from annotator.gui.controls.wording import counted, label_title
from annotator.gui.reviewing.panel import CardPanel
from annotator.text import Change, one_line

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window
    from annotator.review import SimilarWord

_LESSONS = "Lessons (*.json);;All files (*)"


def _edit_terms(window: "Window") -> None:
    review = window.session.review
    explanation = (
        "Words that are used like these are proposed. They are the spellings that you accepted; add or delete "
        "any, one to a line. This decides nothing in the text."
    )
    form = Form(window, "Reference terms", explanation)
    field = form.add("", named(QPlainTextEdit(tabChangesFocus=True), "Reference terms"))
    field.setFont(text_font())
    field.setPlainText("\n".join(review.reference_terms))
    if form.ask():
        review.reference_terms = field.toPlainText().splitlines()


def _more_like(window: "Window") -> None:
    from annotator.review import similar_words

    session, card = window.session, window.panel(CardPanel).lines
    in_hand = card.current.mention if card.hasFocus() and card.current else session.selection
    form = Form(window, "More like this", "Find the words that stand in the same surroundings as this one.", "Find")
    field = form.add("Word", QLineEdit(one_line(session.project.ledger.written(in_hand)) if in_hand else ""))
    field.selectAll()
    if form.ask() and (word := field.text().strip()):
        snapshot, worker = session.review.snapshot(), window.learner.worker
        window.tasks.run(
            f"Looking for words like {word}",
            lambda _: worker.call(similar_words, snapshot, word),
            lambda found: _show_alike(window, word, found),
        )


def _show_alike(window: "Window", word: str, found: "list[SimilarWord]") -> None:
    if not found:
        window.notify(f"No word is used like “{word}”; a larger δ in the advanced settings lets more through.")
        return
    columns: list[Column[SimilarWord]] = [
        Column("Word", lambda each: one_line(each.written), quoted=True),
        Column("Mentions", lambda each: each.mentions, 100, right=True),
        Column("Angle", lambda each: f"{each.angle:.0f}°", 80, right=True, order=lambda each: each.angle),
    ]
    form = Form(
        window, "More like this", f"Used like “{word}”. The smaller the angle, the more alike.", "Show its card"
    )
    table = form.add("", Table("Similar words", columns))
    table.set_rows(found)
    table.enter()
    table.doubleClicked.connect(form.accept)
    form.resize(520, 520)
    form.ask(lambda: window.show_panel(CardPanel).ask_about((table.current or found[0]).written))


def _save_lessons(window: "Window") -> None:
    from annotator.review import save_lessons

    if path := choose_target(window, "Save what was learned", "lessons.json"):
        count = save_lessons(window.session.project.ledger, path)
        window.say(f"{path.name} holds {counted(count, 'decision')}, each with a short passage of your texts.")


def _load_lessons(window: "Window") -> None:
    from annotator.review import load_lessons

    if path := choose_file(window, "Load what another project learned", _LESSONS):
        count = load_lessons(window.session.project.ledger, path)
        window.say(f"The proposals now draw on {counted(count, 'decision')} from {path.name}.")


def _add_dictionary(window: "Window") -> None:
    from annotator.project.dictionaries import adding_dictionary

    ledger, label = window.session.project.ledger, window.session.label
    warnings: list[str] = []

    def add(change: Change) -> None:
        ledger.commit(change)
        [dictionary] = change.records.values()
        window.say(f"Added {counted(len(dictionary['entries']), 'entry', 'entries')}; their hits are only proposed.")
        if warnings:
            window.notify("\n".join(warnings))

    if path := choose_file(window, f"Add a word list or a gazetteer: {label_title(label)}"):
        window.tasks.run(f"Reading {path.name}", lambda _: adding_dictionary(path, label, warnings.append), add)


def _dictionaries(window: "Window") -> list[str]:
    return list(window.session.project.ledger.records("dictionary"))


def _remove_dictionary(window: "Window") -> None:
    from annotator.project.dictionaries import removing_dictionary

    commit = window.session.project.ledger.commit
    pick(window, {name: partial(commit, removing_dictionary(name)) for name in _dictionaries(window)})


COMMANDS = [
    Command("dictionary", "Add a word list or gazetteer…", "F4", Menu.LEARNING, _add_dictionary),
    Command(
        "remove-dictionary",
        "Remove a word list or gazetteer…",
        "Shift+F4",
        Menu.LEARNING,
        _remove_dictionary,
        lambda window: bool(_dictionaries(window)),
    ),
    Command("more-like", "More like this…", "F3", Menu.LEARNING, _more_like, lambda w: w.session.has_proposals),
    Command("terms", "Reference terms…", "Ctrl+T", Menu.LEARNING, _edit_terms, has_document),
    Command("save-lessons", "Save what was learned…", "Ctrl+J", Menu.LEARNING, _save_lessons),
    Command("load-lessons", "Load what another project learned…", "Ctrl+Shift+J", Menu.LEARNING, _load_lessons),
]
