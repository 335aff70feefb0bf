"""hOCR, the HTML of Tesseract, OCRopus and others."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import groupby

from lxml import etree
from lxml.etree import _Element

from annotator.errors import AnnotatorError
from annotator.formats.encoding import decode
from annotator.formats.layout.blocks import PageLayout, TextBlock, TextLine, as_superscript, in_order, spans_of
from annotator.formats.roles import Role
from annotator.formats.safe_xml import MAX_DEPTH, file_line
from annotator.formats.source import Source
from annotator.formats.source_locations import Location, SourcePage, WordLocation, box_around

_ABOVE_WORDS = re.compile(r"\bocrx?_(?!word|cinfo|glyph)")
_LINE = re.compile(r"\bocrx?_line\b")
_PROPERTY = re.compile(r"""\s*(\w+)\s+(?:"([^"]*)"|'([^']*)'|([^;]*))[^;]*""")
_ORDER = re.compile(r"(?:^|; *)order +(\d{1,9})")
_ROLES = {
    "ocr_header": Role.HEADER,
    "ocr_footer": Role.FOOTER,
    "ocr_pageno": Role.PAGE_NUMBER,
    "ocr_dropcap": Role.INITIAL,
    "ocr_table": Role.CELL,
    "ocr_footnote": Role.FOOTNOTE,
    **dict.fromkeys(("ocr_float", "ocr_textfloat", "ocr_textimage", "ocr_caption"), Role.FLOAT),
    **dict.fromkeys(("ocr_image", "ocr_photo", "ocr_linedrawing", "ocr_noise"), Role.FLOAT),
}
# Tesseract calls the lines of a paragraph so where it guesses at a heading, a pull-out or a caption.
_GUESSES = {"ocr_header", "ocr_textfloat", "ocr_caption"}
_TYPED = re.compile(rf"\b(?:{'|'.join(_ROLES)})\b")
# How the ids begin under which Tesseract lists, inside a word, the letters that it chose from.
_CHOICES = ("lstm_choices_", "timestep", "symbol_")
_BREAK = "\u2028"


def layouts(source: Source) -> Iterator[PageLayout]:
    """Yield the layout of each page of an hOCR file."""
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, remove_comments=True)
    html = decode(source.name, source.data, source.options.encoding).encode()
    root = etree.fromstring(html, parser)
    # The parser of HTML stops at a limit in silence.
    if root is None or parser.error_log.filter_from_fatals():
        raise AnnotatorError(f"{source.name} is damaged, or nests deeper than {MAX_DEPTH} elements; run the OCR again.")
    # These hold the readings that the engine thought less likely, and glosses above the line.
    for span in root.iter("span") if b"choice_" in html else ():
        span.tag = "del" if span.get("id", "").startswith(_CHOICES) else span.tag
    etree.strip_elements(root, "del", "rt", "rp", with_tail=False)
    for element in root.iter("br", "sup"):
        if element.tag == "br":
            element.tail = _BREAK + (element.tail or "")
        for part in element.iter():
            part.text = part.text and as_superscript(part.text)
    pages = [element for element in root.iter("div") if "ocr_page" in element.get("class", "").split()]
    for index, page in enumerate(pages or [root]):
        properties = _properties(page)
        extent = box_around(properties.get("bbox", ""))
        scan = SourcePage(image=properties.get("image", ""), extent=extent, id=page.get("id", ""), rank=index)
        yield PageLayout(_blocks(page), properties.get("lpageno", ""), scan)


def _properties(element: _Element) -> dict[str, str]:
    return {key: "".join(value).strip() for key, *value in _PROPERTY.findall(element.get("title", ""))}


def _blocks(page: _Element) -> list[TextBlock]:
    parts = [element for element in page.iter("*") if _is_above_words(element.get("class", ""))]
    titles = (part.get("title", "") for part in parts)
    ranks = {title: int(found[1]) for title in titles if "order" in title and (found := _ORDER.search(title))}
    lines = (line for line, _ in in_order(_lines(parts), ranks, "title"))
    blocks = []
    for (holder, own), alike in groupby(lines, key=lambda line: (line.getparent(), _role(line))):
        around = () if holder is None else (holder, *holder.iterancestors())
        role = next(filter(None, map(_role, around)), None)
        blocks.append(TextBlock([line for element in alike for line in _line(element)], role or own or Role.TEXT))
    return blocks


@lru_cache(maxsize=256)
def _is_above_words(classes: str) -> bool:
    return bool(_ABOVE_WORDS.search(classes))


def _lines(parts: list[_Element]) -> list[_Element]:
    """The elements that are lines. Engines name them differently, so it is those with only words below them."""
    holders = {holder for part in parts for holder in part.iterancestors()}
    named = {holder for holder in holders if _LINE.search(holder.get("class", ""))}
    # A named line that holds other lines is a paragraph.
    named -= {
        holder for part in parts if named and _LINE.search(part.get("class", "")) for holder in part.iterancestors()
    }
    inline = {part for line in named for part in line.iterdescendants()}
    return [part for part in parts if (part in named or part not in holders) and part not in inline]


def _role(element: _Element) -> Role | None:
    if not (found := _TYPED.search(element.get("class", ""))):
        return None
    holder = element.getparent()
    is_guess = found[0] in _GUESSES and holder is not None and "ocr_par" in holder.get("class", "").split()
    return Role.INSET if is_guess else _ROLES[found[0]]


def _line(line: _Element) -> Iterator[TextLine]:
    """The line or, where `br` elements part it, its lines."""
    # A list, since the loop removes elements that an iterator would stop at.
    for word in list(line.iter("span")):
        kind = word.get("class", "")
        if "_word" in kind:
            if len(word):
                # Each letter may be an element on a line of its own.
                word.text, word[:] = "".join(_text(word).split()), []
            if not word.tail and word.getnext() is not None:
                word.tail = " "
        if "_dropcap" in kind and word is not line:
            word.tail = (word.tail or "").lstrip()
    whole = " ".join(texts := [" ".join(text.split()) for text in _text(line).split(_BREAK)])
    offset = 0
    for text in texts:
        yield TextLine(text, partial(_locate, line, whole, offset))
        offset += len(text) + 1


def _text(element: _Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def _locate(line: _Element, text: str, offset: int, with_words: bool) -> Location:
    elements = [word for word in line.iter("span") if with_words and "_word" in word.get("class", "")]
    spans = spans_of((" ".join(_text(word).split()) for word in elements), text)
    words = [
        WordLocation(*span, box_around(_properties(word).get("bbox", "")), word.get("id", ""), file_line(word))
        for span, word in zip(spans, elements, strict=True)
    ]
    box = box_around(_properties(line).get("bbox", ""))
    return Location(file_line=file_line(line), line_id=line.get("id", ""), offset=offset, line_box=box, words=words)
