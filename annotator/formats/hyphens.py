"""Whether a hyphen at the end of a line only breaks a word."""

import re

# How much of the next line `breaks_word` needs.
WORD_AHEAD = 8

# As in "Ober- und Niederbayern".
_CONJUNCTION = re.compile(r"(?:[uv]nn?dt?|oder|and|or)(?:\s|$)")


def breaks_word(before: str, next_line: str) -> bool:
    """`before` is the character in front of the hyphen."""
    return (
        bool(before.strip()) and not before.isdigit() and next_line[:1].islower() and not _CONJUNCTION.match(next_line)
    )
