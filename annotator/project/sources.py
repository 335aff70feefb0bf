"""Bringing sources into a project, and taking a new version of one without losing a decision."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from annotator import formats
from annotator.errors import AnnotatorError
from annotator.formats import ReadOptions, Source
from annotator.project.log import Edition, Log, mentions_in
from annotator.project.store import Entry, Kind
from annotator.project.topics import DOCUMENT_TOPICS, UNMOVED
from annotator.text import Annotation, Change, Decider, Document, Mention
from annotator.text.language import detect_language

_CONTEXT = 40


@dataclass(frozen=True)
class Incoming:
    """A source that has been read but is in no project yet. Reading is the slow part, and any thread can do it."""

    source: Source
    document: Document
    path: Path | None = None

    @classmethod
    def of(cls, source: Source, name: str, language: str | None = None, path: Path | None = None) -> "Incoming":
        document = formats.read(source, name)
        language = (language or document.language or detect_language(document.text)).lower()
        return cls(source, replace(document, language=language), path)

    @classmethod
    def from_file(cls, path: Path, language: str | None = None, options: ReadOptions | None = None) -> "Incoming":
        source = formats.load(path, options or ReadOptions())
        name = path.resolve().name if path.is_dir() else Path(source.name).stem
        return cls.of(source, name.encode(errors="replace").decode(), language, path.resolve())


@dataclass(frozen=True)
class Unmoved:
    """A decision whose words are not in the present version of its text."""

    label: str
    state: str
    before: str
    written: str
    after: str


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
        return [(self._folder / path).resolve() for path in (edition.relative_path, edition.path) if path]

    def path(self, name: str) -> Path | None:
        return next((path for path in self.paths(name) if path.exists()), None)

    def name_of(self, path: Path) -> str | None:
        """The document that was read from `path`, if any."""
        written = str(path.resolve())
        return next((name for name, edition in self._log.editions.items() if edition.path == written), None)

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
            change = Change("", decide=_names_of(incoming, name))
            return self._log.entries_of(change, {name: self._keep(incoming)})

        # Undo has to take a namesake away before it can bring a removed document back.
        self._log.write(Kind.DO if name in self._log.removed else Kind.SET_UP, f"Add {name}", entries)
        return name

    def remove(self, name: str) -> None:
        def entries(_: set[str]) -> list[Entry]:
            records = dict.fromkeys([*dict(self._records_into(name)), *((topic, name) for topic in DOCUMENT_TOPICS)])
            change = Change("", forget=self._log.decided_in(name), records=records)
            return self._log.entries_of(change, {name: None})

        self._log.write(Kind.DO, f"Remove {name}", entries)

    def set_language(self, name: str, language: str) -> None:
        def entries(_: set[str]) -> list[Entry]:
            return self._log.entries_of(Change(""), {name: replace(self._log.edition(name), language=language)})

        self._log.write(Kind.DO, f"Set the language of {name}", entries)

    def update(self, name: str, incoming: Incoming | None = None) -> list[Unmoved]:
        """Take a new version, by default the file as it is now. Gives the decisions that could not follow."""
        new = incoming or self.reread(name)

        def entries(_: set[str]) -> list[Entry]:
            return self._log.entries_of(self._moving(name, new), {name: self._keep(new)})

        self._log.write(Kind.DO, f"Read {name} anew", entries)
        return self.unmoved(name)

    def unmoved(self, name: str) -> list[Unmoved]:
        return [Unmoved(*fields) for fields in self._log.records(UNMOVED).get(name, [])]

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
        same_drive = incoming.path.anchor == self._folder.anchor
        relative = Path(os.path.relpath(incoming.path, self._folder)).as_posix() if same_drive else ""
        return replace(edition, path=str(incoming.path), relative_path=relative)

    def _records_into(self, name: str) -> Iterator[tuple[tuple[str, str], Any]]:
        for topic in self._log.topics():
            for key, record in self._log.records(topic).items():
                if any(mention.document == name for mention in mentions_in(record).values()):
                    yield (topic, key), record

    def _moving(self, name: str, incoming: Incoming) -> Change:
        """The change that puts the user's decisions on the same words of the new text, and lists the rest."""
        from annotator.text.alignment import carry

        old = self._log.documents[name].text
        decided = self._log.decided_in(name)
        own = [annotation for annotation in decided if annotation.by != Decider.SOURCE or annotation.entity]
        records = dict(self._records_into(name))
        pointers = [mention for record in records.values() for mention in mentions_in(record).values()]
        mentions = {mention for mention in (*pointers, *(each.mention for each in own)) if mention.document == name}
        spans = carry(old, incoming.document.text, [mention[1:] for mention in mentions])
        moved = {Mention(name, *before): Mention(name, *after) for before, after in spans.items()}

        def lost(mention: Mention, label: str, state: str) -> list[str]:
            _, start, end = mention
            return [label, state, old[max(0, start - _CONTEXT) : start], old[start:end], old[end : end + _CONTEXT]]

        unmoved = [lost(each.mention, each.label, each.state) for each in own if each.mention not in moved]
        for key, record in records.items():
            roles = mentions_in(record)
            missing = [mention for mention in roles.values() if mention in mentions and mention not in moved]
            unmoved += [lost(mention, key[0], record.get("state", "")) for mention in missing[:1]]
            pointing = {role: list(moved.get(mention, mention)) for role, mention in roles.items()}
            records[key] = None if missing else record | {"mentions": record["mentions"] | pointing}
        records[UNMOVED, name] = [*self._log.records(UNMOVED).get(name, []), *unmoved] or None
        tagged = _names_of(incoming, name)
        kept = [replace(each, mention=moved[each.mention]) for each in own if each.mention in moved]
        return Change("", [*tagged, *_with_source_attributes(kept, tagged)], decided, records)


def numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name} ({number})" for number in count(2))


def _names_of(incoming: Incoming, name: str) -> list[Annotation]:
    return [replace(each, mention=each.mention._replace(document=name)) for each in incoming.document.names]


def _with_source_attributes(kept: Sequence[Annotation], tagged: Sequence[Annotation]) -> Iterator[Annotation]:
    """Where the new version tags a name too, its attributes are the more recent."""
    attributes = {(each.mention, each.label): each.attributes for each in tagged}
    for each in kept:
        yield replace(each, attributes={**each.attributes, **attributes.get((each.mention, each.label), {})})
