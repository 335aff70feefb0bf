"""hOCR, the HTML of Tesseract, OCRopus and others."""

import re
from itertools import groupby

from lxml import etree
from lxml.etree import _Element

from annotator.errors import AnnotatorError
from annotator.formats.encoding import decode
from annotator.formats.layout import Block, one_or_many, transcribe_blocks
from annotator.formats.safe_xml import MAX_DEPTH
from annotator.formats.source import Source
from annotator.formats.transcript import Transcript

_ABOVE_WORDS = re.compile(r"\bocrx?_(?!word|cinfo|glyph)")
_PRINTED_NUMBER = re.compile(r"""\blpageno\s+["']?([^"';]+)""")


def read_hocr(source: Source) -> Transcript:
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, remove_comments=True)
    root = etree.fromstring(decode(source.name, source.data, source.options.encoding).encode(), parser)
    # The parser of HTML stops at a limit in silence.
    if root is None or parser.error_log.filter_from_fatals():
        raise AnnotatorError(f"{source.name} is damaged, or nests deeper than {MAX_DEPTH} elements; run the OCR again.")
    # These hold the readings that the engine thought less likely.
    etree.strip_elements(root, "del", with_tail=False)
    pages = [element for element in root.iter("div") if "ocr_page" in element.get("class", "").split()]
    return one_or_many([_page(page) for page in pages or [root]])


def _page(page: _Element) -> Transcript:
    # Engines disagree on what a line is called. It is whatever has only words below it.
    parts = [element for element in page.iter("*") if _ABOVE_WORDS.search(element.get("class", ""))]
    holders = {holder for part in parts for holder in part.iterancestors()}
    lines = [part for part in parts if part not in holders]
    blocks = (
        Block("\n".join(filter(None, map(_line, block))), kind) for (_, kind), block in groupby(lines, key=_block_of)
    )
    number = _PRINTED_NUMBER.search(page.get("title", ""))
    return transcribe_blocks(blocks, number[1] if number else "")


def _block_of(line: _Element) -> tuple[_Element | None, str]:
    return line.getparent(), "page-number" if "ocr_pageno" in line.get("class", "") else ""


def _line(line: _Element) -> str:
    for word in line.iter("span"):
        if "_word" in word.get("class", ""):
            if len(word):
                # Each letter may be an element on a line of its own.
                word.text, word[:] = "".join(_text(word).split()), []
            if word.getnext() is not None:
                word.tail = word.tail or " "
    return " ".join(_text(line).split())


def _text(element: _Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)
