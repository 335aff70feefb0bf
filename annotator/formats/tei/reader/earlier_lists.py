"""The lists that an earlier export left in a source."""

import re
from typing import NamedTuple

from annotator.formats.source import TEI, Source
from annotator.formats.tei.outline import Outline, outline_of
from annotator.formats.tei.own_markup import own_lists


class StandOffElement(NamedTuple):
    """An element of the `standOff`. `name` is in lower case, and `markup` has no namespace prefix."""

    name: str
    attributes: dict[str, str]
    text: str
    markup: str
    parts: "list[StandOffElement]"

    @property
    def id(self) -> str:
        return self.attributes.get("xml:id", "")

    @property
    def type(self) -> str:
        return self.attributes.get("type", "")


def earlier_lists(source: Source) -> list[StandOffElement]:
    """Return the lists of an earlier export, each with its entries, and those with their parts."""
    if source.format != TEI:
        return []
    outline = outline_of(source)
    return [_element(outline, each, 2) for lists in own_lists(outline)[:1] for each in outline.children(lists)]


def _element(outline: Outline, element: int, depth: int) -> StandOffElement:
    markup = re.sub(rf"(</?){re.escape(outline.prefix)}", r"\1", outline.markup(element))
    parts = [_element(outline, child, depth - 1) for child in outline.children(element)] if depth else []
    return StandOffElement(
        outline.name(element), outline.tags[element].attributes, outline.content(element), markup, parts
    )
