"""What the user can do to the entries of the register."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from annotator.errors import AnnotatorError
from annotator.gui.commands import Command, Menu
from annotator.gui.controls.dialogs import Form
from annotator.gui.controls.tables import Table
from annotator.gui.controls.wording import counted, label_noun
from annotator.gui.register.entries import COUNT, NAME, SPELLINGS, Entry
from annotator.gui.register.view import RegisterView

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window
    from annotator.register import Entity

_NEW_ENTRY = "Find an entry, or type the name of a new one"


def _confirm(view: RegisterView, entity: "Entity") -> None:
    view.register.confirm(*(entry.entity for entry in view.chosen()))
    view.step_on()


def _reject(view: RegisterView, entity: "Entity") -> None:
    part = view.chosen_mentions() if len(view.chosen()) == 1 else []
    mentions = part or [mention for entry in view.chosen() for mention in entry.entity.mentions]
    view.register.reject(mentions)
    view.host.say(f"Rejected {counted(len(mentions), 'mention')} as no {label_noun(view.label)}. Ctrl+Z undoes it.")
    if not part:
        view.step_on()


def _rename(view: RegisterView, entity: "Entity") -> None:
    form = Form(view, "Rename", "The headword under which the index lists it. The text is not changed.")
    name = form.add("Name", QLineEdit(entity.name))
    name.selectAll()
    form.ask(lambda: view.register.rename(entity, name.text()))


def _annotate(view: RegisterView, entity: "Entity") -> None:
    form = Form(view, f"Note and ids: {entity.name}")
    hint = "Q2999 gnd:4067037-5 geonames:2805615, or addresses"
    ids = form.add("Authority ids", QLineEdit(" ".join(entity.authorities), placeholderText=hint))
    note = form.add("Note", QPlainTextEdit(entity.note, tabChangesFocus=True))

    def apply() -> None:
        if tuple(ids.text().split()) != entity.authorities:
            view.register.set_authorities(entity, ids.text().split())
        if note.toPlainText() != entity.note:
            view.register.set_note(entity, note.toPlainText())

    form.ask(apply)


def _other_entries(view: RegisterView, form: Form, entity: "Entity", hint: str) -> tuple[QLineEdit, Table[Entry]]:
    table = Table("Entries", [NAME, COUNT, SPELLINGS])
    table.setSelectionMode(Table.SelectionMode.SingleSelection)
    table.set_rows(entry for entry in view.entries if entry.entity.id != entity.id)
    table.doubleClicked.connect(form.accept)
    field = form.add("", table.filter_field(hint))
    form.add("", table)
    form.resize(640, 460)
    return field, table


def _merge(view: RegisterView, entity: "Entity") -> None:
    chosen = sorted((entry.entity for entry in view.table.selected()), key=lambda each: -len(each.mentions))
    if len(chosen) > 1:
        view.host.say(f"Merged {len(chosen)} entries into “{view.register.merge(*chosen).name}”.")
        return
    form = Form(view, "Merge", f"Into which entry shall “{entity.name}” go?", "Merge")
    _, table = _other_entries(view, form, entity, "Find the entry")

    def apply() -> None:
        if not (target := table.rows[0] if len(table.rows) == 1 else table.current):
            raise AnnotatorError("No entry is chosen; choose one in the list.")
        view.host.say(f"Merged “{entity.name}” into “{view.register.merge(target.entity, entity).name}”.")

    form.ask(apply)


def _split(view: RegisterView, entity: "Entity") -> None:
    mentions = view.chosen_mentions()
    form = Form(view, "Split off", f"{counted(len(mentions), 'mention')} of “{entity.name}” will be a new entry.")
    name = form.add("Its name", QLineEdit(placeholderText="As it is spelt"))
    form.ask(lambda: view.register.split(entity, mentions, name.text()))


def _move(view: RegisterView, entity: "Entity") -> None:
    mentions = view.chosen_mentions()
    explanation = f"Moves {counted(len(mentions), 'mention')} of “{entity.name}”. Any others stay where they are."
    form = Form(view, "Move to another entry", explanation, "Move")
    field, table = _other_entries(view, form, entity, _NEW_ENTRY)

    def apply() -> None:
        named = [entry for entry in table.rows if entry.entity.name.casefold() == field.text().strip().casefold()]
        target = table.current or next(iter(named), None)
        if not target and not field.text().strip():
            raise AnnotatorError("No entry is chosen; choose one in the list, or type a new name.")
        moved = view.register.move(mentions, target.entity if target else field.text())
        view.host.say(f"Moved {counted(len(mentions), 'mention')} of “{entity.name}” to “{moved.name}”.")

    form.ask(apply)


def _command(
    id: str,
    title: str,
    key: str,
    edit: Callable[[RegisterView, "Entity"], None],
    needs: Callable[[RegisterView], object] = lambda _: True,
) -> Command:
    def run(window: "Window") -> None:
        view = window.panel(RegisterView)
        if entry := view.table.current:
            edit(view, entry.entity)

    def enabled(window: "Window") -> bool:
        return bool((view := window.shown(RegisterView)) and view.table.current and needs(view))

    return Command(id, title, key, Menu.REGISTER, run, enabled, within=(RegisterView,))


COMMANDS = [
    _command("confirm-entry", "Confirm the group", "A", _confirm),
    _command("merge", "Merge entries…", "M", _merge),
    _command("split", "Split off the chosen spellings or mentions…", "S", _split, RegisterView.chosen_mentions),
    _command("move-mention", "Move the chosen mentions…", "V", _move, RegisterView.chosen_mentions),
    _command("reject-entry", "Reject the entry, or its chosen mentions", "R", _reject),
    _command("rename", "Rename the entry…", "F2", _rename),
    _command("annotate", "Note and authority ids…", "N", _annotate),
]
