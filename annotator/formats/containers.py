"""Files on disk, compressed files and zips. Nothing is unpacked to disk, nor beyond the limit of size."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from annotator.errors import AnnotatorError
from annotator.formats.source import check_size

# The limits against bombs are set by hand.
MAX_MEMBERS = 200_000
MAX_FOLDER_DEPTH = 64
# Far beyond what text and XML shrink by. Up to `_HARMLESS_BYTES`, the ratio does not matter.
MAX_RATIO = 200
_HARMLESS_BYTES = 16 << 20
COMPRESSIONS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}

_CHUNK_BYTES = 1 << 20
_DAMAGE = (EOFError, BadZipFile, zlib.error, lzma.LZMAError, NotImplementedError, ValueError)


@dataclass(eq=False)
class Member:
    """A file or folder in a zip, with as much of `Path` as walking and reading need."""

    archive: ZipFile
    name: str
    info: ZipInfo | None = None
    children: dict[str, "Member"] = field(default_factory=dict)
    parent: "Member | None" = field(default=None, repr=False)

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
        check_size(str(self), self.info.file_size)
        return self.archive.open(self.info)


Node = Path | Member


@contextmanager
def explained_file_errors(name: object) -> Iterator[None]:
    """Turn the errors of opening or unpacking the file `name` into an `AnnotatorError`."""
    try:
        yield
    except (OSError, *_DAMAGE) as error:
        if isinstance(error, OSError) and error.strerror:
            raise AnnotatorError(f"{name} could not be opened ({error.strerror}); check its name and place.") from error
        raise AnnotatorError(f"{name} is damaged and cannot be unpacked ({error}); get a fresh copy.") from error


def check_ratio(name: str, size: int, packed: int) -> None:
    """Raise `AnnotatorError` if `packed` bytes unpack to a `size` that suggests a bomb."""
    if size > max(_HARMLESS_BYTES, MAX_RATIO * packed):
        raise AnnotatorError(
            f"{name} unpacks to over {MAX_RATIO} times its size, the limit against bombs; unpack it if you trust it."
        )


def uncompressed_name(name: str) -> str:
    """The name of a file once it is uncompressed."""
    stem, dot, suffix = name.rpartition(".")
    return stem if stem and dot + suffix.lower() in COMPRESSIONS else name


def read_chunks(file: Node, length: int = 0) -> Generator[bytes, None, None]:
    """The content of a file, uncompressed as it is read."""
    uncompress = COMPRESSIONS.get(file.name.removeprefix(uncompressed_name(file.name)).lower())
    with explained_file_errors(file):
        # Opening a pipe would wait for ever.
        if isinstance(file, Path) and file.exists() and not file.is_file():
            raise AnnotatorError(f"{file} is not an ordinary file; choose a file.")
        with file.open("rb") as raw:
            stream, size, stored = uncompress(raw) if uncompress else raw, 0, _stored_size(file)
            while chunk := stream.read(length or _CHUNK_BYTES):
                size += len(chunk)
                check_ratio(str(file), size, min(raw.tell(), stored))
                yield chunk


def read_head(file: Node, length: int) -> bytes:
    """Return the first `length` bytes of a file, uncompressed."""
    with closing(read_chunks(file, length)) as chunks:
        return next(chunks, b"")


def read_content(file: Node) -> bytes:
    """Return all of a file, uncompressed. Raises `AnnotatorError` if it cannot be read or is too large."""
    check_size(str(file), _stored_size(file))
    return join_chunks(str(file), read_chunks(file))


def join_chunks(name: str, chunks: Iterable[bytes]) -> bytes:
    """Return the chunks as one. Raises `AnnotatorError` as soon as they are too large."""
    kept, size = [], 0
    for chunk in chunks:
        size += len(chunk)
        check_size(name, size)
        kept.append(chunk)
    return b"".join(kept)


def _stored_size(file: Node) -> int:
    with explained_file_errors(file):
        return file.stat().st_size if isinstance(file, Path) else file.packed_size


def open_zip(name: str, content: Path | bytes) -> Member:
    """Return the top folder of a zip, which is given as a path or as bytes. The caller closes its `archive`.

    `name` is for messages. Raises `AnnotatorError` if the zip is damaged, locked or past a limit, or if a path in it
    leads outside.
    """
    with explained_file_errors(name):
        archive = ZipFile(io.BytesIO(content) if isinstance(content, bytes) else content)
    archive.filename = name
    try:
        return _tree(name, archive)
    except AnnotatorError:
        archive.close()
        raise


def _tree(name: str, archive: ZipFile) -> Member:
    infos = archive.infolist()
    if len(infos) > MAX_MEMBERS:
        raise AnnotatorError(f"{name} holds more than the limit of {MAX_MEMBERS:,} files; unpack it first.")
    check_ratio(name, sum(info.file_size for info in infos), sum(info.compress_size for info in infos))
    top = Member(archive, Path(name).name)
    for info in infos:
        *folders, last = _checked_parts(name, info)
        folder = top
        for part in folders:
            if part not in folder.children:
                folder.children[part] = Member(archive, part, parent=folder)
            folder = folder.children[part]
        if last:
            folder.children[last] = Member(archive, last, info, parent=folder)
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
