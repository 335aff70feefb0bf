"""Whether a date stands at the head of a line or a sentence, perhaps after two short words such as "Op den"."""

import re

_LONGEST_LEAD = 16
_LEAD = r"(?:[\w'’]{1,4} ){0,2}\Z"
_LINE_START = re.compile(rf"(?:\A|\n)\W*{_LEAD}")
_LINE_END = re.compile(r"[^\w\n]*(?:\n|\Z)")
_SENTENCE_START = re.compile(rf"[.!?:]\s+{_LEAD}")


def heads_a_line(text: str, start: int) -> bool:
    return bool(_LINE_START.search(text, max(0, start - _LONGEST_LEAD), start))


def heads_a_sentence(text: str, start: int) -> bool:
    return heads_a_line(text, start) or bool(_SENTENCE_START.search(text, max(0, start - _LONGEST_LEAD), start))


def is_a_line(text: str, start: int, end: int) -> bool:
    return heads_a_line(text, start) and bool(_LINE_END.match(text, end))
