"""Placing initials and side notes among the blocks of their page, by their boxes."""

from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from itertools import takewhile

from annotator.formats.layout.blocks import TextBlock, TextLine
from annotator.formats.roles import RUNNING, Role
from annotator.formats.source_locations import Box


def with_initials(blocks: list[TextBlock]) -> list[TextBlock]:
    """Return the blocks with each initial in front of the line beside it or, failing that, of the block after it."""
    if not any(block.role is Role.INITIAL for block in blocks):
        return blocks
    running = [block for block in blocks if block.role in RUNNING]
    finder = _LineFinder([line for block in running for line in block.lines])
    # By the identity of the line or block that they begin.
    initials: defaultdict[int, deque[TextLine]] = defaultdict(deque)
    following = None
    for block in reversed(blocks):
        if block.role is not Role.INITIAL:
            following = block if block.role in RUNNING else following
            continue
        if line := finder.beside(block.box):
            initials[id(line)].extend(block.lines)
        elif following:
            initials[id(following)].extendleft(reversed(block.lines))
        else:
            block.role = Role.TEXT
            continue
        block.lines[-1].end = ""
    for block in running:
        lines = (part for line in block.lines for part in (*initials.get(id(line), ()), line))
        block.lines = [*initials.get(id(block), ()), *lines]
    return [block for block in blocks if block.role is not Role.INITIAL]


class _LineFinder:
    """The lines of a page that have a box, sorted by the height of their middle."""

    def __init__(self, lines: list[TextLine]) -> None:
        self._lines = lines
        self._boxes = sorted((_middle(box), box, index) for index, line in enumerate(lines) if (box := line.box))

    def beside(self, initial: Box | None) -> TextLine | None:
        """Return the top line of those that are level with an initial and begin within its height to its right."""
        if not initial:
            return None
        first = bisect_right(self._boxes, initial.top, key=lambda entry: entry[0])
        last = bisect_left(self._boxes, initial.bottom, key=lambda entry: entry[0])
        reach = initial.right + (initial.bottom - initial.top)
        found = [(box.top, index) for _, box, index in self._boxes[first:last] if initial.left < box.left < reach]
        return self._lines[min(found)[1]] if found else None


def _middle(box: Box) -> float:
    return (box.top + box.bottom) / 2


def with_side_notes(body: list[TextBlock], notes: list[TextBlock]) -> list[TextBlock]:
    """Return the body with each note after the block that is nearest to it or, without boxes, at the end."""
    if not notes:
        return body
    nearest = _nearest_blocks(_boxes_from_top(body), _boxes_from_top(notes))
    placed = [*enumerate(body), *((nearest.get(index, len(body)), note) for index, note in enumerate(notes))]
    return [block for _, block in sorted(placed, key=lambda pair: pair[0])]


def _boxes_from_top(blocks: list[TextBlock]) -> list[tuple[Box, int]]:
    return sorted(
        ((box, index) for index, block in enumerate(blocks) if (box := block.box)), key=lambda pair: pair[0].top
    )


def _nearest_blocks(blocks: list[tuple[Box, int]], notes: list[tuple[Box, int]]) -> dict[int, int]:
    """Map the index of each note to that of the nearest block, in one sweep down the page."""
    below = deque(blocks)
    # Of the blocks that have begun, those that are level with the note or, if none is, those that ended last.
    level: list[tuple[Box, int]] = []
    nearest = {}
    for note, note_index in notes:
        while below and below[0][0].top <= note.top:
            level.append(below.popleft())
        reach = min(note.top, max((box.bottom for box, _ in level), default=0))
        level = [(box, index) for box, index in level if box.bottom >= reach]
        next_row = takewhile(lambda pair: pair[0].top == below[0][0].top, below)
        if distances := [(_distance(note, box), index) for box, index in (*level, *next_row)]:
            nearest[note_index] = min(distances)[1]
    return nearest


def _distance(note: Box, block: Box) -> tuple[float, float]:
    """How far a block is above or below the top of a note, and how far to its side."""
    return max(block.top - note.top, note.top - block.bottom, 0), max(block.left - note.right, note.left - block.right)
