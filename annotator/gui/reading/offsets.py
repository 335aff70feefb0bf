"""The text as Qt holds it. Qt counts UTF-16 units and the project counts code points; only this converts."""

import re
from bisect import bisect_left

_BEYOND_16_BITS = re.compile("[\U00010000-\U0010ffff]")
_PARAGRAPH = 3000


class Offsets:
    def __init__(self, text: str) -> None:
        self._points = [found.start() for found in _BEYOND_16_BITS.finditer(text)]
        self._units = [point + before for before, point in enumerate(self._points)]

    def to_qt(self, point: int) -> int:
        return point + bisect_left(self._points, point)

    def from_qt(self, unit: int) -> int:
        return unit - bisect_left(self._units, unit)


def displayed(text: str) -> str:
    """Character for character the same length.

    Qt would count CR LF as one and drop a leading U+FEFF. It also lays a paragraph out whole, which takes
    seconds if that is a book, so a very long one is broken at a space.
    """
    lines = text.replace("\r\n", "\u200b\n").replace("\ufeff", "\u200b").split("\n")
    return "\n".join(line if len(line) < 2 * _PARAGRAPH else _broken(line) for line in lines)


def _broken(line: str) -> str:
    parts, start = [], 0
    while (space := _break_after(line, start + _PARAGRAPH)) > 0:
        parts.append(line[start:space])
        start = space + 1
    return "\n".join([*parts, line[start:]])


def _break_after(line: str, earliest: int) -> int:
    full_stop = line.find(". ", earliest, earliest + _PARAGRAPH)
    return full_stop + 1 if full_stop > 0 else line.find(" ", earliest)
