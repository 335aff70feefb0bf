"""What an export changes, as the user is shown it."""

from collections.abc import Iterable
from typing import NamedTuple

LEFT_OUT = "left out"


class TeiChange(NamedTuple):
    """One change to the `words` in a `line` of the source.

    `before` and `after` are markup. If `action` is `LEFT_OUT`, `after` says why.
    """

    line: int
    action: str
    words: str
    before: str
    after: str


class ChangeNote(NamedTuple):
    """A change whose line has not been counted yet."""

    offset: int
    action: str
    words: str
    before: str
    after: str


def with_lines(text: str, notes: Iterable[ChangeNote]) -> list[TeiChange]:
    """Return the changes in the order of `text`, with the lines in which their offsets lie."""
    changes = []
    line, counted = 1, 0
    for note in sorted(notes, key=lambda note: note.offset):
        line += text.count("\n", counted, note.offset)
        counted = note.offset
        changes.append(TeiChange(line, *note[1:]))
    return changes
