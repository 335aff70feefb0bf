"""The user's own word lists and gazetteers. A project keeps their entries, so it needs their files no longer."""

from pathlib import Path

from annotator.files import StrPath
from annotator.lexicons import DICTIONARY
from annotator.text import Change


def adding_dictionary(path: StrPath, label: str) -> Change:
    """Reading is the slow part, and any thread can do it."""
    from annotator.formats.gazetteers import read_gazetteer

    entries = [
        {key: value for key, value in entry._asdict().items() if value not in (None, "")}
        for entry in read_gazetteer(path)
    ]
    name = Path(path).name
    return Change(f"Add the dictionary {name}", records={(DICTIONARY, name): {"label": label, "entries": entries}})


def removing_dictionary(name: str) -> Change:
    return Change(f"Remove the dictionary {name}", records={(DICTIONARY, name): None})
