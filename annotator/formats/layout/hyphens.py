"""Whether a hyphen at the end of a line only breaks a word."""

import re

from annotator.text.folding import HYPHENS, REACH, REPEATED_HYPHEN
from annotator.text.suspension import is_suspended

# How much of the next line `breaks_word` needs.
WORD_AHEAD = REACH

_REPEATED = re.compile(rf"[ \t]*(?:{REPEATED_HYPHEN})?")


def without_repeated_hyphen(line: str) -> str:
    """The line after a broken word, from the rest of that word on."""
    return _REPEATED.sub("", line, count=1)


def breaks_word(before: str, next_line: str, language: str = "") -> bool:
    """`before` is the text in front of the hyphen: its last word, or at least its last character."""
    before, following, last = before[-REACH:], without_repeated_hyphen(next_line), before[-1:]
    ends_in_word = bool(last.strip()) and not last.isdecimal() and last not in f"{HYPHENS}:(["
    goes_on = following[:1].islower() or (last.isupper() and following[:2].isupper())
    return ends_in_word and goes_on and not is_suspended(before, following, language)
