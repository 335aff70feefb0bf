"""Where the shipped files are, and the one way in which a file is written."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from annotator.errors import AnnotatorError

StrPath = str | os.PathLike[str]


def resource(*parts: str) -> Path:
    return Path(import_module("annotator.resources").__path__[0], *parts)


def sample(name: str) -> Path:
    return Path(import_module("annotator.sample_texts").__path__[0], name)


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """A scratch file that takes the place of `path` only if the block ends well."""
    target = Path(path).resolve()
    scratch = target.parent / f".{os.urandom(6).hex()}{target.suffix}"
    try:
        scratch.touch(exist_ok=False)
        try:
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise AnnotatorError(f"{path} could not be written ({error.strerror}); choose another place.") from error


def write_whole(path: StrPath, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)
