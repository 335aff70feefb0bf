"""The names that a TEI file has tagged already."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from annotator.formats.tei.outline import Outline
from annotator.formats.tei.reading import Reading
from annotator.formats.tei.vocabulary import ELEMENTS, GENERIC, NAMED, NARROW, SYNONYMS

PROGRAM = "chronicle-annotator"
UNTYPED = "name"

_STRUCTURAL = ("xml:id", "id", "next", "prev")


class Style(NamedTuple):
    """The element for a label, and its `type` if it needs one."""

    element: str
    type: str = ""


class Tagged(NamedTuple):
    """A name of the source. It has several `elements` if it is in linked fragments."""

    start: int
    end: int
    label: str
    elements: tuple[int, ...]
    attributes: Mapping[str, str]

    @property
    def is_proposal(self) -> bool:
        return self.attributes.get("resp", "").removeprefix("#") == PROGRAM


def find_names(reading: Reading) -> list[Tagged]:
    outline = reading.outline
    names: list[Tagged] = []
    awaited: dict[str, int] = {}
    for element in outline.find(*NAMED, *GENERIC):
        start, end = reading.span(element)
        if start >= end:
            continue
        tag = outline.tags[element]
        label = _label(outline, element)
        if tag.name in NARROW and any(_label(outline, around) == label for around in outline.ancestors(element)):
            continue
        index = awaited.pop(tag.id, None) if awaited else None
        if index is not None and names[index].end <= start and not reading.text[names[index].end : start].strip():
            names[index] = names[index]._replace(end=end, elements=(*names[index].elements, element))
        else:
            index = len(names)
            hidden = (*_STRUCTURAL, "type") if tag.name in GENERIC else _STRUCTURAL
            attributes = {key: value for key, value in tag.attributes.items() if key not in hidden}
            names.append(Tagged(start, end, label, (element,), attributes))
        if following := tag.get("next"):
            awaited[following.removeprefix("#")] = index
    return names


def _label(outline: Outline, element: int) -> str:
    tag = outline.tags[element]
    if tag.name not in GENERIC:
        return NAMED.get(tag.name, "")
    if kind := tag.get("type"):
        return SYNONYMS.get(kind.lower(), kind)
    target = outline.ids.get(tag.get("ref").removeprefix("#")) if tag.get("ref") else None
    return UNTYPED if target is None else SYNONYMS.get(outline.name(target), UNTYPED)


def habits(outline: Outline, names: list[Tagged]) -> dict[str, Style]:
    """The edition's commonest element for each label. One that uses `rs` throughout gets it for new labels too."""
    counts: Counter[tuple[str, Style]] = Counter()
    for name in names:
        tag = outline.tags[name.elements[0]]
        if tag.name not in NARROW and not name.is_proposal and name.label != UNTYPED:
            kind = (tag.get("type") or name.label) if tag.name in GENERIC else ""
            counts[name.label, Style(tag.qualified.rpartition(":")[2], kind)] += 1
    styles = {label: style for (label, style), _ in reversed(counts.most_common())}
    usual = {styles[label].element for label in ("place", "person", "org") if label in styles}
    if len(usual) == 1 and (element := usual.pop()).lower() in GENERIC:
        styles = {label: Style(element, label) for label in ELEMENTS if label != "date"} | styles
    if "date" in styles and styles["date"].element.lower() in GENERIC:
        del styles["date"]  # These cannot hold all the attributes of a date.
    return styles
