"""The order in which a METS file lists the pages beside it."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from lxml.etree import _Element

from annotator.formats.containers import Node, read_content
from annotator.formats.safe_xml import parse_xml
from annotator.formats.volumes.folders import page_stem

_NAME = re.compile(r"(?i)(?![.~])(?:.*[._-])?mets(?:[._-].*)?\.xml")


def mets_of(pages: list[Node]) -> Node | None:
    """The METS file among the pages or, as Transkribus and OCR-D have it, the mets.xml in the folder above."""
    folder = pages[0].absolute().parent if isinstance(pages[0], Path) else pages[0].parent
    assert folder
    beside = min((file for file in folder.iterdir() if _NAME.fullmatch(file.name)), key=str, default=None)
    if isinstance(folder, Path):
        return beside or next(filter(Path.is_file, [folder.parent / "mets.xml"]), None)
    return beside or (folder.parent.children.get("mets.xml") if folder.parent else None)


def in_mets_order(pages: list[Node]) -> list[Node]:
    """Return the pages in the order of their METS file, if any. One not listed stays behind the one before it."""
    if not (mets := mets_of(pages)):
        return pages
    ranks: dict[str, int] = {}
    for link in _links(parse_xml(str(mets), read_content(mets))):
        ranks.setdefault(page_stem(re.split(r"[/\\]", unquote(link))[-1]), len(ranks))
    rank, page_ranks = -1, {}
    for page in pages:
        rank = page_ranks[page] = ranks.get(page_stem(page.name), rank)
    return sorted(pages, key=page_ranks.__getitem__)


def _links(mets: _Element) -> Iterator[str]:
    """Where the files of each page are, in the order of the physical structure."""
    links = {
        file.get("ID"): location.get("{http://www.w3.org/1999/xlink}href", "")
        for file in mets.iter("{*}file")
        for location in file.iterchildren("{*}FLocat")
    }
    maps = sorted(mets.iter("{*}structMap"), key=lambda each: each.get("TYPE", "").lower() == "logical")
    divisions = [each for each in maps[0].iter("{*}div") if each.find("{*}fptr") is not None] if maps else []
    # ORDER counts among siblings, so it can be compared only where all have one parent.
    numbered = [each for each in divisions if each.get("ORDER", "").isdecimal()]
    if numbered and len({each.getparent() for each in numbered}) == 1:
        divisions = sorted(numbered, key=lambda each: int(each.get("ORDER", "")))
    for division in divisions:
        for pointer in division.iterchildren("{*}fptr"):
            yield from (links[id] for part in pointer.iter("*") if (id := part.get("FILEID")) and id in links)
