"""ALTO, versions 1 to 4."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from lxml.etree import _Element

from annotator.formats.layout.blocks import PageLayout, TextBlock, TextLine, as_superscript, in_order, spans_of
from annotator.formats.layout.placing import with_side_notes
from annotator.formats.readers.alto_tags import AltoTags
from annotator.formats.roles import NOTE_START, Role, role_of
from annotator.formats.safe_xml import file_line, parse_xml
from annotator.formats.source import Source
from annotator.formats.source_locations import Box, Location, SourcePage, WordLocation, box_around
from annotator.text.hyphens import HYPHENS

_GAP_AT_PUNCTUATION = re.compile(r"\0(?=[.,;:!?)\]]+(?:\0|$)|[-¬⸗]$)|(?<=[(\[])\0")
_BLOCKS = ("{*}TextBlock", "{*}ComposedBlock", "{*}Illustration", "{*}GraphicalElement")
_MARGINS = {"TopMargin": Role.HEADER, "BottomMargin": Role.FOOTER} | dict.fromkeys(
    ("LeftMargin", "RightMargin", "InnerMargin", "OuterMargin"), Role.MARGINAL
)
_PAGE_NUMBER = re.compile(r"[-–—(\[ ]*(\d{1,4}|[ivxlc]{1,8}|[IVXLC]{2,8})[-–—.)\] ]*")
# More lines than these in the top or bottom margin are notes, or text that the engine has misplaced. Set by hand.
_MAX_FURNITURE_LINES = 2


def layouts(source: Source) -> Iterator[PageLayout]:
    """Yield the layout of each page of an ALTO file."""
    root = parse_xml(source.name, source.data)
    reader = _AltoReader(root, source.data)
    image = root.findtext("{*}Description/{*}sourceImageInformation/{*}fileName", "").strip()
    # Tenths of a millimetre were the default as long as the unit could be left out.
    unit = root.findtext("{*}Description/{*}MeasurementUnit", "").strip() or "mm10"
    for index, page in enumerate(root.iter("{*}Page")):
        extent = box_around(f"0 0 {page.get('WIDTH')} {page.get('HEIGHT')}")
        scan = SourcePage("", "" if index else image, extent, unit, page.get("ID", ""), index)
        yield PageLayout(reader.blocks(page), page.get("PRINTED_IMG_NR", ""), scan)


class _AltoReader:
    def __init__(self, root: _Element, data: bytes) -> None:
        # Few files have these, and the bytes tell sooner than every word does. UTF-16 has zeros between its letters.
        letters = data.replace(b"\0", b"")
        self._is_styled = b"superscript" in letters
        self._tags = AltoTags(root, has_abbreviations=b"Abbreviation" in letters)
        self._ranks: dict[str, int] = {}
        # The reading order may itself say what its members are.
        self._roles: dict[str, Role | None] = {}
        for member in root.iterfind("{*}ReadingOrder//*[@REF]"):
            roles = (self._tags.role(holder) for holder in (member, *member.iterancestors()))
            role = next(filter(None, roles), None)
            for name in member.get("REF", "").split():
                self._ranks.setdefault(name, len(self._ranks))
                self._roles.setdefault(name, role)
        for string in root.iter("{*}String") if self._ranks else ():
            line = next(string.iterancestors())
            if (name := string.get("ID", "")) in self._ranks:
                # A line that has no id gets one that no file can have.
                line.set("ID", line.get("ID") or f" {name}")
                self._ranks.setdefault(line.get("ID", ""), self._ranks[name])
        self._raised = {
            style.get("ID") for style in root.iterfind("{*}Styles/*") if "superscript" in style.get("FONTSTYLE", "")
        }

    def blocks(self, page: _Element) -> list[TextBlock]:
        lines = (line for block in _chained(page) for line in block.iterchildren("{*}TextLine"))
        top: list[TextBlock] = []
        body: list[TextBlock] = []
        sides: list[TextBlock] = []
        foot: list[TextBlock] = []
        ordered = in_order(lines, self._ranks, "ID")
        for (holder, is_left_out), own in groupby(ordered, key=lambda pair: (next(pair[0].iterancestors()), pair[1])):
            block = TextBlock([self._line(line) for line, _ in own])
            names = (ancestor.tag.rpartition("}")[2] for ancestor in holder.iterancestors())
            margin = next((_MARGINS[name] for name in names if name in _MARGINS), None)
            roles = map(self._role, (holder, *holder.iterancestors("{*}ComposedBlock")))
            role = next(filter(None, roles), None) or (margin and _role_in_margin(block, margin))
            block.role = role or (Role.INSET if is_left_out else Role.TEXT)
            if margin is None or (self._ranks and not is_left_out):
                body.append(block)
            else:
                {Role.HEADER: top, Role.FOOTER: foot}.get(margin, sides).append(block)
        return [*top, *with_side_notes(body, sides), *foot]

    def _role(self, element: _Element) -> Role | None:
        return self._tags.role(element) or role_of(element.get("TYPE", "")) or self._roles.get(element.get("ID", ""))

    def _line(self, line: _Element) -> TextLine:
        strings = list(line.iterchildren("{*}String"))
        is_reordered = False
        if self._ranks and all(string.get("ID") in self._ranks for string in strings):
            written, strings = strings, sorted(strings, key=lambda string: self._ranks[string.get("ID", "")])
            is_reordered = strings != written
        for string in strings if self._is_styled else ():
            if "superscript" in string.get("STYLE", "") or self._raised & {*string.get("STYLEREFS", "").split()}:
                string.set("CONTENT", as_superscript(string.get("CONTENT", "")))
        if is_reordered or next(line.iterchildren("{*}SP"), None) is None:
            # Spaces are optional, and files without them make a word of each punctuation mark.
            text = "\0".join([string.get("CONTENT", "") for string in strings])
            text = _GAP_AT_PUNCTUATION.sub("", text).replace("\0", " ")
        else:
            text = "".join([part.get("CONTENT", " ") for part in line.iterchildren("{*}String", "{*}SP")])
        text = text.strip()
        hyphen = next(line.iterchildren("{*}HYP"), None)
        is_broken = hyphen is not None or (strings and strings[-1].get("SUBS_TYPE") == "HypPart1")
        if text and is_broken and text[-1] not in HYPHENS:
            # Some engines give the hyphen's code instead of the hyphen.
            sign = "" if hyphen is None else hyphen.get("CONTENT", "")
            text += sign if sign in set(HYPHENS) else "-"
        role = self._role(line) if self._roles or line.get("TAGREFS") else None
        return TextLine(text, partial(_locate, line, strings, text), self._tags.of(line, strings, text), role)


def _chained(page: _Element) -> Iterator[_Element]:
    """The blocks in the order of their IDNEXT links, and otherwise in that of the file."""
    blocks = list(page.iter(*_BLOCKS))
    by_id = {block.get("ID"): block for block in blocks}
    following = {block: by_id[name] for block in blocks if (name := block.get("IDNEXT")) and name in by_id}
    linked, unseen = set(following.values()), set(blocks)
    heads = [block for block in blocks if block not in linked and block.getparent() not in unseen]
    # Links that run in a circle have no head.
    stack = [*heads, *blocks][::-1]
    while stack:
        if (block := stack.pop()) in unseen:
            unseen.remove(block)
            yield block
            stack += [following[block]] if block in following else []
            stack += [child for child in block.iterchildren(*_BLOCKS, reversed=True) if child not in linked]


def _role_in_margin(block: TextBlock, margin: Role) -> Role:
    if margin is Role.MARGINAL:
        return margin
    if _PAGE_NUMBER.fullmatch(block.text):
        return Role.PAGE_NUMBER
    if margin is Role.HEADER:
        return Role.FLOAT if len(block.lines) > _MAX_FURNITURE_LINES else margin
    return Role.FOOTNOTE if len(block.lines) > _MAX_FURNITURE_LINES or NOTE_START.match(block.text) else margin


def _locate(line: _Element, strings: list[_Element], text: str, with_words: bool) -> Location:
    strings = strings if with_words else []
    spans = spans_of((string.get("CONTENT", "").strip() for string in strings), text)
    words = [
        WordLocation(*span, _box(string), string.get("ID", ""), file_line(string))
        for span, string in zip(spans, strings, strict=True)
    ]
    name = line.get("ID", "")
    box = _box(line) or _box(next(line.iterancestors()))
    return Location(file_line=file_line(line), line_id="" if " " in name else name, line_box=box, words=words)


def _box(element: _Element) -> Box | None:
    try:
        left, top, width, height = (float(element.get(key, "")) for key in ("HPOS", "VPOS", "WIDTH", "HEIGHT"))
    except ValueError:
        outline = element.find("{*}Shape/{*}Polygon")
        return None if outline is None else box_around(outline.get("POINTS", ""))
    return Box(left, top, left + width, top + height)
