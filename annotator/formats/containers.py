"""Files on disk, compressed files and zips. Nothing is unpacked to disk, nor beyond the limit of size."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from annotator.errors import AnnotatorError
from annotator.files import StrPath
from annotator.formats.source import check_size

MAX_MEMBERS = 200_000
MAX_FOLDER_DEPTH = 64
# Text shrinks to a fifth and XML to a fiftieth. Below the harmless size, the ratio does not matter.
MAX_RATIO = 200
_HARMLESS = 16 << 20
COMPRESSIONS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}

_CHUNK = 8 << 20
_DAMAGE = (EOFError, BadZipFile, zlib.error, lzma.LZMAError, NotImplementedError, ValueError)


@dataclass(eq=False)
class Member:
    """A file or folder in a zip, with as much of `Path` as walking and reading need."""

    archive: ZipFile
    name: str
    info: ZipInfo | None = None
    children: dict[str, "Member"] = field(default_factory=dict)

    def __str__(self) -> str:
        return f"{self.archive.filename}/{self.info.filename if self.info else self.name}"

    @property
    def packed_size(self) -> int:
        return self.info.compress_size if self.info else 0

    def is_dir(self) -> bool:
        return self.info is None

    def iterdir(self) -> Iterator["Member"]:
        return iter(self.children.values())

    def open(self, mode: str) -> IO[bytes]:
        assert self.info
        check_unpacked(str(self), self.info.file_size, self.packed_size)
        return self.archive.open(self.info)


Node = Path | Member


@contextmanager
def opening(name: object) -> Iterator[None]:
    """Say in the user's terms why a file cannot be opened or unpacked."""
    try:
        yield
    except (OSError, *_DAMAGE) as error:
        if isinstance(error, OSError) and error.strerror:
            raise AnnotatorError(f"{name} could not be opened ({error.strerror}); check its name and place.") from error
        raise AnnotatorError(f"{name} is damaged and cannot be unpacked ({error}); get a fresh copy.") from error


def check_unpacked(name: str, size: int, packed: int) -> None:
    check_size(f"{name}, once unpacked,", size)
    if size > max(_HARMLESS, MAX_RATIO * packed):
        raise AnnotatorError(
            f"{name} unpacks to over {MAX_RATIO} times its size, the limit against bombs; unpack it if you trust it."
        )


def plain_name(name: str) -> str:
    """The name of a file once it is uncompressed."""
    stem, dot, suffix = name.rpartition(".")
    return stem if stem and dot + suffix.lower() in COMPRESSIONS else name


@contextmanager
def open_file(file: Node) -> Iterator[IO[bytes]]:
    """The content of a file, uncompressed as it is read."""
    uncompress = COMPRESSIONS.get(file.name.removeprefix(plain_name(file.name)).lower())
    with opening(file):
        # Opening a pipe would wait for ever.
        if isinstance(file, Path) and file.exists() and not file.is_file():
            raise AnnotatorError(f"{file} is not an ordinary file; choose a file.")
        with file.open("rb") as stream:
            yield uncompress(stream) if uncompress else stream


def read_content(file: Node) -> bytes:
    chunks, size = [], 0
    with open_file(file) as stream:
        packed = file.stat().st_size if isinstance(file, Path) else file.packed_size
        check_size(str(file), packed)
        while chunk := stream.read(_CHUNK):
            size += len(chunk)
            check_unpacked(str(file), size, packed)
            chunks.append(chunk)
    return b"".join(chunks)


def read_file(path: StrPath) -> tuple[str, bytes]:
    """The name and content of a file that may be compressed."""
    return plain_name(Path(path).name), read_content(Path(path))


def open_zip(name: str, content: Path | bytes) -> Member:
    """The top folder of a zip. Closing its `archive` is left to the caller."""
    with opening(name):
        archive = ZipFile(io.BytesIO(content) if isinstance(content, bytes) else content)
    archive.filename = name
    try:
        return _tree(name, archive)
    except AnnotatorError:
        archive.close()
        raise


def _tree(name: str, archive: ZipFile) -> Member:
    if len(archive.infolist()) > MAX_MEMBERS:
        raise AnnotatorError(f"{name} holds more than the limit of {MAX_MEMBERS:,} files; unpack it first.")
    top = Member(archive, Path(name).name)
    for info in archive.infolist():
        *folders, last = _checked_parts(name, info)
        folder = top
        for part in folders:
            if part not in folder.children:
                folder.children[part] = Member(archive, part)
            folder = folder.children[part]
        if last:
            folder.children[last] = Member(archive, last, info)
    return top


def _checked_parts(name: str, info: ZipInfo) -> list[str]:
    path = info.filename.replace("\\", "/")
    *folders, last = path.split("/")
    if ".." in (*folders, last) or re.search(r"^/|(?:^|/)[A-Za-z]:", path):
        raise AnnotatorError(f"{name} holds a path that leads outside it ({path}); get a clean copy.")
    if len(folders) > MAX_FOLDER_DEPTH:
        raise AnnotatorError(f"{name} nests folders deeper than the limit of {MAX_FOLDER_DEPTH}; unpack it first.")
    if info.flag_bits & 1:
        raise AnnotatorError(f"{name} is locked with a password; unpack it first.")
    # Only with these two does `zipfile` keep to the size that a member declares.
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise AnnotatorError(f"{name} is packed by an unusual method; unpack it first.")
    return [*(folder for folder in folders if folder not in ("", ".")), last]
