"""Where a span may begin and end."""

from unicodedata import combining


def snapped(text: str, start: int, end: int) -> tuple[int, int]:
    """The span without white space at its ends, and with no letter parted from its combining marks."""
    inside = text[start:end]
    start, end = start + len(inside) - len(inside.lstrip()), start + len(inside.rstrip())
    while 0 < start < end and combining(text[start]):
        start -= 1
    while start < end < len(text) and combining(text[end]):
        end += 1
    return start, end
