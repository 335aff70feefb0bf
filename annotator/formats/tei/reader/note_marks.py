"""The marks that lead from the text to a note. They are no part of the word that they are stuck to."""

import re

from annotator.formats.tei.outline import Outline, XmlTag

_MARK = re.compile(r"[\[(]?(?:[1-9¹²³⁴-⁹][\d⁰¹²³⁴-⁹]{0,3}|([a-z])\1?|[*†‡]+)[\])]?")
_RAISED = re.compile(r"sup|hoch|exposant", re.IGNORECASE)
_OF_A_NOTE = re.compile(r"note|\bfn|\bftn", re.IGNORECASE)
# Too long for a unit such as km².
_WORD_END = re.compile(r"[\w\u0300-\u036f]{3}[-¬⸗.,;:!?]?\Z")
# An element with more tags in it is taken for no mark. Set by hand.
_MAX_TAGS_IN_MARK = 8


def may_be_note_mark(tag: XmlTag) -> bool:
    """Whether elements with this start tag need to be tried with `is_note_mark`."""
    is_marked = tag.name in ("hi", "seg", "num") and (_is_raised(tag) or bool(_OF_A_NOTE.search(tag.get("type"))))
    return tag.step > 0 and (tag.name == "ref" or is_marked)


def is_note_mark(outline: Outline, element: int, before: str) -> bool:
    """Whether an element is the mark of a note. `before` is the text that it is stuck to, if any."""
    tag, end = outline.tags[element], outline.partners[element]
    if end - element > _MAX_TAGS_IN_MARK or not _MARK.fullmatch(mark := outline.content(element)):
        return False
    target = outline.target(tag.get("target"))
    if _OF_A_NOTE.search(tag.get("type")) or (target and outline.name(target) == "note"):
        return True
    if tag.name == "ref":
        return bool(before) and before[-1] not in "([" and (bool(tag.get("target")) or not mark.isalpha())
    if mark.isalpha():  # as in Mr and ye, unless it can be the number of the note that follows
        if outline.name(end + 1) != "note":
            return False
        number = outline.tags[end + 1].get("n").strip("()")
        return number == mark if number else mark in "abc" and bool(_WORD_END.search(before))
    return bool(_WORD_END.search(before))


def _is_raised(tag: XmlTag) -> bool:
    return bool(_RAISED.search(tag.get("rend") + tag.get("rendition") + tag.get("style")))
