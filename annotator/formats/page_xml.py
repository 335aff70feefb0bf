"""PAGE XML, with the names tagged in Transkribus."""

import re
from collections.abc import Iterator

from lxml.etree import _Element

from annotator.formats.labels import label_for, wikidata_link
from annotator.formats.layout import Block, one_or_many, transcribe_blocks
from annotator.formats.safe_xml import parse_xml
from annotator.formats.source import Source
from annotator.formats.transcript import Name, Transcript

_TAG = re.compile(r"(?<![^\s}])([^\s{}]+)\s*\{([^{}]*)\}")
# Transkribus's own tags for what is not a name.
_NOT_NAMES = {
    *("abbrev", "add", "blackening", "comment", "del", "div", "gap", "hi", "sic", "speech", "supplied", "textStyle"),
    *("unclear", "choice", "corr", "expan", "note", "orig", "reg", "regularised"),
}


def read_page_xml(source: Source) -> Transcript:
    pages = parse_xml(source.name, source.data).iterchildren("{*}Page")
    return one_or_many([transcribe_blocks(map(_block, _regions(page))) for page in pages])


def _regions(page: _Element) -> Iterator[_Element]:
    """In reading order. Those that the order leaves out stay behind the region that the file has before them."""
    order = {name: rank for rank, name in enumerate(_ordered(page.find("{*}ReadingOrder")))}
    ranked, rank = [], -1
    for region in page.iter("{*}TextRegion", "{*}TableCell"):
        holders = (region, *region.iterancestors())
        rank = next((order[name] for holder in holders if (name := holder.get("id", "")) in order), rank)
        ranked.append((rank, region))
    return (region for _, region in sorted(ranked, key=lambda pair: pair[0]))


def _ordered(group: _Element | None) -> Iterator[str]:
    for member in sorted(() if group is None else group.iterchildren("{*}*"), key=_index):
        if name := member.get("regionRef"):
            yield name
        yield from _ordered(member)


def _index(element: _Element) -> int:
    return _number(element.get("index") or _tags(element).get("readingOrder", {}).get("index", ""))


def _number(written: str) -> int:
    return int(written) if written.isdecimal() and len(written) < 10 else 0


def _each_tag(element: _Element) -> Iterator[tuple[str, dict[str, str]]]:
    """The tags in `custom`, which read like: place {offset:0; length:5;}."""
    for tag, body in _TAG.findall(element.get("custom", "")):
        pairs = (pair.partition(":") for pair in body.split(";"))
        yield tag, {key.strip(): value.strip() for key, _, value in pairs}


def _tags(element: _Element) -> dict[str, dict[str, str]]:
    return dict(_each_tag(element))


def _text(element: _Element) -> str:
    """Of several readings, the one with the lowest index is the main one."""
    readings = sorted(element.iterchildren("{*}TextEquiv"), key=_index)
    return (readings[0].findtext("{*}Unicode") or readings[0].findtext("{*}PlainText") or "") if readings else ""


def _block(region: _Element) -> Block:
    kind = region.get("type") or _tags(region).get("structure", {}).get("type", "")
    lines: list[str] = []
    names: list[Name] = []
    running: dict[str, int] = {}
    start = 0
    for line in sorted(region.iterchildren("{*}TextLine"), key=_index):
        text = _text(line) or " ".join(map(_text, line.iterchildren("{*}Word")))
        if text.strip():
            running = _add_names(names, running, line, text, start)
            lines.append(text.rstrip())
            start += len(lines[-1]) + 1
    if not lines and region.find("{*}TextRegion") is None:
        lines = _text(region).strip().splitlines()
    return Block("\n".join(lines), kind, names)


def _add_names(names: list[Name], running: dict[str, int], line: _Element, text: str, start: int) -> dict[str, int]:
    """Add the names of a line. `running` and the result say, by label, which of `names` may go on in the next line."""
    going_on = {}
    for tag, properties in _each_tag(line):
        if tag in _NOT_NAMES or "offset" not in properties:
            continue
        # Transkribus is written in Java, and counts UTF-16 units.
        units, offset = text.encode("utf-16-le"), _number(properties["offset"])
        first, last = (
            len(units[: 2 * edge].decode("utf-16-le", "ignore"))
            for edge in (offset, offset + _number(properties.get("length", "")))
        )
        first, last = len(text) - len(text[first:].lstrip()), len(text[:last].rstrip())
        if first >= last:
            continue
        label, continued = label_for(tag), properties.get("continued") == "true"
        if continued and label in running and not text[:first].strip():
            place = running.pop(label)
            names[place] = names[place]._replace(end=start + last)
        else:
            place = len(names)
            names.append(Name(start + first, start + last, label, wikidata_link(properties.get("wikiData", ""))))
        if continued and not text[last:].strip():
            going_on[label] = place
    return going_on
