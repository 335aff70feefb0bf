"""Where a span may begin and end."""

from unicodedata import category


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """The span without white space at its ends."""
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return start, end


def snapped(text: str, start: int, end: int) -> tuple[int, int]:
    """The span without white space at its ends, and with no letter parted from its combining marks."""
    start, end = trimmed(text, start, min(end, len(text)))
    if start < end:
        while start and text[start] >= "\u0300" and _is_mark(text[start]) and not text[start - 1].isspace():
            start -= 1
        while end < len(text) and text[end] >= "\u0300" and _is_mark(text[end]):
            end += 1
    return start, end


def _is_mark(character: str) -> bool:
    return category(character).startswith("M")
