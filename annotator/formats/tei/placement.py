"""Where in a TEI file the tags for a span of its reading text can go."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection
from typing import NamedTuple

from annotator.formats.tei.outline import CDATA, TCP_BREAKS
from annotator.formats.tei.reading import Reading
from annotator.formats.tei.vocabulary import ALTERNATIVES, BARRED, NAMED, PHRASES, SEALED

_HELD = PHRASES | set(NAMED) | {"", CDATA}
_WRAPPED_WHOLE = SEALED | ALTERNATIVES | {CDATA}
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

    def place(self, start: int, end: int) -> list[Piece]:
        """As few pieces as the markup allows. The span neither starts nor ends with white space."""
        reading, outline = self._reading, self._outline
        starts, runs, positions, partners = reading.starts, reading.runs, reading.positions, outline.partners
        # An element's position is that before the white space in front of its words.
        earliest = start
        while earliest and reading.text[earliest - 1].isspace():
            earliest -= 1
        pieces: list[Piece] = []
        last_slot = 0
        for run in range(bisect_right(starts, start) - 1, bisect_left(starts, end)):
            if not runs[run]:
                continue
            first_slot = slot = reading.slots[run]
            element = holder = self._standing(outline.holders[slot])
            around = None
            while element and element not in reading.asides:
                name = outline.tags[element].name
                opens, closes = positions[element], positions[partners[element]]
                inside = opens >= earliest and closes <= end
                sealed = element == holder and (name in SEALED or name in ALTERNATIVES)
                if not inside and not sealed:
                    break
                parent = self._standing(outline.holders[partners[element]])
                is_all = opens <= start and closes >= end
                if name in _HELD and (sealed or not is_all or name in _WRAPPED_WHOLE):
                    around, holder = element, parent
                element = parent
            if around is None:
                first = self._offset(run, max(start - starts[run], 0), is_end=False)
                last = self._offset(run, min(end - starts[run], len(runs[run])), is_end=True)
            else:
                first, last = outline.range(around)
                first_slot, slot = around - 1, partners[around]
            if pieces and pieces[-1].holder == holder and self._can_hold(last_slot, first_slot):
                pieces[-1] = Piece(pieces[-1].start, last, holder)
            elif outline.tags[holder].name not in BARRED:
                while pieces and first <= pieces[-1].start < last:
                    pieces.pop()
                pieces.append(Piece(first, last, holder))
            last_slot = slot
        return pieces

    def _standing(self, element: int) -> int:
        while element in self._dissolved:
            element = self._outline.parent(element)
        return element

    def _can_hold(self, slot: int, later_slot: int) -> bool:
        """Whether a name may hold the tags between two texts of one element."""
        outline = self._outline
        while slot < later_slot:
            tag = slot + 1
            if min(tag, outline.partners[tag]) in self._dissolved:
                slot = tag
            elif outline.tags[tag].name in _HELD:
                slot = outline.partners[tag]
            else:
                return False
        return True

    def _offset(self, run: int, index: int, is_end: bool) -> int:
        """The place in the file of a character of a run. One inside an entity takes in the whole reference."""
        slot = self._reading.slots[run]
        if run not in self._irregularities:
            self._irregularities[run] = self._find_irregularities(slot)
        found = self._irregularities[run]
        nearest = (bisect_left if is_end else bisect_right)(found, index, key=lambda item: item[0]) - 1
        _, read_end, raw_start, raw_end = found[nearest]
        within = (raw_end if is_end else raw_start) if index < read_end else raw_end + index - read_end
        return self._outline.offsets[2 * slot + 1] + within

    def _find_irregularities(self, slot: int) -> list[tuple[int, int, int, int]]:
        """Where the run and the file differ in length: start and end in the one, and in the other."""
        raw = self._outline.texts[slot]
        shift = len(raw) - len(raw.lstrip())
        found = [(0, 0, shift, shift)]
        if "&" in raw or "  " in raw or self._outline.is_tcp or not raw.isprintable():
            for match in _IRREGULAR.finditer(raw, shift):
                length = 1 if match[0][0].isspace() else len(self._outline.decoded(match[0], slot))
                found.append((match.start() - shift, match.start() - shift + length, *match.span()))
                shift += len(match[0]) - length
        return found
