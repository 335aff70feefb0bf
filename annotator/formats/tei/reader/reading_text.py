"""The reading text of a TEI file, with the way back from it to the file. `element_rules.read_outline` makes it."""

from annotator.formats.tei.outline import Outline
from annotator.text.spans import trimmed

NOT_READ = -1


class ReadingText:
    """The `text`, and where each tag and each run of the file stands in it.

    A run is the text between two tags: `runs[r]` starts at `starts[r]` and stands after the tag `slots[r]`.
    `positions[n]` is the length of the text when tag n was passed, or `NOT_READ`.
    An aside (a note, a deletion, a variant, a caption) follows its paragraph as a paragraph of its own.
    """

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.text = ""
        self.positions = [NOT_READ] * len(outline.tags)
        self.runs: list[str] = []
        self.starts: list[int] = []
        self.slots: list[int] = []
        self.page_turns: list[tuple[int, str]] = []  # a position in the text, and the page's number
        self.asides: set[int] = set()
        self.deleted_passages: dict[int, tuple[int, int]] = {}  # for each slot in one, its first and last tag
        self.skipped: dict[int, int] = {}  # how many characters stand unread before a run, as a repeated hyphen does
        self.glyphs: set[int] = set()  # the runs that an empty `g` stands for
        self.layers_met = {"text"}

    def span(self, element: int) -> tuple[int, int]:
        """Return the span of an element's words, which is empty if they are not read."""
        start, end = self.positions[element], self.positions[self.outline.partners[element]]
        return (0, 0) if start == NOT_READ or end == NOT_READ else trimmed(self.text, start, end)
