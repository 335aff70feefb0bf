"""The rows that a run has finished, kept on disk so that it can be resumed."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from annotator.errors import AnnotatorError


class ResumeCache:
    """A cache of JSON values, each under a cache_key of all that it depends on."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS rows (key BLOB PRIMARY KEY, row TEXT) WITHOUT ROWID"
        )

    def get(self, key: bytes) -> Any:
        """The value under the key, or None."""
        found = self._database.execute("SELECT row FROM rows WHERE key = ?", (key,)).fetchone()
        return found and json.loads(found[0])

    def put(self, rows: Iterable[tuple[bytes, Any]]) -> None:
        """Store values under their keys, in one transaction."""
        with self._database:
            self._database.executemany("REPLACE INTO rows VALUES (?, ?)", ((key, json.dumps(row)) for key, row in rows))


def cache_key(*parts: object) -> bytes:
    """A digest of the parts' `repr`."""
    return hashlib.blake2b(ascii(parts).encode(), digest_size=16).digest()


@contextmanager
def open_resume_cache(path: Path | None) -> Iterator[ResumeCache]:
    """The cache in that file, or with no path a temporary one. Raises `AnnotatorError` if it cannot be kept."""
    try:
        # A generator that holds it may be closed by another thread than the one that ran it.
        with closing(sqlite3.connect(path or "", check_same_thread=False)) as database:
            yield ResumeCache(database)
    except sqlite3.Error as error:
        raise AnnotatorError(
            f"{path}, the record of this run, could not be kept ({error}); delete it or choose another place."
        ) from error
