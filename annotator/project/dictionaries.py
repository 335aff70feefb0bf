"""The user's own word lists and gazetteers. A project keeps their entries, so it needs their files no longer."""

from collections.abc import Callable
from pathlib import Path

from annotator.files import StrPath
from annotator.lexicons import DICTIONARY
from annotator.text import Change


def adding_dictionary(path: StrPath, label: str, warn: Callable[[str], object] | None = None) -> Change:
    """Reading is the slow part, and any thread can do it.

    `warn` is told what was assumed or not understood in the file. Without it, that is logged.
    """
    from annotator.formats.csv_tables import log_warning
    from annotator.formats.gazetteers.name_lists import read_gazetteer

    entries = [
        {key: value for key, value in entry._asdict().items() if value not in (None, "")}
        for entry in read_gazetteer(path, warn or log_warning)
    ]
    name = Path(path).name
    return Change(f"Add the dictionary {name}", records={(DICTIONARY, name): {"label": label, "entries": entries}})


def removing_dictionary(name: str) -> Change:
    return Change(f"Remove the dictionary {name}", records={(DICTIONARY, name): None})
