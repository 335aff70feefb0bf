"""Where in a TEI file the tags for a span of its reading text can go."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from operator import itemgetter
from typing import NamedTuple

from annotator.formats.tei.outline import CDATA, CDATA_END, CDATA_START, TCP_BREAKS
from annotator.formats.tei.reader.reading_text import Reading
from annotator.formats.tei.vocabulary import ALTERNATIVES, BARRED, CONTAINERS, NAMED, PHRASES, SEALED, TOPOGRAPHIC
from annotator.formats.tei.writer.splicing import START_TAG, Edit
from annotator.text.spans import trimmed

_HELD = PHRASES | set(NAMED) | {"", CDATA}
_NO_HOSTS = SEALED | ALTERNATIVES
_WRAPPED_WHOLE = _NO_HOSTS | {CDATA}
_READ_START = itemgetter(0)
_WORDS = re.compile(r"\S")
_IRREGULAR = re.compile(rf"\s\s+|&[^\s&;<]+;|[{TCP_BREAKS}]")


class Piece(NamedTuple):
    """A range of the file that one element can go around, and the element that it lies in."""

    start: int
    end: int
    holder: int


class Placer:
    """`dissolved` are the elements whose tags the export takes out."""

    def __init__(self, reading: Reading, dissolved: Collection[int]) -> None:
        self._reading = reading
        self._outline = reading.outline
        self._dissolved = dissolved
        self._irregularities: dict[int, list[tuple[int, int, int, int]]] = {}

    def place(self, start: int, end: int) -> tuple[Piece, ...]:
        """As few pieces as the markup allows. The span neither starts nor ends with white space."""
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
                first, last = self._range_in_run(run, start - at, end - at)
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
        """A new tag leaves a CDATA section, and stands in a `line` only inside a `seg`."""
        outline, text = self._outline, edit.text
        holder = outline.holder_at(edit.start)
        in_cdata = outline.name(holder) == CDATA
        if outline.name(self._standing(outline.parent(holder) if in_cdata else holder)) in TOPOGRAPHIC:
            text = f"<{outline.prefix}seg>{text}" if edit.phase == START_TAG else f"{text}</{outline.prefix}seg>"
        return edit._replace(text=CDATA_END + text + CDATA_START if in_cdata else text)

    def _climb(self, slot: int, start: int, end: int) -> tuple[int, int]:
        """The outermost element around the text in a slot that the span takes in whole (or 0), and what holds that."""
        reading, outline = self._reading, self._outline
        holder = self._standing(outline.holders[slot])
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
            parent = self._standing(outline.parent(element))
            is_whole_span = opens <= start and closes >= end
            can_be_wrapped = name in _HELD and outline.name(parent) not in CONTAINERS
            if can_be_wrapped and (not is_whole_span or name in _WRAPPED_WHOLE):
                around, holder = element, parent
            element = parent
        return around, holder

    def _standing(self, element: int) -> int:
        while element in self._dissolved:
            element = self._outline.parent(element)
        return element

    def _can_hold(self, slot: int, later_slot: int) -> bool:
        """Whether a name may hold the tags between two texts of one element."""
        outline, passages = self._outline, self._reading.deleted_passages
        if passages and passages.get(slot) != passages.get(later_slot):
            return False
        while slot < later_slot:
            tag = slot + 1
            if min(tag, outline.partners[tag]) in self._dissolved:
                slot = tag
            elif outline.tags[tag].name in _HELD:
                slot = outline.partners[tag]
            else:
                return False
        return True

    def _range_in_run(self, run: int, start: int, end: int) -> tuple[int, int]:
        """Where a part of a run is in the file. An edge inside an entity takes in the whole reference."""
        words, slot = self._reading.runs[run], self._reading.slots[run]
        start, end = start if start > 0 else 0, end if end < len(words) else len(words)
        if skipped := self._reading.skipped.get(run):
            words, start, end = " " * skipped + words, start + skipped, end + skipped
        base = self._outline.offsets[2 * slot + 1]
        if not (found := self._irregularities.get(run)):
            found = self._irregularities[run] = self._find_irregularities(slot, words)
        if len(found) == 1:
            return base + found[0][3] + start, base + found[0][3] + end
        _, read_end, raw_start, raw_end = found[bisect_right(found, start, key=_READ_START) - 1]
        first = raw_start if start < read_end else raw_end + start - read_end
        _, read_end, _, raw_end = found[bisect_left(found, end, key=_READ_START) - 1]
        return base + first, base + raw_end + max(end - read_end, 0)

    def _find_irregularities(self, slot: int, words: str) -> list[tuple[int, int, int, int]]:
        """Where the run and the file differ in length: start and end in the one, and in the other."""
        raw = self._outline.texts[slot]
        shift = len(raw) - len(raw.lstrip())
        found = [(0, 0, shift, shift)]
        if "&" in raw or not raw.startswith(words, shift):
            for match in _IRREGULAR.finditer(raw, shift):
                length = 1 if match[0][0].isspace() else len(self._outline.decoded(match[0], slot))
                found.append((match.start() - shift, match.start() - shift + length, *match.span()))
                shift += len(match[0]) - length
        return found
