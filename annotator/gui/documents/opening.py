"""Opening files, folders and projects, and adding to the open one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from annotator import formats
from annotator.batches import batches_of
from annotator.errors import AnnotatorError
from annotator.files import sample
from annotator.formats import ReadOptions
from annotator.gui.commands import Command, Menu
from annotator.gui.controls.dialogs import choose_file, choose_files, choose_folder, choose_target, pick, show_table
from annotator.gui.controls.tables import Column
from annotator.gui.controls.wording import counted
from annotator.gui.documents import backups, source
from annotator.home import project_for
from annotator.progress import Progress
from annotator.project import SUFFIX, Project

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window

SAMPLES = {"franconia.txt": "A description of Franconia (German, plain text)", "kent.xml": "Kent (English, TEI)"}

# The window repaints after each batch, which takes longer than storing a letter.
_BATCH_DOCUMENTS, _BATCH_BYTES = 20, 200_000


@dataclass
class Opened:
    project: Project
    title: str
    growing: bool = False  # its folder may have files that it lacks


def open_path(window: "Window", path: Path, options: ReadOptions | None = None) -> None:
    """The open project stays until the new one has been read."""
    title = window.preferences.place_in(path).get("title", "")

    def work(_: Progress) -> Opened | AnnotatorError:
        try:
            return _read(path, options)
        except AnnotatorError as error:
            return error

    def show(opened: Opened | AnnotatorError) -> None:
        if isinstance(opened, AnnotatorError):
            window.notify(str(opened), backups.remedies(window, path if _is_project(path) else project_for(path)))
            return
        window.show_project(opened.project, title or opened.title)
        if opened.growing:
            add_paths(window, [path], asked=False)

    window.tasks.run(f"Opening {title or path.name}", work, show)


def add_paths(window: "Window", paths: Sequence[Path], asked: bool = True) -> None:
    """Unless the user `asked` for it, no document that they removed comes back, and the text stays where it is."""
    session = window.session
    sources, intake = session.project.sources, session.project.intake(paths, asked)

    def work(progress: Progress) -> None:
        window.tasks.hand_over(partial(sources.relocate, intake.find_moved()))
        read = intake.read(progress)
        for batch in batches_of(read, lambda incoming: len(incoming.source.data), _BATCH_DOCUMENTS, _BATCH_BYTES):
            window.tasks.hand_over(partial(intake.add, batch))

    def show(_: None) -> None:
        if asked and paths and (name := intake.added[0] if intake.added else sources.name_of(paths[0])):
            session.show_document(name)
        if asked or intake.added or intake.exports:
            exports = f" Left out: {counted(len(intake.exports), 'export')} of its documents." if intake.exports else ""
            total = len(session.project.documents)
            window.say(f"Added {counted(len(intake.added), 'document')}; the project has {total:,}.{exports}")
        _report(window, intake.problems)

    window.learner.awaited = window.tasks.run("Adding documents" if asked else "Reading the folder", work, show)


def take_dropped(window: "Window", paths: Sequence[Path]) -> None:
    options: dict[str, Callable[[], object]] = {f"Open {paths[0].name}": partial(open_path, window, paths[0])}
    if _is_project(paths[0]) or (len(paths) == 1 and not window.has_project):
        open_path(window, paths[0])
        return
    if len(paths) > 1:
        options = {f"Make a new project of these {len(paths)}…": partial(_create, window, paths)}
    if window.has_project:
        options["Add to the open project"] = partial(add_paths, window, paths)
    pick(window, options)


def _is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def _read(path: Path, options: ReadOptions | None) -> Opened:
    if _is_project(path):
        return Opened(Project.open(path), path.stem)
    if options or not path.is_dir():
        return Opened(Project.for_file(path, options), path.name)
    return Opened(Project.for_folder(path), path.resolve().name, growing=True)


def _report(window: "Window", problems: list[str]) -> None:
    show_all = partial(show_table, window, "Files that were left out", "", [Column[str]("Why", str)], problems)
    if len(problems) == 1:
        window.notify(problems[0])
    elif problems:
        window.notify(f"{len(problems):,} files could not be read and were left out.", {"Show why": show_all})


def _kinds() -> str:
    patterns = " ".join(dict.fromkeys(f"*{suffix}" for known in formats.FORMATS for suffix in known.suffixes))
    return f"All files (*);;Texts ({patterns});;Projects (*{SUFFIX})"


def _open_file(window: "Window") -> None:
    if path := choose_file(window, "Open a text or a project", _kinds()):
        open_path(window, path)


def _open_in_encoding(window: "Window") -> None:
    if path := choose_file(window, "Open a plain text", _kinds()):
        source.ask_encoding(window, "", lambda encoding: open_path(window, path, ReadOptions(encoding)))


def _open_folder(window: "Window") -> None:
    if path := choose_folder(window, "Open a folder of texts, or of the pages of one"):
        open_path(window, path)


def _open_recent(window: "Window") -> None:
    titles = [place.get("title", "") for place in window.preferences.recent.values()]
    options = {
        title if titles.count(title) == 1 else f"{title} ({path})": partial(open_path, window, Path(path))
        for title, path in zip(titles, window.preferences.recent, strict=True)
    }
    pick(window, options)


def _open_sample(window: "Window") -> None:
    pick(window, {title: partial(open_path, window, sample(name)) for name, title in SAMPLES.items()})


def _create(window: "Window", paths: Sequence[Path] = ()) -> None:
    if path := choose_target(window, "New project", f"project{SUFFIX}"):
        window.show_project(Project.create(path if _is_project(path) else f"{path}{SUFFIX}"), path.stem)
        add_paths(window, paths)


def _add_files(window: "Window") -> None:
    add_paths(window, choose_files(window, "Add texts to the project", _kinds()))


def _add_folder(window: "Window") -> None:
    if path := choose_folder(window, "Add a folder to the project"):
        add_paths(window, [path])


def _has_recent(window: "Window") -> bool:
    return bool(window.preferences.recent)


COMMANDS = [
    Command("open", "Open…", "Ctrl+O", Menu.FILE, _open_file, anytime=True),
    Command("open-folder", "Open a folder…", "Ctrl+Shift+O", Menu.FILE, _open_folder, anytime=True),
    Command("open-recent", "Open a recent project…", "Ctrl+R", Menu.FILE, _open_recent, _has_recent, anytime=True),
    Command("open-encoded", "Open in another encoding…", "Ctrl+Shift+U", Menu.FILE, _open_in_encoding, anytime=True),
    Command("open-sample", "Open a sample…", "Ctrl+F1", Menu.FILE, _open_sample, anytime=True),
    Command("new", "New project…", "Ctrl+N", Menu.FILE, _create, anytime=True),
    Command("add", "Add texts to the project…", "Ctrl+I", Menu.FILE, _add_files),
    Command("add-folder", "Add a folder to the project…", "Ctrl+Shift+I", Menu.FILE, _add_folder),
]
