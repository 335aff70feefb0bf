"""Which element an edition uses for each label."""

from collections import Counter
from typing import NamedTuple

from annotator.formats.tei.names import UNTYPED, Tagged
from annotator.formats.tei.outline import Outline
from annotator.formats.tei.vocabulary import ELEMENTS, GENERIC, NARROW, NARROW_TYPES


class Style(NamedTuple):
    """The element for a label, and its `type` if it needs one."""

    element: str
    type: str = ""


def habits(outline: Outline, names: list[Tagged]) -> dict[str, Style]:
    """The edition's commonest element for each label. One that uses `rs` throughout gets it for new labels too."""
    counts: Counter[tuple[str, Style]] = Counter()
    for name in names:
        tag = outline.tags[name.elements[0]]
        kind = (tag.get("type") or name.label) if tag.name in GENERIC else ""
        if tag.name not in NARROW and kind.lower() not in NARROW_TYPES and not name.is_proposal and kind != UNTYPED:
            counts[name.label, Style(tag.element, kind)] += 1
    styles = {label: style for (label, style), _ in reversed(counts.most_common())}
    usual = {styles[label].element for label in ("place", "person", "org") if label in styles}
    if len(usual) == 1 and (element := usual.pop()).lower() in GENERIC:
        styles = {label: Style(element, label) for label in ELEMENTS if label != "date"} | styles
    if "date" in styles and styles["date"].element.lower() in GENERIC:
        del styles["date"]  # These cannot hold all the attributes of a date.
    return styles
