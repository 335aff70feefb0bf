"""The short way to a transcript, for a reader that knows only the text and the type of each region of a page."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from annotator.formats.layout.blocks import PageLayout, TextBlock, TextLine
from annotator.formats.layout.flow import transcribe_layouts
from annotator.formats.roles import Role, role_of
from annotator.formats.transcript import SourceTag, Transcript


class Block(NamedTuple):
    """A region's text, its type as PAGE or SegmOnto call it, and its names, whose offsets count in `text`."""

    text: str
    kind: str = ""
    names: Sequence[SourceTag] = ()


def transcribe_blocks(blocks: Iterable[Block], number: str = "") -> Transcript:
    """Return the text of one page. `number` is the printed one; if a block has it, it need not be given."""
    regions = [TextBlock([TextLine(text, tags=names)], role_of(kind) or Role.TEXT) for text, kind, names in blocks]
    return transcribe_layouts([PageLayout(regions, number)])
