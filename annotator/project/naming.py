"""Finding free names for documents and files."""

import re
from collections.abc import Iterable, Iterator
from itertools import count

_UNFIT_FOR_FILE_NAMES = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^\.|^$')
_LONGEST_STEM = 200  # bytes; most file systems allow 255 for the whole name


def numbered(name: str) -> Iterator[str]:
    """Yield "name", "name (2)", "name (3)" and so on."""
    yield name
    yield from (f"{name} ({number})" for number in count(2))


def file_stems(names: Iterable[str]) -> Iterator[str]:
    """File names that stay inside the folder and apart, also where the file system ignores letter case."""
    taken: set[str] = set()
    for name in names:
        fit = _UNFIT_FOR_FILE_NAMES.sub("_", name).encode()[:_LONGEST_STEM].decode(errors="ignore")
        stem = next(stem for stem in numbered(fit) if stem.casefold() not in taken)
        taken.add(stem.casefold())
        yield stem
