"""ALTO, versions 1 to 4."""

import re

from lxml.etree import _Element

from annotator.formats.layout import Block, one_or_many, transcribe_blocks
from annotator.formats.safe_xml import parse_xml
from annotator.formats.source import Source
from annotator.formats.transcript import Transcript
from annotator.text.folding import HYPHENS

_GAP_AT_PUNCTUATION = re.compile(r"\0(?=[.,;:!?)\]]+(?:\0|$)|[-¬⸗]$)|(?<=[(\[])\0")


def read_alto(source: Source) -> Transcript:
    root = parse_xml(source.name, source.data)
    kinds = {tag.get("ID", ""): tag.get("LABEL", "") for tag in root.iterfind("{*}Tags/{*}*")}
    order = {ref.get("REF"): rank for rank, ref in enumerate(root.iterfind("{*}ReadingOrder//{*}ElementRef"))}
    pages = []
    for page in root.iter("{*}Page"):
        blocks = sorted(page.iter("{*}TextBlock"), key=lambda block: order.get(block.get("ID"), len(order)))
        pages.append(transcribe_blocks((_block(block, kinds) for block in blocks), page.get("PRINTED_IMG_NR", "")))
    return one_or_many(pages)


def _block(block: _Element, kinds: dict[str, str]) -> Block:
    kind = next((kinds[tag] for tag in block.get("TAGREFS", "").split() if tag in kinds), "")
    return Block("\n".join(filter(None, map(_line, block.iterchildren("{*}TextLine")))), kind)


def _line(line: _Element) -> str:
    words = list(line.iterchildren("{*}String"))
    if line.find("{*}SP") is None:
        # Spaces are optional, and files without them make a word of each punctuation mark.
        text = _GAP_AT_PUNCTUATION.sub("", "\0".join(word.get("CONTENT", "") for word in words)).replace("\0", " ")
    else:
        text = "".join(part.get("CONTENT", " ") for part in line.iterchildren("{*}String", "{*}SP"))
    text = text.strip()
    hyphen = line.find("{*}HYP")
    is_broken = hyphen is not None or (words and words[-1].get("SUBS_TYPE") == "HypPart1")
    if text and is_broken and text[-1] not in HYPHENS:
        # Some engines give the hyphen's code instead of the hyphen.
        sign = "" if hyphen is None else hyphen.get("CONTENT", "")
        text += sign if sign in set(HYPHENS) else "-"
    return text
