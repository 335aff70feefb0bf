"""A project: documents and every decision on them, in one file."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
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
from annotator.project.backups import back_up
from annotator.project.dates import Dates
from annotator.project.exports import Exports
from annotator.project.log import Log
from annotator.project.names import Names
from annotator.project.sources import Incoming, Sources
from annotator.project.store import Step, Store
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
            self.ledger = Log(store)
        except AnnotatorError:
            store.close()
            raise
        self.path = store.path
        self.sources = Sources(self.ledger)
        self.names = Names(self.ledger)
        self.exports = Exports(self.ledger, self.sources)
        self.dates = Dates(self.ledger)
        self._reviews: dict[str, Review] = {}
        self._registers: dict[str, Register] = {}

    @classmethod
    def create(cls, path: StrPath) -> Self:
        return cls(Store.create(Path(path)))

    @classmethod
    def open(cls, path: StrPath) -> Self:
        return cls(Store(Path(path)))

    @classmethod
    def for_path(cls, source: StrPath) -> Self:
        """The project in the user's data folder that belongs to a file or a folder; empty the first time."""
        path = project_for(Path(source))
        return cls.open(path) if path.exists() else cls.create(path)

    @classmethod
    def for_file(cls, source: StrPath) -> Self:
        """The same, with the file in it. A file that cannot be read leaves no project behind."""
        path = Path(source)
        incoming = None if project_for(path).exists() else Incoming.from_file(path)
        project = cls.for_path(path)
        try:
            if not project.documents:
                project.sources.add(incoming or Incoming.from_file(path))
        except AnnotatorError:
            project.close()
            raise
        return project

    @classmethod
    def find(cls, path: StrPath) -> Self:
        """A project by its own path, or by that of the file or folder that it was made for."""
        path = Path(path)
        if project_for(path).exists():
            return cls.open(project_for(path))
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
        """Gives the document's name. A file that is in the project already is not added twice."""
        if name := self.sources.name_of(Path(path)):
            self.sources.require_unchanged(name)
            return name
        return self.sources.add(Incoming.from_file(Path(path), language, options))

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
