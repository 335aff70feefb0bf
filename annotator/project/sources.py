"""Bringing sources into a project, and taking a new version of one without losing a decision."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from annotator import formats
from annotator.errors import AnnotatorError
from annotator.formats import ReadOptions, Source
from annotator.project.log import Edition, Log
from annotator.project.naming import numbered
from annotator.project.store import Entry, Kind
from annotator.project.topics import DOCUMENT_TOPICS, UNMOVED
from annotator.project.versions import Move, Unmoved, records_into, unmoved_in
from annotator.text import Change, Document
from annotator.text.language import checked_code, detect_language


@dataclass(frozen=True)
class Incoming:
    """A source that has been read but is in no project yet. Reading is the slow part, and any thread can do it."""

    source: Source
    document: Document
    path: Path | None = None

    @classmethod
    def of(cls, source: Source, name: str, language: str | None = None, path: Path | None = None) -> "Incoming":
        document = formats.read(source, name)
        language = checked_code(language) if language else document.language or detect_language(document.text)
        return cls(source, replace(document, language=language), path)

    @classmethod
    def from_file(cls, path: Path, language: str | None = None, options: ReadOptions | None = None) -> "Incoming":
        source = formats.load(path, options or ReadOptions())
        # A folder has no suffix, also in a zip, and HathiTrust's ids hold dots.
        is_folder = source.format == "pages" and not source.name.lower().endswith(".zip")
        name = path.resolve().name if is_folder else Path(source.name).stem
        return cls.of(source, name.encode(errors="replace").decode(), language, path.resolve())

    def named(self, name: str) -> Document:
        names = (replace(each, mention=each.mention._replace(document=name)) for each in self.document.names)
        return replace(self.document, name=name, names=tuple(names))


class Sources:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._folder = log.store.path.resolve().parent

    def stored(self, name: str) -> Source:
        return self._log.store.source(self._log.edition(name).source)

    def reading(self, name: str) -> tuple[str, ReadOptions]:
        """The format's name and the options, which cost less to fetch than the source."""
        return self._log.store.reading(self._log.edition(name).source)

    def paths(self, name: str) -> list[Path]:
        """Where the source may be: as seen from the project, in case both were moved together, or where it was."""
        edition = self._log.edition(name)
        return [self._folder / path for path in (edition.relative_path, edition.path) if path]

    def path(self, name: str) -> Path | None:
        return next((path.resolve() for path in self.paths(name) if path.exists()), None)

    def name_of(self, path: Path) -> str | None:
        """The document that was read from `path`, if any."""
        path = path.resolve()
        written, relative = str(path), self._relative(path) or None
        editions = self._log.editions.items()
        return next((name for name, each in editions if each.path == written or each.relative_path == relative), None)

    def has_changed(self, name: str) -> bool:
        if not (path := self.path(name)):
            return False
        stored = self.stored(name)
        try:
            return formats.load(path, stored.options).data != stored.data
        except AnnotatorError:
            return True

    def require_unchanged(self, name: str) -> None:
        if self.has_changed(name):
            raise AnnotatorError(
                f"{self.path(name)} has changed since the project read it; take the new version (the window offers "
                "it, and so does `annotator update`), or ask for the stored text."
            )

    def reread(self, name: str, options: ReadOptions | None = None, path: Path | None = None) -> Incoming:
        """The file as it is now, or with `options` the stored source in another encoding or with other layers."""
        stored, language = self.stored(name), self._log.edition(name).language
        path = path or self.path(name)
        if options:
            return Incoming.of(replace(stored, options=options), name, language, path)
        if not path:
            raise AnnotatorError(f"The file that {name} was read from is not there; say where it is now.")
        return Incoming.from_file(path, language, ReadOptions(self._named_encoding(stored), stored.options.layers))

    def add(self, incoming: Incoming) -> str:
        self._log.refresh()
        wanted = incoming.document.name
        if incoming.path is None and wanted in self._log.documents:
            raise AnnotatorError(f"The project already has a document {wanted!r}; choose another name.")
        name = next(name for name in numbered(wanted) if name not in self._log.documents)

        def entries(changed_elsewhere: set[str]) -> list[Entry]:
            if name in changed_elsewhere:
                raise AnnotatorError(f"Another window has just added {name!r}; look for it among the documents.")
            change = Change("", decide=incoming.named(name).names)
            return self._log.entries_of(change, {name: self._keep(incoming)})

        # Undo has to take a namesake away before it can bring a removed document back.
        self._log.write(Kind.DO if name in self._log.removed else Kind.SET_UP, f"Add {name}", entries)
        return name

    def remove(self, name: str) -> None:
        def entries(_: set[str]) -> list[Entry]:
            records = dict.fromkeys([*records_into(self._log, name), *((topic, name) for topic in DOCUMENT_TOPICS)])
            change = Change("", forget=self._log.decided_in(name), records=records)
            return self._log.entries_of(change, {name: None})

        self._log.write(Kind.DO, f"Remove {name}", entries)

    def set_language(self, name: str, language: str) -> None:
        code = checked_code(language)

        def entries(_: set[str]) -> list[Entry]:
            return self._log.entries_of(Change(""), {name: replace(self._log.edition(name), language=code)})

        self._log.write(Kind.DO, f"Set the language of {name}", entries)

    def update(self, name: str, incoming: Incoming | None = None) -> list[Unmoved]:
        """Take a new version, by default the file as it is now. Gives the decisions that wait for their words."""
        new = incoming or self.reread(name)

        def entries(_: set[str]) -> list[Entry]:
            return self._log.entries_of(Move(self._log, new.named(name)).change, {name: self._keep(new)})

        self._log.write(Kind.DO, f"Read {name} anew", entries)
        return self.unmoved(name)

    def unmoved(self, name: str) -> list[Unmoved]:
        return unmoved_in(self._log, name)

    def give_up_unmoved(self, names: Iterable[str]) -> int:
        """Stop waiting for their words to return, as one undo step. Gives the number of decisions."""
        counts = {name: len(self.unmoved(name)) for name in names}
        records = {(UNMOVED, name): None for name in counts}
        self._log.commit(Change("Give up the decisions that could not be moved", records=records))
        return sum(counts.values())

    @staticmethod
    def _named_encoding(stored: Source) -> str:
        """Only an encoding that the user chose holds for a new version: an editor may have saved it in another."""
        try:
            chosen = formats.from_bytes(stored.name, stored.data).options.encoding
        except AnnotatorError:
            chosen = ""
        return "" if chosen == stored.options.encoding else stored.options.encoding

    def _keep(self, incoming: Incoming) -> Edition:
        edition = Edition(self._log.store.add_source(incoming.source, incoming.document), incoming.document.language)
        if not incoming.path:
            return edition
        return replace(edition, path=str(incoming.path), relative_path=self._relative(incoming.path))

    def _relative(self, path: Path) -> str:
        """There is no such path to another drive."""
        return Path(os.path.relpath(path, self._folder)).as_posix() if path.anchor == self._folder.anchor else ""
