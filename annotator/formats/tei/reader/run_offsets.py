"""From offsets in the runs of a reading text to offsets in the TEI file."""

import re
from bisect import bisect_left, bisect_right
from operator import itemgetter

from annotator.formats.tei.outline import TCP_BREAKS
from annotator.formats.tei.reader.reading_text import ReadingText

# A place where a run and the file differ in length: its start and end in the run, and in the file's text.
_Irregularity = tuple[int, int, int, int]

_READ_START = itemgetter(0)
_IRREGULAR = re.compile(rf"\s\s+|&[^\s&;<]+;|[{TCP_BREAKS}]")


class RunOffsets:
    """Finds the parts of runs in the file, where white space, entities and TCP's marks make them longer."""

    def __init__(self, reading: ReadingText) -> None:
        self._reading = reading
        self._outline = reading.outline
        self._irregularities: dict[int, list[_Irregularity]] = {}

    def range_in_file(self, run: int, start: int, end: int) -> tuple[int, int]:
        """Where a part of a run is in the file. An edge inside an entity takes in the whole reference."""
        words, slot = self._reading.runs[run], self._reading.slots[run]
        start, end = start if start > 0 else 0, end if end < len(words) else len(words)
        if skipped := self._reading.skipped.get(run):
            words, start, end = " " * skipped + words, start + skipped, end + skipped
        base = self._outline.offsets[2 * slot + 1]
        if not (found := self._irregularities.get(run)):
            found = self._irregularities[run] = self._find_irregularities(slot, words)
        if len(found) == 1:
            *_, indentation = found[0]
            return base + indentation + start, base + indentation + end
        _, read_end, raw_start, raw_end = found[bisect_right(found, start, key=_READ_START) - 1]
        first = raw_start if start < read_end else raw_end + start - read_end
        _, read_end, _, raw_end = found[bisect_left(found, end, key=_READ_START) - 1]
        return base + first, base + raw_end + max(end - read_end, 0)

    def _find_irregularities(self, slot: int, words: str) -> list[_Irregularity]:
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
