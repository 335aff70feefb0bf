"""PAGE XML, with the tags of Transkribus."""

import re
from collections.abc import Iterator
from functools import partial

from lxml.etree import _Element

from annotator.formats.layout.blocks import PageLayout, TextBlock, TextLine, as_superscript, in_order, spans_of
from annotator.formats.readers.transkribus import tags_in, whole_number
from annotator.formats.roles import Role, role_of
from annotator.formats.safe_xml import file_line, parse_xml
from annotator.formats.source import Source
from annotator.formats.source_locations import Box, Location, SourcePage, WordLocation, box_around

_INDEX = re.compile(r"readingOrder\s*\{(?:[^{}]*;)?\s*index\s*:([^;{}]*)")
_STRUCTURE = re.compile(r"structure\s*\{(?:[^{}]*;)?\s*type\s*:([^;{}]*)")
_HOLDERS = {"TableRegion": Role.CELL} | dict.fromkeys(
    ("ChartRegion", "GraphicRegion", "ImageRegion", "LineDrawingRegion", "MapRegion"), Role.FLOAT
)
_HOLDER_TAGS = [f"{{*}}{name}" for name in _HOLDERS]


def layouts(source: Source) -> Iterator[PageLayout]:
    """Yield the layout of each page of a PAGE file."""
    for index, page in enumerate(parse_xml(source.name, source.data).iterchildren("{*}Page")):
        extent = box_around(f"0 0 {page.get('imageWidth')} {page.get('imageHeight')}")
        scan = SourcePage(image=page.get("imageFilename", ""), extent=extent, rank=index)
        regions = in_order(page.iter("{*}TextRegion", "{*}TableCell"), _ranks(page), "id")
        yield PageLayout([_block(*region) for region in regions], scan=scan)


def _ranks(page: _Element) -> dict[str, int]:
    """The place of each region in the page's reading order or, without one, in that which the regions give."""
    names = list(_ordered(page.find("{*}ReadingOrder")))
    if names:
        return {name: rank for rank, name in reversed(list(enumerate(names)))}
    indexed = (region for region in page.iterchildren("{*}*") if "readingOrder" in region.get("custom", ""))
    return {name: _index(region) for region in indexed if (name := region.get("id"))}


def _ordered(group: _Element | None) -> Iterator[str]:
    for member in sorted(() if group is None else group.iterchildren("{*}*"), key=_index):
        if name := member.get("regionRef"):
            yield name
        yield from _ordered(member)


def _custom(element: _Element, pattern: re.Pattern[str]) -> str:
    found = pattern.search(element.get("custom", ""))
    return found[1].strip() if found else ""


def _index(element: _Element) -> int:
    return whole_number(element.get("index") or _custom(element, _INDEX))


def _unicode(element: _Element) -> _Element | None:
    """The element that holds the text. Of several readings, the one with the lowest index is the main one."""
    readings = list(element.iterchildren("{*}TextEquiv"))
    for reading in [min(readings, key=_index)] if len(readings) > 1 else readings:
        # The schema has PlainText before Unicode.
        for holder in reading.iterchildren("{*}Unicode", "{*}PlainText", reversed=True):
            if holder.text:
                return holder
    return None


def _text(element: _Element) -> str:
    holder = _unicode(element)
    return "" if holder is None else holder.text or ""


def _role(region: _Element) -> Role | None:
    """The region's own, or that of the nearest region around it that has one."""
    for holder in (region, *region.iterancestors("{*}TextRegion", *_HOLDER_TAGS)):
        role = role_of(_custom(holder, _STRUCTURE)) or _HOLDERS.get(holder.tag.rpartition("}")[2])
        own = role_of(holder.get("type", ""))
        # Transkribus leaves the type "paragraph" on a region that is given another structure.
        if (role := role if own in (None, Role.TEXT) else own) not in (None, Role.TEXT):
            return role
    return None


def _block(region: _Element, is_left_out: bool) -> TextBlock:
    indexed = [(_index(line), _line(line)) for line in region.iterchildren("{*}TextLine")]
    lines = [line for _, line in sorted(indexed, key=lambda pair: pair[0])]
    if len(lines) > 1 and not any(index for index, _ in indexed):
        lines = _as_in_region(lines, _text(region))
    if not any(line.text for line in lines) and region.find("{*}TextRegion") is None:
        lines, offset = [], 0
        for count, text in enumerate(_text(region).split("\n")):
            lines.append(TextLine(text.rstrip(), partial(_locate_in_region, region, count, offset)))
            offset += len(text) + 1
    return TextBlock(lines, _role(region) or (Role.INSET if is_left_out else Role.TEXT))


def _as_in_region(lines: list[TextLine], text: str) -> list[TextLine]:
    """The lines in the order of the region's own text, if that has the same ones, each once."""
    ranks = {line.strip(): rank for rank, line in enumerate(text.strip().split("\n"))}
    is_same = sorted(ranks) == sorted(line.text.strip() for line in lines)
    return sorted(lines, key=lambda line: ranks[line.text.strip()]) if is_same else lines


def _line(line: _Element) -> TextLine:
    text = (_text(line) or " ".join(map(_text, line.iterchildren("{*}Word")))).rstrip()
    custom = line.get("custom", "")
    tags = list(tags_in(custom, text)) if "offset" in custom else []
    for tag in tags:
        if "superscript" in tag.attributes.get("rend", ""):
            text = text[: tag.start] + as_superscript(text[tag.start : tag.end]) + text[tag.end :]
    return TextLine(text, partial(_locate, line, text), tags, role_of(_custom(line, _STRUCTURE)))


def _locate(line: _Element, text: str, with_words: bool) -> Location:
    elements = list(line.iterchildren("{*}Word")) if with_words else []
    spans = spans_of(map(_text, elements), text)
    words = [WordLocation(*span, _box(word), word.get("id", "")) for span, word in zip(spans, elements, strict=True)]
    return Location(file_line=_text_line(line), line_id=line.get("id", ""), line_box=_box(line), words=words)


def _locate_in_region(region: _Element, count: int, offset: int, _: bool) -> Location:
    """A region that has text but no lines counts as one line."""
    number = _text_line(region) + count
    return Location(file_line=number, line_id=region.get("id", ""), offset=offset, line_box=_box(region))


def _text_line(element: _Element) -> int:
    holder = _unicode(element)
    return file_line(element if holder is None else holder)


def _box(element: _Element) -> Box | None:
    for outline in element.iterchildren("{*}Coords"):
        # PAGE had an element for each point until 2013.
        points = (f"{point.get('x')},{point.get('y')}" for point in outline.iterchildren("{*}Point"))
        return box_around(outline.get("points") or " ".join(points))
    return None
