"""Pages, blocks and lines as a reader finds them, and what their types mean."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from lxml.etree import _Element

from annotator.formats.roles import Role
from annotator.formats.source_locations import Box, Location, SourcePage, enclosing
from annotator.formats.transcript import SourceTag

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# The letters that `folding.NOTE_MARK` knows. Others that are raised mostly end an abbreviation.
_RAISED_MARKS = _RAISED | str.maketrans("abc", "ᵃᵇᶜ")


@dataclass(slots=True)
class TextLine:
    """A line of a page. The offsets of `tags` count in `text`, and `role` is given if it has a type of its own.

    `locate(with_words)` returns where the line stands in its file. It is called only for a source map, or to place
    an initial or a marginal note. `end` is what follows the line in the reading text.
    """

    text: str
    locate: Callable[[bool], Location] | None = None
    tags: Sequence[SourceTag] = ()
    role: Role | None = None
    end: str = "\n"

    @property
    def box(self) -> Box | None:
        return self.locate(False).line_box if self.locate else None


@dataclass(slots=True)
class TextBlock:
    """A region or paragraph. `sequel` is the block in which a note goes on, and `page` the index of its page.

    The paragraphs of one cell of a table have the same `cell`.
    """

    lines: list[TextLine]
    role: Role = Role.TEXT
    cell: int = 0
    page: int = 0
    sequel: "TextBlock | None" = None

    @property
    def text(self) -> str:
        return "".join([line.text + line.end for line in self.lines]).strip()

    @property
    def box(self) -> Box | None:
        return enclosing(line.box for line in self.lines)


@dataclass(slots=True)
class PageLayout:
    """The blocks of a page in reading order. `number` is the printed one, and `member` the page's file in a volume."""

    blocks: list[TextBlock]
    number: str = ""
    scan: SourcePage = field(default_factory=SourcePage)
    member: str = ""


def as_superscript(text: str) -> str:
    """Return the text with its digits, or a lone a, b or c, raised, so that a note's mark is no part of a word."""
    return text.translate(_RAISED_MARKS if len(text.strip(" ()")) == 1 else _RAISED)


def spans_of(words: Iterable[str], line: str) -> Iterator[tuple[int, int]]:
    """Where each word stands in its line. The span is empty for one that the line lacks."""
    line, end = line.translate(_RAISED_MARKS), 0
    for word in words:
        start = line.find(word.translate(_RAISED_MARKS), end)
        start, end = (end, end) if start < 0 else (start, start + len(word))
        yield start, end


def in_order(elements: Iterable[_Element], ranks: Mapping[str, int], key: str) -> list[tuple[_Element, bool]]:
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


def blocks_of(text: str, locate: Callable[[int, int, str, bool], Location]) -> list[TextBlock]:
    """The paragraphs of a bare text. `locate` is first given a line's number, its offset in `text`, and the line."""
    blocks, offset = [TextBlock([])], 0
    for number, whole in enumerate(text.splitlines(keepends=True), 1):
        if line := whole.rstrip():
            blocks[-1].lines.append(TextLine(line, partial(locate, number, offset, line)))
        elif blocks[-1].lines:
            blocks.append(TextBlock([]))
        offset += len(whole)
    return blocks
