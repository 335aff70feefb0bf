"""From annotations to the spans, elements and attributes that stand for them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from annotator.formats.tei.names import PROGRAM, Style
from annotator.formats.tei.reading import trimmed
from annotator.formats.tei.vocabulary import ELEMENTS, GENERIC
from annotator.text import Annotation, State

Key = tuple[int, int, str]

# Of two names on the same words, the one with the lower number holds the other.
_OUTERMOST = {"person": 0, "org": 1, "date": 2, "role": 3, "place": 5}
_NOT_IN_A_WORD = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u00ad\u200b-\u200f]+")

_OF_DATES = "calendar|atLeast|atMost|confidence|dur|extent|max|min|precision|quantity|scope|unit"
_OF_TIME = "when|from|to|notBefore|notAfter|datingMethod|datingPoint|period|evidence|instant"
_MISFITS = {
    element: re.compile(rf"(?:{keys})(?:-iso|-custom)?")
    for element, keys in {
        "date": "full|nymRef|role|sort",
        "rs": f"{_OF_DATES}|{_OF_TIME}|full|sort",
        "roleName": f"{_OF_DATES}|{_OF_TIME}",
        **dict.fromkeys(["name", "orgName", "persName", "placeName"], _OF_DATES),
    }.items()
}


class TeiChange(NamedTuple):
    """One change of an export. `line` counts in the source, and `before` and `after` are markup."""

    line: int
    action: str
    words: str
    before: str
    after: str


class Noted(NamedTuple):
    """A change whose line has not been counted yet."""

    offset: int
    action: str
    words: str
    before: str
    after: str


def by_span(text: str, annotations: Iterable[Annotation]) -> dict[Key, Annotation]:
    """The last word on each span and label, outer names first. A proposal never overrules a decision."""
    found: dict[Key, Annotation] = {}
    for annotation in annotations:
        _, start, end = annotation.mention
        key = (*whole_letters(text, start, end), annotation.label)
        if key[0] < key[1] and (annotation.state != State.PROPOSED or key not in found):
            found[key] = annotation
    order = sorted(found, key=lambda key: (key[0], -key[1], _OUTERMOST.get(key[2], 4), key[2]))
    return {key: found[key] for key in order}


def whole_letters(text: str, start: int, end: int) -> tuple[int, int]:
    """The span without white space at its edges, and with no edge between a letter and its mark."""
    start, end = trimmed(text, start, end)
    if start < end:
        while start and text[start] >= "\u0300" and _is_mark(text[start]) and not text[start - 1].isspace():
            start -= 1
        while end < len(text) and text[end] >= "\u0300" and _is_mark(text[end]):
            end += 1
    return start, end


def _is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


def style_for(label: str, chosen: Mapping[str, str], habits: Mapping[str, Style]) -> Style:
    habit = habits.get(label)
    element = chosen.get(label) or (habit.element if habit else ELEMENTS.get(label, "rs"))
    if habit and habit.element == element:
        return habit
    return Style(element, _NOT_IN_A_WORD.sub("_", label) if element in GENERIC else "")


def stated(annotation: Annotation) -> Mapping[str, str]:
    if annotation.state != State.PROPOSED:
        return annotation.attributes
    return {**annotation.attributes, "resp": f"#{PROGRAM}", "cert": f"{min(max(annotation.confidence, 0), 1):.2f}"}


def fits(element: str, key: str) -> bool:
    return element not in _MISFITS or not _MISFITS[element].fullmatch(key)


def attributes_for(style: Style, annotation: Annotation) -> dict[str, str]:
    attributes = {"type": style.type} if style.type else {}
    for key, value in stated(annotation).items():
        if fits(style.element, key):
            attributes.setdefault(key, value)
    return attributes
