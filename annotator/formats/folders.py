"""Which files of a folder or zip are the pages of one volume."""

import re
from collections import defaultdict
from itertools import islice
from typing import NamedTuple

from annotator.errors import AnnotatorError
from annotator.formats.containers import Node, opening, plain_name, read_head
from annotator.formats.safe_xml import root_name
from annotator.formats.signatures import is_hocr

IMAGE_SUFFIXES = {"jpg", "jpeg", "jp2", "png", "tif", "tiff", "gif", "bmp", "webp"}
PAGE_NUMBER = re.compile(r"\d+[rv]?")
# The richest first. Transkribus exports each kind into a subfolder of that name.
_KINDS = ("page", "alto", "hocr", "txt")
_ROOTS = {"PcGts": "page", "alto": "alto", "mets": "companion", "trpDoc": "companion"}
_MARKUP_SUFFIXES = {"xml", "alto", "page", "hocr", "html", "xhtml", "htm"}
_COMPANION_STEMS = {"metadata", "mets", "log", "readme", "license", "licence", "checksum", "volume-rights"}
_LITTER = re.compile(r"\.|~\$|(?:__MACOSX|thumbs\.db|desktop\.ini)$", re.IGNORECASE)
_HEAD = 8192
_TRIED = 20


class Contents(NamedTuple):
    """If there are `pages`, the folder is a volume, and `others` is what does not belong to it."""

    pages: list[Node]
    others: list[Node]


def is_companion(file: Node) -> bool:
    """Whether it is the sort of file that comes with a text without being one."""
    stem, suffix = _split(file)
    return suffix in IMAGE_SUFFIXES or stem.lower() in _COMPANION_STEMS or stem.lower().endswith(".mets")


def listing(folder: Node) -> list[Node]:
    """What the user sees in a folder, with 2 before 10, 1r before 1v, and 3 before 3-bis."""
    with opening(folder):
        nodes: list[Node] = [node for node in folder.iterdir() if not _LITTER.match(node.name)]
    return sorted(nodes, key=lambda node: (_padded(node.name).casefold().split("."), node.name))


def _padded(name: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name)


def sort_out(folder: Node) -> Contents:
    nodes = listing(folder)
    with opening(folder):
        exports = {node.name.lower(): node for node in nodes if node.name.lower() in _KINDS and node.is_dir()}
        rest = [node for node in nodes if node not in exports.values()]
        for place in (nodes, *(listing(exports[kind]) for kind in _KINDS if kind in exports)):
            if pages := _pages(place):
                stems = {_split(page)[0] for page in pages}
                return Contents(pages, [node for node in rest if node.is_dir() or _stands_alone(node, stems)])
    return Contents([], nodes)


def _stands_alone(file: Node, stems: set[str]) -> bool:
    return _split(file)[0] not in stems and _kind(file) == "other"


def _may_be_page(node: Node) -> bool:
    return not is_companion(node) and not node.is_dir()


def _pages(nodes: list[Node]) -> list[Node]:
    # A library of many thousand TEI files need not be opened to see that it is no volume.
    tried = (file for order in (nodes, nodes[::-1]) for file in islice(filter(_may_be_page, order), _TRIED))
    if not any(_kind(file) in _KINDS for file in tried):
        return []
    files = list(filter(_may_be_page, nodes))
    kinds = {file: _kind(file) for file in files}
    stems = defaultdict(set)
    for file, kind in kinds.items():
        stems[kind].add(_split(file)[0])
    if len(stems["txt"]) <= len(stems["other"] - stems["txt"]):
        del stems["txt"]
    # A page that only a poorer kind has, or that is damaged, is still a page of the volume.
    pages: dict[str, Node] = {}
    for wanted in (*_KINDS, "damaged"):
        for file, kind in kinds.items():
            if kind == wanted and stems[kind] and (pages or kind != "damaged"):
                pages.setdefault(_split(file)[0], file)
    chosen = set(pages.values())
    return [file for file in files if file in chosen]


def _split(file: Node) -> tuple[str, str]:
    stem, dot, suffix = plain_name(file.name).rpartition(".")
    return (stem, suffix.lower()) if dot else (suffix, "")


def _kind(file: Node) -> str:
    stem, suffix = _split(file)
    if is_companion(file):
        return "companion"
    if suffix not in _MARKUP_SUFFIXES:
        return "txt" if suffix == "txt" and PAGE_NUMBER.fullmatch(stem) else "other"
    try:
        head = read_head(file, _HEAD)
    except AnnotatorError:
        return "damaged"
    root = root_name(head)
    if is_hocr(head):
        return "hocr"
    return _ROOTS.get(root, "other") if root else "damaged"
