"""DOCX: the body with its tables, text boxes and notes, as it reads with all tracked changes accepted."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from operator import itemgetter

from lxml import etree
from lxml.etree import _Element

from annotator.errors import AnnotatorError
from annotator.formats.containers import Member, open_zip, read_content
from annotator.formats.layout.blocks import PageLayout, TextBlock, TextLine, as_superscript
from annotator.formats.readers.label_mapping import label_for, link_to
from annotator.formats.roles import Role
from annotator.formats.safe_xml import parse_xml
from annotator.formats.source import Source
from annotator.formats.source_locations import Location
from annotator.formats.transcript import SourceTag
from annotator.text import LABELS

_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "softHyphen": "\u00ad"}
_NOTES = {"footnote": Role.FOOTNOTE, "endnote": Role.ENDNOTE}
_MARK_STYLES = ("footnote reference", "endnote reference")
# A longer run in the style of a note's mark is text that was typed on after one. Set by hand.
_MAX_NOTE_MARK_LENGTH = 4
_PROPERTIES = ("pStyle", "rStyle", "framePr", "rPr", "vanish", "vertAlign")
_OFF = ("0", "false", "off", "none")
# TEI Publisher's way to tag in Word: a character style named tei:placeName, on "Ulm" or "Ulm<key=value;key=value>".
_ATTRIBUTES = re.compile(r"<([^<>]*)>(?=\s*$)")


def layouts(source: Source) -> Iterator[PageLayout]:
    """Yield the whole document as one page, with a block for each paragraph."""
    top = open_zip(source.name, source.data)
    parts = top.children["word"].children if "word" in top.children else {}
    main = next((name for name in parts if re.fullmatch(r"document\d*\.xml", name)), None)
    if main is None:
        raise AnnotatorError(f"{source.name} is a zip but no Word document; unpack it first.")
    names = (main, "styles.xml", "footnotes.xml", "endnotes.xml")
    roots = {f"word/{name}": _parse(parts[name]) for name in names if name in parts}
    body = roots[f"word/{main}"]
    yield PageLayout(list(_DocxReader(body, roots).blocks(body)))


def _parse(part: Member) -> _Element:
    root = parse_xml(str(part), read_content(part))
    for mark in root.iter("{*}del", "{*}moveFrom"):
        # Among a paragraph's properties, these say that its end is deleted. It is then as if it were hidden.
        if next(mark.iterancestors(), mark).tag.endswith("}rPr"):
            mark.tag = mark.tag.rpartition("}")[0] + "}specVanish"
    # A fallback repeats a text box for old versions of Word, and ruby is a gloss above the line.
    etree.strip_elements(root, "{*}del", "{*}moveFrom", "{*}Fallback", "{*}rt")
    return root


class _DocxReader:
    def __init__(self, body: _Element, roots: dict[str, _Element]) -> None:
        # Strict and transitional files differ in their namespace.
        self.w = w = body.tag[: body.tag.find("}") + 1]
        self.signs = {w + tag: sign for tag, sign in _SIGNS.items()}
        self.references = (w + "footnoteReference", w + "endnoteReference")
        self.wanted = {w + name: name for name in _PROPERTIES}
        styles = [style for root in roots.values() for style in root.iterchildren(w + "style")]
        self.styles = {style.get(w + "styleId", ""): style for style in styles}
        self.style_names = {
            style: name.get(w + "val", "").lower() for style in styles for name in style.iterchildren(w + "name")
        }
        self.notes = {
            (note.tag + "Reference", note.get(w + "id")): note
            for root in roots.values()
            for note in root.iterchildren(*(w + kind for kind in _NOTES))
        }
        self.cells = {
            paragraph: number for number, cell in enumerate(body.iter(w + "tc"), 1) for paragraph in cell.iter(w + "p")
        }
        self.boxes = {
            paragraph: box
            for root in roots.values()
            for box in root.iter(w + "txbxContent")
            for paragraph in box.iter(w + "p")
        }
        self.rubies = {ruby.getparent() for root in roots.values() for ruby in root.iter(w + "ruby")}
        self.anchored: dict[_Element, list[_Element]] = {}
        for root in roots.values():
            for part in root.iter(*self.references, w + "txbxContent"):
                self.anchored.setdefault(next(part.iterancestors(w + "p"), root), []).append(part)
        self.roots = roots
        self.inherited: dict[tuple[_Element, str], dict[str, _Element]] = {}

    @cached_property
    def locations(self) -> dict[_Element, Location]:
        return {
            paragraph: Location(member=member, line_id=str(number))
            for member, root in self.roots.items()
            for number, paragraph in enumerate(root.iter(self.w + "p"), 1)
        }

    def blocks(self, holder: _Element, role: Role | None = None) -> Iterator[TextBlock]:
        """Each paragraph, and after it its notes and text boxes, so that they break no sentence."""
        w = self.w
        lines: list[TextLine] = []
        asides: list[TextBlock] = []
        for paragraph in self._paragraphs(holder):
            name, properties = self._properties(paragraph, "p")
            line = self._line(paragraph, strips=not lines)
            for part in self.anchored.get(paragraph, ()):
                asides += self._aside(part, paragraph)
            frame = properties.get("framePr")
            is_initial = frame is not None and frame.get(w + "dropCap", "none") != "none"
            if frame is not None and not is_initial and lines:
                asides.append(TextBlock([line], Role.FLOAT))
                continue
            lines += [line] if line.text.strip() else []
            if lines and line.text.isspace():
                lines[-1].text += line.text
            if (is_initial or self._end_is_hidden(properties)) and self._is_followed(paragraph):
                if lines:
                    lines[-1].end = ""
                continue
            if lines:
                yield _block(
                    lines, role or self._role(paragraph, name, frame is not None), self.cells.get(paragraph, 0)
                )
            yield from asides
            lines, asides = [], []
        yield _block(lines, role or Role.TEXT, 0)
        yield from asides

    def _paragraphs(self, holder: _Element) -> Iterator[_Element]:
        """The paragraphs of `holder`, but not those of the text boxes inside them."""
        w = self.w
        box = holder if holder.tag == w + "txbxContent" else None
        return (paragraph for paragraph in holder.iter(w + "p") if self.boxes.get(paragraph) is box)

    def _aside(self, part: _Element, paragraph: _Element) -> Iterator[TextBlock]:
        w = self.w
        if part.tag == w + "txbxContent":
            yield from self.blocks(part, Role.FLOAT)
        elif paragraph.getroottree().getroot().tag.endswith("notes"):
            return
        elif (note := self.notes.pop((part.tag, part.get(w + "id")), None)) is not None:
            yield from self.blocks(note, _NOTES[note.tag.removeprefix(w)])

    def _end_is_hidden(self, properties: dict[str, _Element]) -> bool:
        if (mark := properties.get("rPr")) is None:
            return False
        return any(map(self._is_on, mark.iterchildren(self.w + "vanish", self.w + "specVanish")))

    def _is_on(self, switch: _Element | None) -> bool:
        return switch is not None and switch.get(self.w + "val", "") not in _OFF

    def _is_followed(self, paragraph: _Element) -> bool:
        following = next(paragraph.itersiblings(self.w + "p", self.w + "sdt", self.w + "tbl"), None)
        return following is not None and following.tag != self.w + "tbl"

    def _role(self, paragraph: _Element, style: str, is_framed: bool) -> Role:
        if style.startswith(("heading", "title")):
            return Role.HEADING
        if is_framed or style == "caption":
            return Role.INSET
        return Role.CELL if paragraph in self.cells else Role.TEXT

    def _runs(self, holder: _Element) -> Iterator[_Element]:
        """The runs of a paragraph, but not those of its text boxes."""
        for child in holder:
            if (tag := child.tag) == self.w + "r" and child not in self.rubies:
                yield child
            elif tag != self.w + "pPr":
                yield from self._runs(child)

    def _properties(self, element: _Element, level: str) -> tuple[str, dict[str, _Element]]:
        """The name of the style of a paragraph ("p") or run ("r"), and the properties that both give, by name."""
        w = self.w
        own = next(element.iterchildren(f"{w}{level}Pr"), None)
        if own is None:
            return "", {}
        properties = self._by_name(own)
        named = properties.get(f"{level}Style")
        style = None if named is None else self.styles.get(named.get(w + "val", ""))
        if style is None:
            return "", properties
        if (style, level) not in self.inherited:
            given = (part for holder in style.iterchildren(f"{w}{level}Pr") for part in holder)
            self.inherited[style, level] = self._by_name(given)
        return self.style_names.get(style, ""), self.inherited[style, level] | properties

    def _by_name(self, properties: Iterable[_Element]) -> dict[str, _Element]:
        return {name: part for part in properties if (name := self.wanted.get(part.tag))}

    def _pieces(self, paragraph: _Element) -> Iterator[tuple[str, str]]:
        """The style and the text of each run, but for hidden text and the marks of notes."""
        w, awaits_mark = self.w, False
        for run in self._runs(paragraph):
            style, properties = self._properties(run, "r")
            text = ""
            for part in run:
                if (tag := part.tag) in self.references:
                    awaits_mark = part.get(w + "customMarkFollows", "0") not in _OFF
                elif piece := (part.text if tag == w + "t" else self._sign(part)):
                    text += "" if awaits_mark else piece
                    awaits_mark = False
            if style in _MARK_STYLES and len(text.strip()) <= _MAX_NOTE_MARK_LENGTH:
                text = text[len(text.rstrip()) :]
            elif "vertAlign" in properties and properties["vertAlign"].get(w + "val") == "superscript":
                text = as_superscript(text)
            if text and not self._is_on(properties.get("vanish")):
                yield style, text

    def _line(self, paragraph: _Element, strips: bool) -> TextLine:
        text, tags = "", []
        for style, alike in groupby(self._pieces(paragraph), key=itemgetter(0)):
            piece = "".join([text for _, text in alike])
            piece = piece.lstrip() if strips and not text else piece
            if style.startswith("tei:") and (label := label_for(style[4:])) in LABELS:
                attributes = _ATTRIBUTES.search(piece)
                piece = _ATTRIBUTES.sub("", piece)
                if name := piece.strip():
                    start = len(text) + piece.index(name)
                    tags.append(
                        SourceTag(start, start + len(name), label, *_attributes(attributes[1] if attributes else ""))
                    )
            text += piece
        return TextLine(text, lambda _: self.locations[paragraph], tags)

    def _sign(self, part: _Element) -> str:
        """The character that an element of a run stands for, if any."""
        if part.tag == self.w + "sym" and re.fullmatch(r"(?i)[0-9a-cef][0-9a-f]{3}", part.get(self.w + "char", "")):
            return chr(int(part.get(self.w + "char", ""), 16))
        return self.signs.get(part.tag, "")


def _block(lines: list[TextLine], role: Role, cell: int) -> TextBlock:
    if lines:
        lines[-1].text, lines[-1].end = lines[-1].text.rstrip(), "\n"
    return TextBlock(lines, role, cell=cell)


def _attributes(written: str) -> tuple[dict[str, str], dict[str, str]]:
    """A tag's attributes and properties. A value with no key is a reference."""
    pairs = (pair.partition("=") if re.match(r"\s*\w+=", pair) else ("ref", "", pair) for pair in written.split(";"))
    properties = {key.strip(): value.strip() for key, _, value in pairs if value.strip()}
    if link := link_to(properties.get("ref", "")):
        del properties["ref"]
    return link, properties
