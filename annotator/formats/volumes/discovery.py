"""The volumes of a library: files, zips and folders of pages."""

import io
import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from annotator.errors import AnnotatorError
from annotator.files import StrPath
from annotator.formats.containers import (
    MAX_FOLDER_DEPTH,
    Member,
    Node,
    explained_file_errors,
    open_zip,
    read_content,
    uncompressed_name,
)
from annotator.formats.signatures import PAGES_MARK
from annotator.formats.source import check_size
from annotator.formats.volumes.folders import folder_contents, is_companion, listing
from annotator.formats.volumes.mets import in_mets_order, mets_of

_HATHI_PAGE = re.compile(r"0000\d{4}\.txt")
# The number that the zip format gives this system.
_UNIX = 3


def find_volumes(folder: StrPath) -> Iterator[Path]:
    """Every volume under `folder`, in a stable order. What cannot be read is there too, and fails on loading.

    A folder of pages is itself a volume. A zip of several counts as a folder, so a path may lead into it:
    workset.zip/volume.
    """
    top = Path(folder)
    pages, others = folder_contents(top)
    if _are_one_volume(pages):
        return _volumes(top, ())
    nodes, above = listing(top) if pages else others, (top.resolve(),)
    return (volume for node in nodes for volume in _volumes(top / node.name, above))


def _are_one_volume(pages: list[Node]) -> bool:
    """Whether the top folder is one volume. Its texts may be numbered too, so only HathiTrust's names count."""
    names = [uncompressed_name(page.name).lower() for page in pages]
    return bool(names) and all(_HATHI_PAGE.fullmatch(name) for name in names if name.endswith(".txt"))


def _volumes(path: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    try:
        with explained_file_errors(path):
            if path.is_dir():
                if path.resolve() in above:
                    return
                pages, others = folder_contents(path) if len(above) <= MAX_FOLDER_DEPTH else ([path], [])
                found, below = [path] if pages else [], [path / node.name for node in others]
            else:
                found, below = _zipped_volumes(path) if _is_zip(path) else [path], []
    except AnnotatorError:
        found, below = [path], []
    yield from found
    for child in below:
        yield from _volumes(child, (*above, path.resolve()))


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def _zipped_volumes(path: Path) -> list[Path]:
    top = open_zip(str(path), path)
    with top.archive:
        inside = [inner_path for inner_path, _ in _walk(top, Path())]
    return [path / inner_path for inner_path in inside] if len(inside) > 1 else [path]


def _walk(folder: Node, inner_path: Path) -> Iterator[tuple[Path, Node | list[Node]]]:
    """The volumes in a zip: where each is, and its file or its pages."""
    pages, others = folder_contents(folder)
    if pages:
        yield inner_path, pages
    for node in others:
        if node.is_dir():
            yield from _walk(node, inner_path / node.name)
        elif not is_companion(node):
            yield inner_path / node.name, node


def stamp(path: StrPath) -> tuple[int, int]:
    """Size and time of last change, to tell whether a volume has changed since it was read. Zeros if it is gone."""
    volume = Path(path)
    try:
        pages = folder_contents(volume).pages if volume.is_dir() else []
        files = [*pages, mets_of(pages)] if pages else [_outer_zip(volume)]
        states = [Path(str(file)).stat() for file in files if file]
    except (OSError, AnnotatorError):
        states = []
    return sum(state.st_size for state in states), max((state.st_mtime_ns for state in states), default=0)


def _outer_zip(path: Path) -> Path:
    """The zip into which `path` leads, or else `path`."""
    return next(filter(_is_zip, path.parents), path) if ".zip" in str(path).lower() else path


def read_volume(path: StrPath) -> tuple[str, bytes]:
    """The name and content of a volume. Pages come packed as one, which the format "pages" reads."""
    volume = Path(path)
    with explained_file_errors(volume):
        if _is_zip(volume):
            top = open_zip(str(volume), volume)
            with top.archive:
                return _read_zip(top)
        node = volume if _outer_zip(volume) is volume else _member(volume)
        if not node.is_dir():
            return uncompressed_name(node.name), read_content(node)
    if not (pages := folder_contents(node).pages):
        raise AnnotatorError(
            f"{volume} holds no pages (PAGE, ALTO or hOCR files, or text files named like 0001.txt); "
            "open its files one by one."
        )
    return volume.absolute().name, _pack(str(volume), [(Path(), pages)])


def _read_zip(top: Member) -> tuple[str, bytes]:
    volumes = list(_walk(top, Path()))
    paged = [(inner_path, pages) for inner_path, pages in volumes if isinstance(pages, list)]
    if paged and (paged[0][0] == Path() or len(volumes) == 1):
        return top.name, _pack(top.name, [(Path(), paged[0][1])])
    if paged and len(paged) == len(volumes):
        return top.name, _pack(top.name, paged)
    if len(volumes) == 1 and not isinstance(file := volumes[0][1], list):
        return uncompressed_name(file.name), read_content(file)
    if not volumes:
        raise AnnotatorError(f"{top.name} holds no text; if it holds scans, run OCR on them first.")
    raise AnnotatorError(f"{top.name} holds {len(volumes)} separate texts; unpack it and open them one by one.")


def _member(path: Path) -> Member:
    archive = _outer_zip(path)
    node = _shared_zip(archive, archive.stat().st_mtime_ns, os.getpid())
    for part in path.relative_to(archive).parts:
        if part not in node.children:
            raise AnnotatorError(f"{archive} holds no {path.relative_to(archive)}; check the name.")
        node = node.children[part]
    return node


@lru_cache(maxsize=1)
def _shared_zip(path: Path, changed: int, process: int) -> Member:
    """Open a zip once for all its volumes, to avoid quadratic time. `process` keeps forks from sharing the file."""
    return open_zip(str(path), path)


def _pack(name: str, folders: list[tuple[Path, list[Node]]]) -> bytes:
    """Return the pages as one uncompressed zip, in their order."""
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        archive.comment = PAGES_MARK
        for inner_path, pages in folders:
            for page in in_mets_order(pages):
                data = read_content(page)
                check_size(f"{name}, with all its pages,", packed.tell() + len(data))
                info = ZipInfo((inner_path / uncompressed_name(page.name)).as_posix().encode(errors="replace").decode())
                # The same pages give the same bytes on every system.
                info.create_system = _UNIX
                archive.writestr(info, data)
    return packed.getvalue()
