"""What `--out` may replace: only a file that a command wrote there, and that nobody has changed since.

An export with no decision is the edition itself, so no mark in a file can tell whose it is. The digest of each output
is kept in the data folder instead.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.home import data_folder, name_for

_Stamp = tuple[int, int]


@contextmanager
def claiming(*paths: Path) -> Iterator[None]:
    """Around the writing of these files. A folder stands for all the files in it."""
    before = _stamps(paths)
    for file in before:
        if (recorded := _recorded(file)) != _digest(file):
            cause = "was changed after this program wrote it" if recorded else "is no earlier output of this program"
            raise AnnotatorError(f"{file} {cause}, and is never overwritten; choose another name, or move it away.")
    try:
        yield
    finally:
        # A data folder that cannot be written must not fail the work that is done.
        with suppress(AnnotatorError, OSError):
            for file, stamp in _stamps(paths).items():
                if stamp != before.get(file):
                    _record_of(file).write_bytes(_digest(file))


def _stamps(paths: Iterable[Path]) -> dict[Path, _Stamp]:
    """Of the files that hold something to lose."""
    files = (file for path in paths for file in (sorted(path.glob("[!.]*")) if path.is_dir() else [path]))
    states = {file: file.stat() for file in files if file.is_file()}
    return {file: (state.st_ino, state.st_mtime_ns) for file, state in states.items() if state.st_size}


def _digest(file: Path) -> bytes:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def _recorded(file: Path) -> bytes:
    try:
        return _record_of(file).read_bytes()
    except (AnnotatorError, OSError):
        return b""


def _record_of(file: Path) -> Path:
    return data_folder("outputs") / name_for(file)
