"""How a document is read from its source: language, encoding, layers, and new versions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from annotator import formats
from annotator.formats import LAYERS, ReadOptions
from annotator.gui.commands import Command, Menu, has_document
from annotator.gui.controls.dialogs import Form, choose_file, show_table
from annotator.gui.controls.notices import Choices
from annotator.gui.controls.tables import Column
from annotator.gui.controls.wording import counted
from annotator.gui.documents.conflicts import list_conflicts
from annotator.progress import Progress
from annotator.project import Incoming, Unmoved
from annotator.text import one_line
from annotator.text.language import LANGUAGES

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Windows-1252 (Western)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1257": "Windows-1257 (Baltic)",
    "iso8859_2": "ISO 8859-2 (Central European)",
    "iso8859_15": "ISO 8859-15 (Western)",
    "mac_roman": "Mac Roman",
    "cp850": "DOS 850 (Western)",
}


def look_for_new_versions(window: "Window") -> None:
    """Offer the sources that have changed, or else those that this release reads better. Tell of missing ones."""
    project = window.session.project
    sources, names = project.sources, project.documents

    def work(progress: Progress) -> tuple[list[str], list[str], list[str]]:
        window.tasks.hand_over(partial(sources.relocate, sources.find_moved(names)))
        return sources.changed(names, progress), sources.better_read(names), sources.missing(names)

    def offer(found: tuple[list[str], list[str], list[str]]) -> None:
        changed, better, missing = found
        if changed:
            offer_new_versions(window, changed)
        elif better:
            text = f"This release reads {_and_others(better)} better; you still see the text that you worked on."
            window.notify(text, {"Take the new reading": partial(_reread, window, better)})
        elif project.has_conflicts:
            _report_merge(window, [])
        elif missing:
            window.say(f"The file of {_and_others(missing)} is not where it was; you see the stored text.")

    window.tasks.run("", work, offer)


def offer_new_versions(window: "Window", names: Sequence[str], outcome: str = "", more: Choices | None = None) -> None:
    text = f"{outcome}The file of {_and_others(names, 'of ')} has changed; you still see the text that you worked on."
    window.notify(text, {"Take the new version": partial(_reread, window, names), **(more or {})})


def _and_others(names: Sequence[str], preposition: str = "") -> str:
    return names[0] + (f" and {preposition}{counted(len(names) - 1, 'other')}" if len(names) > 1 else "")


def ask_encoding(window: "Window", current: str, apply: Callable[[str], object]) -> None:
    form = Form(window, "Encoding", "If letters such as ä or é look wrong, choose or type another encoding.")
    choice = form.add_choice("Encoding", ENCODINGS, current)
    choice.setEditable(True)
    if current and current not in ENCODINGS:
        choice.setEditText(current)
    if form.ask():
        apply({title: name for name, title in ENCODINGS.items()}.get(choice.currentText(), choice.currentText()))


def _reread(
    window: "Window", names: Sequence[str], options: ReadOptions | None = None, path: Path | None = None
) -> None:
    sources = window.session.project.sources

    def work(progress: Progress) -> dict[str, Incoming]:
        read = {}
        for done, name in enumerate(names):
            progress(done, len(names))
            read[name] = sources.reread(name, options, path)
        return read

    window.tasks.run("Reading anew", work, partial(_take, window))


def _take(window: "Window", read: dict[str, Incoming], layers: tuple[str, ...] = ()) -> None:
    window.session.project.sources.update_all(read, layers)
    window.say("The text was read anew. Undo brings the former one back.")
    _report_merge(window, list(read))


def _report_merge(window: "Window", names: Sequence[str]) -> None:
    project = window.session.project
    sentences, choices = [], dict[str, Callable[[], object]]()
    if conflicts := len(project.conflicts()):
        sentences.append(f"The new version leaves {counted(conflicts, 'name')} for you to decide on.")
        choices["Decide"] = partial(list_conflicts, window)
    if unmoved := sum(len(project.sources.unmoved(name)) for name in names):
        sentences.append(f"{counted(unmoved, 'decision')} could not follow, because the words are no longer there.")
        choices["Show them"] = partial(_list_unmoved, window, names)
    if sentences:
        window.notify(" ".join(sentences), choices)


def _list_unmoved(window: "Window", names: Sequence[str]) -> None:
    sources = window.session.project.sources
    unmoved = [lost for name in names for lost in sources.unmoved(name)]
    columns: list[Column[Unmoved]] = [
        Column("Before", lambda lost: one_line(lost.before), right=True, quoted=True),
        Column("Name", lambda lost: one_line(lost.written), 170, quoted=True),
        Column("After", lambda lost: one_line(lost.after), quoted=True),
        Column("Was", lambda lost: f"{lost.state} {lost.label}", 130),
    ]
    explanation = "These words are not in the present text. Should they return, their decisions return with them."
    if show_table(window, "Decisions that could not be moved", explanation, columns, unmoved, "&Give them all up"):
        window.say(f"Gave up {counted(sources.give_up_unmoved(names), 'decision')}. Undo brings the list back.")


def _take_new_version(window: "Window") -> None:
    name = window.session.name
    sources = window.session.project.sources
    if sources.path(name) or sources.find_moved([name]):
        _reread(window, [name])
    elif path := choose_file(window, f"Where is the file of {name} now?"):
        _reread(window, [name], path=path)


def _choose_language(window: "Window") -> None:
    project, name = window.session.project, window.session.name
    current = project.document(name).language
    form = Form(window, "Language", f"The proposals and the date of {name} depend on its language.")
    choice = form.add_choice("Language", LANGUAGES | {current: LANGUAGES.get(current, current)}, current)
    form.ask(lambda: project.sources.set_language(name, choice.currentData()))


def _choose_encoding(window: "Window") -> None:
    name = window.session.name
    _, options = window.session.project.sources.reading(name)
    if not options.encoding:
        window.notify(f"The file of {name} states its own encoding, so there is none to choose.")
        return
    ask_encoding(window, options.encoding, lambda chosen: _reread(window, [name], replace(options, encoding=chosen)))


def choose_layers(window: "Window") -> None:
    session = window.session
    sources, name = session.project.sources, session.name
    stored, is_alone = sources.stored(name), len(session.project.documents) == 1
    layers = {layer: LAYERS[layer] for layer in (formats.layers_of(stored) if is_alone else LAYERS)}
    if len(layers) < 2:
        window.notify(f"{name} has no layers to choose from: no notes, commentary, deletions or variants in TEI.")
        return
    form = Form(window, "Layers", "Choose what to read and review. The other layers are exported as they are.")
    ticked = form.add_ticks("", layers, stored.options.layers)
    scope = None if is_alone else form.add_choice("In", {True: "every document", False: f"{name} only"})
    if not form.ask():
        return
    chosen = ticked()
    if scope and scope.currentData():
        reading = partial(session.project.layers.reread, chosen)
        window.tasks.run("Reading anew", reading, partial(_take, window, layers=chosen))
    elif set(chosen) != layers.keys() & stored.options.layers:
        _reread(window, [name], replace(stored.options, layers=chosen))


COMMANDS = [
    Command("language", "Language…", "Ctrl+Shift+L", Menu.DOCUMENT, _choose_language, has_document),
    Command("encoding", "Encoding…", "Ctrl+U", Menu.DOCUMENT, _choose_encoding, has_document),
    Command("layers", "Layers to review…", "Ctrl+Shift+Y", Menu.DOCUMENT, choose_layers, has_document),
    Command("new-version", "Take the new version of the file", "F5", Menu.DOCUMENT, _take_new_version, has_document),
    Command(
        "unmoved",
        "Decisions that could not be moved…",
        "Shift+F5",
        Menu.DOCUMENT,
        lambda window: _list_unmoved(window, [window.session.name]),
        lambda window: bool(window.session.project.sources.unmoved(window.session.name)),
    ),
]
