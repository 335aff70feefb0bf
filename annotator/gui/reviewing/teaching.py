"""Other ways to teach than by cards: reference terms, similar words, dictionaries, and other projects' lessons."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from annotator.gui.controls.tables import Column, TableView
from annotator.gui.controls.theme import text_font
from annotator.gui.controls.widgets import named
from annotator.gui.controls.wording import counted, label_title
from annotator.gui.core.commands import Command, Menu, has_document, has_proposals
from annotator.gui.core.dialogs import Dialogs
from annotator.gui.core.learner import Learner
from annotator.gui.core.messages import Messages
from annotator.gui.core.session import Session
from annotator.gui.core.tasks import Tasks
from annotator.gui.core.workspace import Workspace
from annotator.gui.reviewing.panel import CardPanel
from annotator.project import DictionaryFile
from annotator.text import one_line

if TYPE_CHECKING:
    from annotator.review import SimilarWord

_LESSONS = "Lessons (*.json);;All files (*)"


def _edit_terms(session: Session, dialogs: Dialogs) -> None:
    review = session.review
    explanation = (
        "Words that are used like these are proposed. They are the spellings that you accepted; add or delete "
        "any, one to a line. This decides nothing in the text."
    )
    form = dialogs.form("Reference terms", explanation)
    field = form.add("", named(QPlainTextEdit(tabChangesFocus=True), "Reference terms"))
    field.setFont(text_font())
    field.setPlainText("\n".join(review.reference_terms))
    if form.ask():
        review.reference_terms = field.toPlainText().splitlines()


def _more_like(
    session: Session, workspace: Workspace, tasks: Tasks, messages: Messages, dialogs: Dialogs, learner: Learner
) -> None:
    from annotator.review import similar_words

    card = workspace.panel(CardPanel).lines
    mention = card.current.mention if card.hasFocus() and card.current else session.selection
    form = dialogs.form("More like this", "Find the words that stand in the same surroundings as this one.", "Find")
    field = form.add("Word", QLineEdit(one_line(session.project.written(mention)) if mention else ""))
    field.selectAll()
    if form.ask() and (word := field.text().strip()):
        snapshot, worker = session.review.snapshot(), learner.worker
        tasks.run(
            f"Looking for words like {word}",
            lambda _: worker.call(similar_words, snapshot, word),
            lambda found: _show_alike(workspace, messages, dialogs, word, found),
        )


def _show_alike(
    workspace: Workspace, messages: Messages, dialogs: Dialogs, word: str, found: "list[SimilarWord]"
) -> None:
    if not found:
        messages.notify(f"No word is used like “{word}”; a larger δ in the advanced settings lets more through.")
        return
    columns: list[Column[SimilarWord]] = [
        Column("Word", lambda each: one_line(each.written), quoted=True),
        Column("Mentions", lambda each: each.mentions, 100, right=True),
        Column("Angle", lambda each: f"{each.angle:.0f}°", 80, right=True, order=lambda each: each.angle),
    ]
    form = dialogs.form(
        "More like this", f"Used like “{word}”. The smaller the angle, the more alike.", "Show its card"
    )
    table = form.add("", TableView("Similar words", columns))
    table.set_rows(found)
    table.enter()
    table.doubleClicked.connect(form.accept)
    form.resize(520, 520)
    form.ask(lambda: workspace.show_panel(CardPanel).ask_about((table.current or found[0]).written))


def _save_lessons(session: Session, messages: Messages, dialogs: Dialogs) -> None:
    if path := dialogs.choose_target("Save what was learned", "lessons.json"):
        count = session.project.save_lessons(path)
        messages.say(f"{path.name} holds {counted(count, 'decision')}, each with a short passage of your texts.")


def _load_lessons(session: Session, messages: Messages, dialogs: Dialogs) -> None:
    if path := dialogs.choose_file("Load what another project learned", _LESSONS):
        count = session.project.load_lessons(path)
        messages.say(f"The proposals now draw on {counted(count, 'decision')} from {path.name}.")


def _add_dictionary(session: Session, tasks: Tasks, messages: Messages, dialogs: Dialogs) -> None:
    dictionaries, label = session.project.dictionaries, session.label
    warnings: list[str] = []

    def add(file: DictionaryFile) -> None:
        dictionaries.add(file, label)
        messages.say(f"Added {counted(len(file.entries), 'entry', 'entries')}; their hits are only proposed.")
        if warnings:
            messages.notify("\n".join(warnings))

    if path := dialogs.choose_file(f"Add a word list or a gazetteer: {label_title(label)}"):
        tasks.run(f"Reading {path.name}", lambda _: dictionaries.read(path, warnings.append), add)


def _dictionaries(session: Session) -> list[str]:
    return session.project.dictionaries.names


def _remove_dictionary(session: Session, dialogs: Dialogs) -> None:
    dictionaries = session.project.dictionaries
    dialogs.pick({name: partial(dictionaries.remove, name) for name in dictionaries.names})


COMMANDS = [
    Command("dictionary", "Add a word list or gazetteer…", "F4", Menu.LEARNING, _add_dictionary),
    Command(
        "remove-dictionary",
        "Remove a word list or gazetteer…",
        "Shift+F4",
        Menu.LEARNING,
        _remove_dictionary,
        _dictionaries,
    ),
    Command("more-like", "More like this…", "F3", Menu.LEARNING, _more_like, has_proposals),
    Command("terms", "Reference terms…", "Ctrl+T", Menu.LEARNING, _edit_terms, has_document),
    Command("save-lessons", "Save what was learned…", "Ctrl+J", Menu.LEARNING, _save_lessons),
    Command("load-lessons", "Load what another project learned…", "Ctrl+Shift+J", Menu.LEARNING, _load_lessons),
]
