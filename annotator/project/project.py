"""A project: documents and every decision on them, in one file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from types import TracebackType
from typing import TYPE_CHECKING, Self

from annotator import formats
from annotator.errors import AnnotatorError
from annotator.files import StrPath
from annotator.formats import ReadOptions, TeiChange
from annotator.home import SUFFIX, project_for
from annotator.project.dates import Dates
from annotator.project.documents.incoming import Incoming
from annotator.project.documents.intake import Intake
from annotator.project.documents.layers import ProjectLayers
from annotator.project.documents.locations import volumes_in
from annotator.project.documents.lookup import existing_project
from annotator.project.documents.sources import Sources
from annotator.project.export.exporting import Exports
from annotator.project.names import Names
from annotator.project.storage.backups import back_up, migrate_after_backup
from annotator.project.storage.log import Log
from annotator.project.storage.store import Step, Store
from annotator.project.storage.topics import CONFLICT
from annotator.project.versions.conflicts import Conflict, conflicts_in, settle
from annotator.text import Annotation, Change, Document, Mention, State
from annotator.text.ledger import REVIEWED

if TYPE_CHECKING:
    from annotator.project.search import Search
    from annotator.register import Entity, Register
    from annotator.review import Review

_LABEL = re.compile(r"[^\W\d][\w -]*")


class Project:
    """There is nothing to save: every change is on disk when its call returns."""

    def __init__(self, store: Store) -> None:
        try:
            migrate_after_backup(store)
            self.ledger = Log(store)
        except AnnotatorError:
            store.close()
            raise
        self.path = store.path
        self.sources = Sources(self.ledger)
        self.layers = ProjectLayers(self.ledger, self.sources)
        self.names = Names(self.ledger)
        self.exports = Exports(self.ledger, self.sources)
        self.dates = Dates(self.ledger)
        self._reviews: dict[str, Review] = {}
        self._registers: dict[str, Register] = {}

    @classmethod
    def create(cls, path: StrPath) -> Self:
        """Make an empty project at `path`. Raises `AnnotatorError` if a file is there, or none can be made."""
        return cls(Store.create(Path(path)))

    @classmethod
    def open(cls, path: StrPath) -> Self:
        """Open the project at `path`. One of an earlier format is backed up and migrated.

        Raises `AnnotatorError` if the file is missing, is no project, is damaged or is of a later release.
        """
        return cls(Store(Path(path)))

    @classmethod
    def for_file(cls, source: StrPath, options: ReadOptions | None = None) -> Self:
        """Open the project that the window uses for a file, also one that was moved. The first time it is made.

        With `options` the file is read anew. Raises `AnnotatorError`, and leaves no project, if it cannot be read.
        """
        path = Path(source)
        existing = existing_project(path)
        incoming = Incoming.from_file(path, options=options) if options or not existing else None
        project = cls.open(existing) if existing else cls.create(project_for(path))
        try:
            if incoming and (name := project.sources.name_of(path)):
                project.sources.update(name, incoming)
            elif incoming or not project.documents:
                project.sources.add(incoming or Incoming.from_file(path))
        except AnnotatorError:
            project.close()
            raise
        return project

    @classmethod
    def for_folder(cls, folder: StrPath) -> Self:
        """The same for a folder. A new project has only its first text; `intake` brings the others."""
        if existing := existing_project(Path(folder)):
            return cls.open(existing)
        if not (first := next(volumes_in(Path(folder)), None)):
            raise AnnotatorError(f"{folder} holds no texts; choose another folder.")
        project = cls.create(project_for(Path(folder)))
        with suppress(AnnotatorError):  # the intake tells of it along with the other bad files
            project.add_file(first)
        return project

    @classmethod
    def find(cls, path: StrPath) -> Self:
        """Open a project by its own path, or by that of the file or folder that it was made for."""
        path = Path(path)
        if path.suffix.lower() != SUFFIX and (existing := existing_project(path)):
            return cls.open(existing)
        if path.is_dir() or (path.exists() and any(path.suffix.lower() in each.suffixes for each in formats.FORMATS)):
            raise AnnotatorError(f"{path} has no project yet; open it in the window first, or give a project's path.")
        return cls.open(path)

    @classmethod
    @contextmanager
    def scratch(cls, original: "Project | None" = None) -> Iterator[Self]:
        """A project that is thrown away afterwards: empty, or a copy of `original`."""
        with TemporaryDirectory() as folder:
            path = Path(folder, f"scratch{SUFFIX}")
            if original:
                original.ledger.store.copy_to(path)
            with cls.open(path) if original else cls.create(path) as project:
                yield project

    def close(self) -> None:
        """Close the file, and free the memory that the reviews hold."""
        for review in self._reviews.values():
            review.close()
        self.ledger.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.close()

    def back_up(self) -> None:
        back_up(self.ledger.store)

    @property
    def documents(self) -> list[str]:
        return list(self.ledger.documents)

    def document(self, name: str) -> Document:
        return self.ledger.document(name)

    def text(self, name: str) -> str:
        return self.document(name).text

    def add_file(self, path: StrPath, language: str | None = None, options: ReadOptions | None = None) -> str:
        """Add a file or a folder of pages, and return the document's name. Without a `language` it is detected.

        A file that the project has already, also under a former path, is not added twice.
        Raises `AnnotatorError` if it cannot be read, or has changed since the project read it.
        """
        if not (name := self.sources.name_of(Path(path))):
            incoming = Incoming.from_file(Path(path), language, options or self.layers.options)
            if not (name := self.sources.former_name(incoming)):
                return self.sources.add(incoming)
            self.sources.relocate({name: Path(path)})
        self.sources.require_unchanged(name)
        return name

    def intake(self, paths: Sequence[Path], asked: bool = True) -> Intake:
        """Prepare to add the texts of files and folders that the project lacks."""
        return Intake(self.ledger, self.sources, paths, self.layers.options, asked)

    def add_text(self, name: str, text: str, language: str | None = None) -> str:
        return self.sources.add(Incoming.of(formats.from_text(name, text), name, language))

    def add_dictionary(self, path: StrPath, label: str = "place") -> None:
        """A word list or a gazetteer, whose names are proposed from the next cycle on."""
        from annotator.project.dictionaries import adding_dictionary

        self.ledger.commit(adding_dictionary(path, label))

    def mark_reviewed(self, name: str, reviewed: bool = True) -> None:
        """What is not marked in a reviewed document is not a name."""
        description = f"Mark {self.document(name).name} as {'reviewed' if reviewed else 'not reviewed'}"
        self.ledger.commit(Change(description, records={(REVIEWED, name): reviewed or None}))

    def is_reviewed(self, name: str) -> bool:
        return name in self.ledger.records(REVIEWED)

    def review(self, label: str) -> "Review":
        from annotator.review import Review

        if not _LABEL.fullmatch(label):
            raise AnnotatorError(f"{label!r} cannot be a label; start with a letter and go on with letters or digits.")
        if label not in self._reviews:
            self._reviews[label] = Review(self.ledger, label)
        return self._reviews[label]

    def mentions(self, label: str, proposed: bool = False) -> list[Mention]:
        """The confirmed mentions, and with `proposed` also those that are more likely than not."""
        found = {mention for mention, name in self.ledger.decisions(label).items() if name.state == State.ACCEPTED}
        if proposed:
            found.update(proposal.mention for proposal in self.proposals(label))
        return sorted(found)

    def proposals(self, label: str, name: str | None = None) -> list[Annotation]:
        """As of the last learning cycle. Runs the first if none has run."""
        review = self.review(label)
        if not review.ready:
            review.retrain()
        return review.proposals(name)

    def register_of(self, label: str) -> "Register":
        """The register itself, to merge, split, rename and link its entities."""
        from annotator.register import Register

        if label not in self._registers:
            self._registers[label] = Register(self.ledger, label, self.sources.stored)
        return self._registers[label]

    def register(self, label: str) -> "list[Entity]":
        return self.register_of(label).entities()

    def search(self, query: str, name: str | None = None) -> list[Mention]:
        """Whole words in any spelling, in one document or in all. `*` stands for any letters."""
        return self._search.find(query, name)

    @cached_property
    def _search(self) -> "Search":
        from annotator.project.search import Search

        return Search(self.ledger)

    def conflicts(self) -> list[Conflict]:
        """The names on which the user and a new version disagree, and those whose words have changed."""
        return conflicts_in(self.ledger)

    @property
    def has_conflicts(self) -> bool:
        return bool(self.ledger.records(CONFLICT))

    def settle(self, conflicts: Iterable[Conflict], keep_mine: bool) -> None:
        """End conflicts, as one undo step, with the user's version or with the one that stands."""
        settle(self.ledger, conflicts, keep_mine)

    @property
    def author(self) -> str:
        """Who the next steps are by. It is "" until it is set."""
        return self.ledger.author

    @author.setter
    def author(self, name: str) -> None:
        self.ledger.author = " ".join(name.split())

    def undo(self) -> Step:
        return self.ledger.undo()

    def redo(self) -> Step:
        return self.ledger.redo()

    def export_tei(self, name: str, path: StrPath, *, stored: bool = False) -> list[TeiChange]:
        """Write the confirmed names into a copy of the source, and give what that has no place for.

        `stored` allows a source that has changed since.
        """
        writer = self.exports.writer()
        self.exports.to_file("tei", path, name, stored=stored, writer=writer)
        return writer.left_out.get(name, [])
