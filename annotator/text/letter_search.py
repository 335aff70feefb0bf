"""Finding a span again in a passage that has the same letters, but other spaces and hyphens between them."""

import re

# Set by hand: the longest passage that is searched, and the letters beside a span that must agree too.
_LONGEST = 2000
_CONTEXT = 8
LETTER = re.compile(r"\w[\u0300-\u036f]*")


def find_by_letters(
    old: str, span: tuple[int, int], old_passage: range, new: str, new_passage: range
) -> tuple[int, int] | None:
    """The place in `new_passage` of a `span` in `old_passage`, if its letters and their context stand there once.

    Context on one side is enough for a span that begins and ends with a word in the new text.
    """
    if not 0 < len(new_passage) <= _LONGEST or len(old_passage) > _LONGEST:
        return None
    before, inside, after = (
        _letters(old, start, end)[0] for start, end in ((old_passage.start, span[0]), span, (span[1], old_passage.stop))
    )
    before, after = before[-_CONTEXT:], after[:_CONTEXT]
    letters, places = _letters(new, new_passage.start, new_passage.stop)
    for left, right in ((before, after), (before, ""), ("", after)):
        if inside and (left or right) and letters.count(wanted := left + inside + right) == 1:
            first = letters.index(wanted) + len(left)
            start, end = places[first][0], places[first + len(inside) - 1][1]
            if (left and right) or not (new[start - 1 : start].isalnum() or new[end : end + 1].isalnum()):
                return start, end
    return None


def _letters(text: str, start: int, end: int) -> tuple[str, list[tuple[int, int]]]:
    """The letters of a passage without their marks, and the span of each with them."""
    found = list(LETTER.finditer(text, start, end))
    return "".join(letter[0][0] for letter in found), [letter.span() for letter in found]
