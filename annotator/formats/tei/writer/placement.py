"""Where in a TEI file the tags for a span of its reading text can go."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from typing import NamedTuple

from annotator.formats.tei.elements import ALTERNATIVES, BARRED, CONTAINERS, NAMED, PHRASES, SEALED, TOPOGRAPHIC
from annotator.formats.tei.outline import CDATA, CDATA_END, CDATA_START
from annotator.formats.tei.reader.reading_text import ReadingText
from annotator.formats.tei.reader.run_offsets import RunOffsets
from annotator.formats.tei.writer.splicing import START_TAG, Edit
from annotator.text.spans import trimmed

_HELD = PHRASES | set(NAMED) | {"", CDATA}
_NO_HOSTS = SEALED | ALTERNATIVES
_WRAPPED_WHOLE = _NO_HOSTS | {CDATA}
_WORDS = re.compile(r"\S")


class Piece(NamedTuple):
    """A range of the file that one element can go around, and the element that it lies in."""

    start: int
    end: int
    holder: int


class Placer:
    """Finds the ranges of a file that new tags can go around. `unwrapped` are the elements that lose their tags."""

    def __init__(self, reading: ReadingText, unwrapped: Collection[int]) -> None:
        self._reading = reading
        self._outline = reading.outline
        self._unwrapped = unwrapped
        self._offsets = RunOffsets(reading)

    def place(self, start: int, end: int) -> tuple[Piece, ...]:
        """Return as few pieces as the markup allows for a span, which neither starts nor ends with white space."""
        reading, outline = self._reading, self._outline
        pieces: list[Piece] = []
        last_slot = 0
        run = bisect_right(reading.starts, start) - 1
        while run < len(reading.starts) and (at := reading.starts[run]) < end:
            if not reading.runs[run]:  # It was only a hyphen.
                run += 1
                continue
            first_slot = slot = reading.slots[run]
            around, holder = self._climb(slot, start, end)
            if not around and run in reading.glyphs:
                around = slot
            if around:
                first, last = outline.range(around)
                first_slot, slot = around - 1, outline.partners[around]
                run = max(run, bisect_left(reading.starts, reading.positions[slot]) - 1)
            else:
                first, last = self._offsets.range_in_file(run, start - at, end - at)
            if first == last or outline.tags[holder].name in BARRED:
                slot = last_slot
            elif pieces and pieces[-1].holder == holder and self._can_hold(last_slot, first_slot):
                pieces[-1] = Piece(pieces[-1].start, last, holder)
            else:
                while pieces and first <= pieces[-1].start < last:
                    pieces.pop()
                pieces.append(Piece(first, last, holder))
            last_slot = slot
            run += 1
        return tuple(pieces)

    def elements_of(self, piece: Piece) -> Iterator[int]:
        """The element that a piece is, and the one that it fills, if any."""
        outline, xml = self._outline, self._outline.xml
        first = (bisect_right(outline.offsets, piece.start) - 1) // 2
        if outline.range(first) == piece[:2]:
            yield first
        start, end = outline.tag_range(piece.holder)[1], outline.tag_range(outline.partners[piece.holder])[0]
        if not _WORDS.search(xml, start, piece.start) and not _WORDS.search(xml, piece.end, end):
            yield piece.holder

    def fitted(self, edit: Edit) -> Edit:
        """Return the edit so that its tag stands outside a CDATA section and, in a `line` or `zone`, inside a `seg`."""
        outline, text = self._outline, edit.text
        holder = outline.holder_at(edit.start)
        in_cdata = outline.name(holder) == CDATA
        if outline.name(self._kept_ancestor(outline.parent(holder) if in_cdata else holder)) in TOPOGRAPHIC:
            text = f"<{outline.prefix}seg>{text}" if edit.phase == START_TAG else f"{text}</{outline.prefix}seg>"
        return edit._replace(text=CDATA_END + text + CDATA_START if in_cdata else text)

    def _climb(self, slot: int, start: int, end: int) -> tuple[int, int]:
        """The outermost element around the text in a slot that the span takes in whole (or 0), and what holds that."""
        reading, outline = self._reading, self._outline
        holder = self._kept_ancestor(outline.holders[slot])
        around, element = 0, holder
        passage = reading.deleted_passages.get(slot)
        while element and element not in reading.asides:
            name = outline.tags[element].name
            opens, closes = reading.positions[element], reading.positions[outline.partners[element]]
            if passage and not passage[0] < element < outline.partners[element] <= passage[1]:
                break
            is_sealed = element == holder and name in _NO_HOSTS
            # An element's position is that before the white space in front of its words.
            if not is_sealed and (closes > end or trimmed(reading.text, opens, closes)[0] < start):
                break
            parent = self._kept_ancestor(outline.parent(element))
            is_whole_span = opens <= start and closes >= end
            can_be_wrapped = name in _HELD and outline.name(parent) not in CONTAINERS
            if can_be_wrapped and (not is_whole_span or name in _WRAPPED_WHOLE):
                around, holder = element, parent
            element = parent
        return around, holder

    def _kept_ancestor(self, element: int) -> int:
        while element in self._unwrapped:
            element = self._outline.parent(element)
        return element

    def _can_hold(self, slot: int, later_slot: int) -> bool:
        """Whether a name may hold the tags between two texts of one element."""
        outline, passages = self._outline, self._reading.deleted_passages
        if passages and passages.get(slot) != passages.get(later_slot):
            return False
        while slot < later_slot:
            tag = slot + 1
            if min(tag, outline.partners[tag]) in self._unwrapped:
                slot = tag
            elif outline.tags[tag].name in _HELD:
                slot = outline.partners[tag]
            else:
                return False
        return True
