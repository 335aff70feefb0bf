from hypothesis import given
from hypothesis import strategies as st

from annotator.formats.layout import TextBlock, TextLine
from annotator.formats.layout.placing import with_side_notes
from annotator.formats.source_locations import Box, Location

SIZE = st.integers(0, 12)
BOXES = st.builds(lambda x, y, width, height: Box(x, 3 * y, x + width, 3 * y + height), SIZE, SIZE, SIZE, SIZE)


def blocks(kind, boxes):
    return [
        TextBlock([TextLine(f"{kind} {number}", lambda _, box=box: Location(line_box=box))])
        for number, box in enumerate(boxes)
    ]


@given(st.lists(BOXES, min_size=1, max_size=8), st.lists(BOXES, max_size=8))
def test_a_side_note_follows_the_nearest_block(body, notes):
    order = [block.text for block in with_side_notes(blocks("text", body), blocks("note", notes))]
    for number, note in enumerate(notes):
        gaps = [
            (max(box.top - note.top, note.top - box.bottom, 0), max(box.left - note.right, note.left - box.right))
            for box in body
        ]
        before = [text for text in order[: order.index(f"note {number}")] if text.startswith("text")]
        assert before[-1] == f"text {gaps.index(min(gaps))}"
