"""DOCX: the body with its tables, text boxes and notes, as it reads with all tracked changes accepted."""

import re
from collections.abc import Iterator
from itertools import groupby

from lxml import etree
from lxml.etree import _Element

from annotator.errors import AnnotatorError
from annotator.formats.containers import Member, open_zip, read_content
from annotator.formats.labels import label_for
from annotator.formats.layout import Block, transcribe_blocks
from annotator.formats.safe_xml import parse_xml
from annotator.formats.source import Source
from annotator.formats.transcript import Name, Transcript
from annotator.text import LABELS

_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "softHyphen": "\u00ad"}


def read_docx(source: Source) -> Transcript:
    top = open_zip(source.name, source.data)
    parts = top.children["word"].children if "word" in top.children else {}
    main = next((name for name in parts if re.fullmatch(r"document\d*\.xml", name)), None)
    if main is None:
        raise AnnotatorError(f"{source.name} is a zip but no Word document; unpack it first.")
    body = _parse(parts[main])
    extras = [_parse(parts[name]) for name in ("styles.xml", "footnotes.xml", "endnotes.xml") if name in parts]
    return transcribe_blocks(_Reader(body, extras).blocks(body))


def _parse(part: Member) -> _Element:
    root = parse_xml(str(part), read_content(part))
    # A fallback repeats a text box for old versions of Word, and ruby is a gloss above the line.
    etree.strip_elements(root, "{*}del", "{*}moveFrom", "{*}Fallback", "{*}rt")
    return root


class _Reader:
    def __init__(self, body: _Element, extras: list[_Element]) -> None:
        # Strict and transitional files differ in their namespace.
        self.w = w = body.tag[: body.tag.find("}") + 1]
        self.signs = {w + tag: sign for tag, sign in _SIGNS.items()}
        self.styles = {
            style.get(w + "styleId", ""): name.get(w + "val", "").lower()
            for root in extras
            for style in root.iterchildren(w + "style")
            for name in style.iterchildren(w + "name")
        }
        self.notes = {
            (note.tag + "Reference", note.get(w + "id")): note
            for root in extras
            for note in root.iterchildren(w + "footnote", w + "endnote")
        }

    def blocks(self, holder: _Element, kind: str = "") -> Iterator[Block]:
        """Each paragraph, and after it its notes, so that they break no sentence."""
        w = self.w
        for paragraph in holder.iter(w + "p"):
            runs = list(self._runs(paragraph))
            is_heading = self._style(paragraph, "p").startswith(("heading", "title"))
            yield self._block(runs, kind or ("heading" if is_heading else ""))
            for mark in () if kind else paragraph.iter(w + "footnoteReference", w + "endnoteReference"):
                if (note := self.notes.pop((mark.tag, mark.get(w + "id")), None)) is not None:
                    yield from self.blocks(note, "footnote")

    def _runs(self, holder: _Element) -> Iterator[_Element]:
        """Not those of a text box, which has paragraphs of its own."""
        for child in holder:
            if child.tag == self.w + "r" and child.find(self.w + "ruby") is None:
                yield child
            elif child.tag != self.w + "pPr":
                yield from self._runs(child)

    def _style(self, element: _Element, level: str) -> str:
        for properties in element.iterchildren(f"{self.w}{level}Pr"):
            for style in properties.iterchildren(f"{self.w}{level}Style"):
                return self.styles.get(style.get(self.w + "val", ""), "")
        return ""

    def _block(self, runs: list[_Element], kind: str) -> Block:
        text, names = "", []
        for style, alike in groupby(runs, key=lambda run: self._style(run, "r")):
            piece = "".join(self._text(part) for run in alike for part in run)
            piece = piece if text else piece.lstrip()
            # TEI Publisher's way to tag in Word: a character style named tei:placeName, on "Ulm" or "Ulm<attributes>".
            name = piece.partition("<")[0].strip()
            if name and style.startswith("tei:") and (label := label_for(style[4:])) in LABELS:
                start = len(text) + piece.index(name)
                names.append(Name(start, start + len(name), label))
            text += piece
        return Block(text.rstrip(), kind, names)

    def _text(self, part: _Element) -> str:
        if part.tag == self.w + "t":
            return part.text or ""
        if part.tag == self.w + "sym" and re.fullmatch(r"(?i)[0-9a-cef][0-9a-f]{3}", part.get(self.w + "char", "")):
            return chr(int(part.get(self.w + "char", ""), 16))
        return self.signs.get(part.tag, "")
