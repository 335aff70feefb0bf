"""From the blocks of a page to a reading text, and from pages to a volume."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from annotator.formats.plain import transcribe_pages
from annotator.formats.transcript import Name, Transcript
from annotator.text import Markup, Page
from annotator.text.folding import LINE_END_HYPHEN

# The region types of PAGE and Transkribus, and SegmOnto's zones.
_FURNITURE = {
    **dict.fromkeys(("header", "runningtitlezone"), "header"),
    **dict.fromkeys(("page-number", "numberingzone"), "pageNum"),
    **dict.fromkeys(("signature-mark", "quiremarkszone"), "sig"),
    "catch-word": "catch",
    "footer": "footer",
}
_MARKUP = {
    "heading": "head",
    **dict.fromkeys(("marginalia", "footnote", "footnote-continued", "endnote", "margintextzone"), "note"),
}
_INITIALS = {"drop-capital", "dropcapitalzone"}
_BROKEN_WORD = re.compile(rf"[\w\u0300-\u036f]{LINE_END_HYPHEN}\Z")


class Block(NamedTuple):
    """A region or paragraph. The offsets of `names` count in `text`, which has no line end after its last line."""

    text: str
    kind: str = ""
    names: Sequence[Name] = ()


def transcribe_blocks(blocks: Iterable[Block], number: str = "") -> Transcript:
    """One page. `number` is the printed one; if a block has it, it need not be given."""
    filled = [block._replace(kind=block.kind.lower().partition(":")[0]) for block in blocks if block.text.strip()]
    page = Transcript()
    if number := number or next((block.text for block in filled if _FURNITURE.get(block.kind) == "pageNum"), ""):
        page.add_page(" ".join(number.split()))
    last = ""
    for index, block in enumerate(filled, 1):
        if block.kind in _FURNITURE:
            page.add_furniture(_FURNITURE[block.kind], block.text.strip())
            continue
        if last.endswith("\n") and not (block.text[0].islower() and _BROKEN_WORD.search(last[-20:])):
            page.add("\n")
        # An initial is the first letter of the block after it.
        last = block.text + ("" if block.kind in _INITIALS and index < len(filled) else "\n")
        start = page.add(last)
        page.names += [name._replace(start=start + name.start, end=start + name.end) for name in block.names]
        if block.kind in _MARKUP:
            page.markup.append(Markup(start, start + len(block.text), _MARKUP[block.kind]))
    return page


def join_pages(pages: Sequence[tuple[str, Transcript]]) -> Transcript:
    """A page keeps its printed number, and else gets the one beside it. Furniture is looked for if none is marked."""
    if not any(page.names or page.markup or page.margins for _, page in pages):
        return transcribe_pages((number, page.text) for number, page in pages)
    volume = Transcript()
    for number, page in pages:
        if not any(isinstance(item, Page) for item in page.margins):
            volume.add_page(number)
        volume.extend(page)
        if page.length and not page.text.endswith("\n"):
            volume.add("\n")
    return volume


def one_or_many(pages: Sequence[Transcript]) -> Transcript:
    """The pages of one file. A lone page does not know its place in the volume, so it is given no number."""
    return pages[0] if len(pages) == 1 else join_pages([(str(number), page) for number, page in enumerate(pages, 1)])
