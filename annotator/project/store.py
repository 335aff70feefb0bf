"""The SQLite file: the sources as they were read, and an append-only log of steps."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from annotator.errors import AnnotatorError
from annotator.files import replacing
from annotator.formats import ReadOptions, Source
from annotator.text import Annotation, Decider, Document, Markup, Mention, Page

FORMAT_VERSION = 1

_APPLICATION_ID = int.from_bytes(b"Annt")
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE sources (
    id INTEGER PRIMARY KEY, file_name TEXT NOT NULL, format TEXT NOT NULL, options TEXT NOT NULL,
    structure TEXT NOT NULL, text TEXT NOT NULL, data BLOB NOT NULL
);
CREATE TABLE steps (
    id INTEGER PRIMARY KEY, time TEXT NOT NULL, kind TEXT NOT NULL, description TEXT NOT NULL, entries TEXT NOT NULL
);
"""
_REMEDIES = {
    "SQLITE_BUSY": "is locked by another program; close that and try again",
    "SQLITE_CANTOPEN": "cannot be opened; check the path and your right to use it",
    "SQLITE_CORRUPT": "is damaged; restore a backup",
    "SQLITE_FULL": "could not be saved because the disk is full; free some space and try again",
    "SQLITE_NOTADB": "is not a project, or is damaged; choose another file or restore a backup",
    "SQLITE_READONLY": "is read-only; work on a copy in a folder of your own",
    "SQLITE_READONLY_DBMOVED": "was moved or replaced while it was open; open it again",
}


class Kind(StrEnum):
    DO = "do"
    UNDO = "undo"
    REDO = "redo"
    SET_UP = "set up"  # which undo passes over, so that one key too many does not close the book


class Entry(NamedTuple):
    """One value before and after a step. None means that there was none."""

    topic: str
    key: Any
    before: Any
    after: Any

    def inverse(self) -> "Entry":
        return Entry(self.topic, self.key, self.after, self.before)


@dataclass(frozen=True)
class Step:
    id: int
    time: str
    kind: Kind
    description: str


class Store:
    """With SQLite's default journal a project at rest is one file, which can be copied as it is."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise AnnotatorError(f"{path} is not there; check the path.")
        self.path = path
        self._lock = threading.RLock()
        with self._guarded():
            address = f"{path.resolve().as_uri()}?mode=rw"
            self._db = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
        try:
            self._check_format()
        except AnnotatorError:
            self.close()
            raise

    @classmethod
    def create(cls, path: Path) -> "Store":
        if path.exists():
            raise AnnotatorError(f"{path} exists already; open it, or choose another name.")
        with replacing(path) as scratch, _explained(path), closing(sqlite3.connect(scratch)) as db:
            db.executescript(_SCHEMA)
        return cls(path)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def copy_to(self, path: Path) -> None:
        with replacing(path) as scratch, self._lock, _explained(path), closing(sqlite3.connect(scratch)) as copy:
            self._db.backup(copy)

    @contextmanager
    def transaction(self, durable: bool = True) -> Iterator[None]:
        """All of the block is written, or nothing. Other windows wait meanwhile.

        A `durable` one waits for the disk, and takes all that was written before along with it.
        """
        with self._guarded(), self._db:
            self._db.execute(f"PRAGMA synchronous = {'EXTRA' if durable else 'OFF'}")
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def append(self, kind: Kind, description: str, entries: list[Entry]) -> None:
        self._db.execute(
            "INSERT INTO steps VALUES (NULL, strftime('%Y-%m-%dT%H:%M:%SZ'), ?, ?, ?)",
            (kind, description, json.dumps(entries, separators=(",", ":"))),
        )

    def steps_after(self, step: int) -> list[Step]:
        rows = self._query("SELECT id, time, kind, description FROM steps WHERE id > ? ORDER BY id", step)
        return [Step(number, time, Kind(kind), description) for number, time, kind, description in rows]

    def newest_step(self) -> Step | None:
        [(number,)] = self._query("SELECT coalesce(max(id), 0) FROM steps")
        return next(iter(self.steps_after(number - 1)), None)

    def entries(self, step: Step) -> list[Entry]:
        [(entries,)] = self._query("SELECT entries FROM steps WHERE id = ?", step.id)
        with self._guarded():
            return [Entry(*entry) for entry in json.loads(entries)]

    def add_source(self, source: Source, document: Document) -> int:
        names = [(*name.mention[1:], name.label, dict(name.attributes)) for name in document.names]
        structure = json.dumps(
            {"pages": document.pages, "markup": document.markup, "names": names, "warnings": document.warnings}
        )
        row = (source.name, source.format, json.dumps(asdict(source.options)), structure, document.text, source.data)
        return self._db.execute("INSERT INTO sources VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid or 0

    def source(self, number: int) -> Source:
        [(name, data)] = self._query("SELECT file_name, data FROM sources WHERE id = ?", number)
        return Source(name, data, *self.reading(number))

    def reading(self, number: int) -> tuple[str, ReadOptions]:
        [(format, options)] = self._query("SELECT format, options FROM sources WHERE id = ?", number)
        return format, ReadOptions(**json.loads(options))

    def document(self, number: int, name: str, language: str) -> Document:
        [(text, stored)] = self._query("SELECT text, structure FROM sources WHERE id = ?", number)
        with self._guarded():
            structure = json.loads(stored)
        return Document(
            name,
            text,
            language,
            pages=tuple(Page(*page) for page in structure["pages"]),
            markup=tuple(Markup(*element) for element in structure["markup"]),
            names=tuple(
                Annotation(Mention(name, start, end), label, by=Decider.SOURCE, attributes=attributes)
                for start, end, label, attributes in structure["names"]
            ),
            warnings=tuple(structure.get("warnings", ())),
        )

    def _check_format(self) -> None:
        [(application,)] = self._query("PRAGMA application_id")
        [(version,)] = self._query("PRAGMA user_version")
        if application != _APPLICATION_ID:
            raise AnnotatorError(f"{self.path} {_REMEDIES['SQLITE_NOTADB']}.")
        if version > FORMAT_VERSION:
            raise AnnotatorError(
                f"{self.path} has project format {version} and this release reads up to {FORMAT_VERSION}; "
                "update Chronicle Annotator to open it."
            )

    def _query(self, sql: str, *values: object) -> list[Any]:
        with self._guarded():
            return self._db.execute(sql, values).fetchall()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock, _explained(self.path):
            yield


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        raise AnnotatorError(f"{path} {_REMEDIES['SQLITE_CORRUPT']}.") from error
    except UnicodeEncodeError as error:
        raise AnnotatorError(f"{path} cannot hold a name or text that is not Unicode; rename or convert it.") from error
    except sqlite3.Error as error:
        otherwise = f"could not be used ({error}); check that it is open and that its disk has room"
        raise AnnotatorError(f"{path} {_REMEDIES.get(getattr(error, 'sqlite_errorname', ''), otherwise)}.") from error
