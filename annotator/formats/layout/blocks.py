"""Pages, blocks and lines as a reader finds them, and what their types mean."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from annotator.formats.source_map import Box, Location, SourcePage, enclosing
from annotator.formats.transcript import Tag

if TYPE_CHECKING:
    from lxml.etree import _Element


class Role(StrEnum):
    """What a block is to the running text. The values of furniture are the types of TEI's `fw`."""

    TEXT = "text"
    HEADING = "heading"
    CELL = "cell"
    INSET = "inset"  # read where it stands, unless that is inside a word
    INITIAL = "initial"

    MARGINAL = "marginal"
    FOOTNOTE = "footnote"
    ENDNOTE = "endnote"
    FLOAT = "float"  # a caption, a stamp, a text box, words between the lines

    HEADER = "header"
    FOOTER = "footer"
    PAGE_NUMBER = "pageNum"
    SIGNATURE = "sig"
    CATCHWORD = "catch"


RUNNING = frozenset({Role.TEXT, Role.HEADING, Role.CELL, Role.INSET})
ASIDES = frozenset({Role.MARGINAL, Role.FOOTNOTE, Role.ENDNOTE, Role.FLOAT})
FURNITURE = frozenset({Role.HEADER, Role.FOOTER, Role.PAGE_NUMBER, Role.SIGNATURE, Role.CATCHWORD})

# The region types of PAGE and Transkribus, SegmOnto's zones and lines, and the labels of ALTO's tags.
_ROLES = {
    word: role
    for role, words in {
        Role.TEXT: "paragraph main",
        Role.HEADING: "heading headline",
        Role.CELL: "table",
        Role.INSET: "other advertisement",
        Role.INITIAL: "dropcapital dropcap initial",
        Role.MARGINAL: "marginalia margintext marginnote marginalnote sidenote",
        Role.FOOTNOTE: "footnote footnotecontinued",
        Role.ENDNOTE: "endnote",
        Role.FLOAT: "caption credit floating graphic illustration stamp seal digitizationartefact interlinear",
        Role.HEADER: "header pageheader runningtitle runninghead runningheader",
        Role.FOOTER: "footer pagefooter",
        Role.PAGE_NUMBER: "pagenumber numbering folionumber",
        Role.SIGNATURE: "signaturemark quiremarks",
        Role.CATCHWORD: "catchword",
    }.items()
    for word in words.split()
}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

# How a footnote begins: 1 Ibid., 2) See, ³, *), †, (a).
NOTE_START = re.compile(r"\s*(?:[(\[]?(?:\d{1,3}(?:[)\].]|\s|$)|[*†‡⁰¹²³⁴-⁹]|[a-z][)\]]))")


@dataclass(slots=True)
class Line:
    """The offsets of `tags` count in `text`. `role` is given where the line has a type of its own.

    `locate` says where the line stands in its file and, if it is given True, where its words do.
    It is called only for a source map, or to place an initial or a marginal note.
    """

    text: str
    locate: Callable[[bool], Location] | None = None
    tags: Sequence[Tag] = ()
    role: Role | None = None
    end: str = "\n"

    @property
    def box(self) -> Box | None:
        return self.locate(False).line_box if self.locate else None


@dataclass(slots=True)
class Block:
    """A region or paragraph. `sequel` is the block in which a note goes on, and `page` the index of its page.

    The paragraphs of one cell of a table have the same `cell`.
    """

    lines: list[Line]
    role: Role = Role.TEXT
    cell: int = 0
    page: int = 0
    sequel: "Block | None" = None

    @property
    def text(self) -> str:
        return "".join([line.text + line.end for line in self.lines]).strip()

    @property
    def box(self) -> Box | None:
        return enclosing(line.box for line in self.lines)


@dataclass(slots=True)
class PageLayout:
    """The blocks of a page in reading order. `number` is the printed one, and `member` the page's file in a volume."""

    blocks: list[Block]
    number: str = ""
    scan: SourcePage = field(default_factory=SourcePage)
    member: str = ""


@lru_cache(maxsize=256)
def role_of(kind: str) -> Role | None:
    """The role of a type such as "catch-word", "Running Title" or "MarginTextZone:note#1", if it is known."""
    word = re.sub(r"[\W\d_]", "", re.split("[:#]", kind)[0].lower())
    return _ROLES.get(word) or _ROLES.get(word.removesuffix("zone").removesuffix("line"))


def raised(text: str) -> str:
    """Superscript text with its digits as superscript characters, so that a note's mark is no part of a word."""
    return text.translate(_RAISED)


def spans_of(words: Iterable[str], line: str) -> Iterator[tuple[int, int]]:
    """Where each word stands in its line. The span is empty for one that the line lacks."""
    line, end = raised(line), 0
    for word in words:
        start = line.find(raised(word), end)
        start, end = (end, end) if start < 0 else (start, start + len(word))
        yield start, end


def in_order(elements: Iterable["_Element"], ranks: Mapping[str, int], key: str) -> list[tuple["_Element", bool]]:
    """The elements by the rank of their attribute `key` or of a holder's, each with whether the order leaves it out.

    One that is left out stays behind the one that the file has before it.
    """
    if not ranks:
        return [(element, False) for element in elements]
    ranked, rank = [], -1
    for element in elements:
        names = (holder.get(key, "") for holder in (element, *element.iterancestors()))
        own = next((ranks[name] for name in names if name in ranks), None)
        rank = rank if own is None else own
        ranked.append((rank, element, own is None))
    ranked.sort(key=lambda entry: entry[0])
    return [(element, is_left_out) for _, element, is_left_out in ranked]


def blocks_of(text: str, locate: Callable[[int, int, str, bool], Location]) -> list[Block]:
    """The paragraphs of a bare text. `locate` is first given a line's number, its offset in `text`, and the line."""
    blocks, offset = [Block([])], 0
    for number, whole in enumerate(text.splitlines(keepends=True), 1):
        if line := whole.rstrip():
            blocks[-1].lines.append(Line(line, partial(locate, number, offset, line)))
        elif blocks[-1].lines:
            blocks.append(Block([]))
        offset += len(whole)
    return blocks
