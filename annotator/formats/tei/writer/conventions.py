"""Which element an edition uses for each label."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from annotator.formats.source import Source
from annotator.formats.tei.outline import Outline, outline_of
from annotator.formats.tei.reader.names import UNTYPED, Tagged, find_names
from annotator.formats.tei.reader.reading_text import Reading
from annotator.formats.tei.vocabulary import ELEMENTS, GENERIC, NARROW, NARROW_TYPES

# What the rest of the edition does counts as so many tags of a file, so that a stray tag or two set no habit.
_EDITION_WEIGHT = 2.5


class Style(NamedTuple):
    """The element for a label, and its `type` if it needs one."""

    element: str
    type: str = ""


def habits(outline: Outline, names: list[Tagged], of_edition: Mapping[str, tuple[str, str]]) -> dict[str, Style]:
    """The style for each label in this file: its commonest, unless it has too few tags to outweigh `of_edition`."""
    counts: dict[tuple[str, Style], float] = dict(_count_styles(outline, names))
    for label, style in of_edition.items():
        key = label, Style(*style)
        counts[key] = counts.get(key, 0) + _EDITION_WEIGHT
    return with_generic_labels(_commonest(counts))


def edition_habits(sources: Iterable[Source]) -> dict[str, Style]:
    """The commonest style for each label in some TEI files."""
    counts: Counter[tuple[str, Style]] = Counter()
    for source in sources:
        outline = outline_of(source)
        counts += _count_styles(outline, find_names(Reading(outline, source.options.layers)))
    return _commonest(counts)


def with_generic_labels(styles: Mapping[str, Style]) -> dict[str, Style]:
    """An edition that uses `rs` or `name` throughout gets it for new labels too, but never for dates."""
    usual = {styles[label].element for label in ("place", "person", "org") if label in styles}
    if len(usual) == 1 and (element := usual.pop()).lower() in GENERIC:
        styles = {**{label: Style(element, label) for label in ELEMENTS}, **styles}
    # These cannot hold all the attributes of a date.
    return {label: style for label, style in styles.items() if label != "date" or style.element.lower() not in GENERIC}


def _count_styles(outline: Outline, names: list[Tagged]) -> Counter[tuple[str, Style]]:
    counts: Counter[tuple[str, Style]] = Counter()
    for name in names:
        tag = outline.tags[name.elements[0]]
        kind = (tag.get("type") or name.label) if tag.name in GENERIC else ""
        if tag.name not in NARROW and kind.lower() not in NARROW_TYPES and not name.is_proposal and kind != UNTYPED:
            counts[name.label, Style(tag.element, kind)] += 1
    return counts


def _commonest(counts: Mapping[tuple[str, Style], float]) -> dict[str, Style]:
    styles: dict[str, Style] = {}
    for label, style in sorted(counts, key=lambda key: -counts[key]):
        styles.setdefault(label, style)
    return styles
