"""The user's own word lists and gazetteers. A project keeps their entries, so it needs their files no longer."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from annotator.files import StrPath
from annotator.lexicons import DICTIONARY
from annotator.text import Change, Ledger


class DictionaryFile(NamedTuple):
    """A word list or a gazetteer that has been read, and is in no project yet."""

    name: str
    entries: list[dict[str, object]]


class Dictionaries:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    @property
    def names(self) -> list[str]:
        """The file names under which the dictionaries were added."""
        return list(self._ledger.records(DICTIONARY))

    def read(self, path: StrPath, warn: Callable[[str], object] | None = None) -> DictionaryFile:
        """Read a file for `add`. This is the slow part, and any thread can do it.

        `warn` is told what was assumed or not understood in the file. Without it, that is logged.
        Raises `AnnotatorError` if the file cannot be read.
        """
        from annotator.formats.csv_import import log_warning
        from annotator.formats.gazetteers.name_lists import read_gazetteer

        entries = [
            {key: value for key, value in entry._asdict().items() if value not in (None, "")}
            for entry in read_gazetteer(path, warn or log_warning)
        ]
        return DictionaryFile(Path(path).name, entries)

    def add(self, file: DictionaryFile, label: str) -> None:
        """Propose its names under `label` from the next cycle on. It replaces a dictionary of the same name."""
        record = {"label": label, "entries": file.entries}
        self._ledger.commit(Change(f"Add the dictionary {file.name}", records={(DICTIONARY, file.name): record}))

    def remove(self, name: str) -> None:
        self._ledger.commit(Change(f"Remove the dictionary {name}", records={(DICTIONARY, name): None}))
