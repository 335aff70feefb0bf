"""Whether a word of a TEI file goes on after the end of a line or of a page."""

from collections.abc import Collection, Sequence
from functools import cached_property

from annotator.formats.tei import elements
from annotator.formats.tei.outline import Outline
from annotator.formats.tei.reader.layer_rules import is_beside_text, is_furniture
from annotator.text.hyphens import HYPHEN_CONTEXT, breaks_word
from annotator.text.language import code_of, detect_language
from annotator.text.suspension import may_be_suspended

# How many tags may stand between the two halves of a word. Set by hand.
_TAGS_AHEAD = 200
_NOT_RUNNING = elements.UNREAD | elements.COMMENTARY | {"note", "rdg"}


class LineEnds:
    """Looks ahead in a file. `texts` are the outline's without indentation, and `deleted` the elements struck out."""

    def __init__(self, outline: Outline, texts: Sequence[str], deleted: Collection[int]) -> None:
        self._outline = outline
        self._texts = texts
        self._deleted = deleted

    def breaks_word(self, before: str, following: str, slot: int) -> bool:
        """As `hyphens.breaks_word`, in the language of the text after the tag `slot`."""
        outline, language = self._outline, ""
        if may_be_suspended(following):
            language = code_of(outline.stated_language(outline.holders[slot])) or self._detected_language
        return breaks_word(before, following, language)

    def words_from(self, slot: int, end: int) -> str:
        """The first few words of running text between two tags. A line's end in them is a space."""
        outline, words = self._outline, ""
        for _ in range(_TAGS_AHEAD):
            words = (words + outline.decoded(self._texts[slot], slot)).lstrip()
            if len(words) >= HYPHEN_CONTEXT or (slot := slot + 1) >= end:
                break
            tag = outline.tags[slot]
            if tag.name in elements.BREAKS:
                words += " "
            elif tag.step > 0 and (
                tag.name in _NOT_RUNNING or slot in self._deleted or is_furniture(tag) or is_beside_text(tag)
            ):
                slot = outline.partners[slot]
            elif tag.name in elements.LINES:
                words += " "
        return words

    def is_in_word(self, element: int, last_read: int) -> bool:
        """Whether a break stands in a `w`, with letters of that on both sides."""
        outline, word = self._outline, self._outline.holders[element]
        if outline.tags[word].name != "w" or last_read < word:
            return False
        return any(map(str.strip, self._texts[element : min(outline.partners[word], element + _TAGS_AHEAD)]))

    @cached_property
    def _detected_language(self) -> str:
        outline = self._outline
        return detect_language(outline.content(next(iter(outline.find("body", "sourcedoc")), 0)))
