"""A new TEI file for a transcript. Markup is only put in: every character of the text stays."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePath

from annotator.formats.hyphens import WORD_AHEAD, breaks_word
from annotator.formats.tei.changes import Noted
from annotator.formats.tei.outline import NAMESPACE, NOWHERE
from annotator.formats.tei.placement import Piece
from annotator.formats.tei.tags import attributes_for, by_span, stated, style_for
from annotator.formats.tei.wrapping import NewName, wrap
from annotator.formats.tei.writing import STRUCTURE, Edit, as_content, attribute, splice, start_tag
from annotator.formats.transcript import Furniture, Transcript
from annotator.text import Annotation, Page, State
from annotator.text.folding import HYPHENS
from annotator.text.spans import trimmed

BODY = "<body/>"

_LINE_END = re.compile(r"\r?\n")
_EMPTY_LINES = re.compile(r"\r?\n[ \t\r]*\n[ \t\r\n]*")


def frame(file: str, language: str) -> str:
    """The file with an empty `BODY`."""
    title, file = as_content(PurePath(file).stem), as_content(file)
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="{NAMESPACE}">
<teiHeader>
<fileDesc>
<titleStmt><title>{title}</title></titleStmt>
<publicationStmt><p>Unpublished.</p></publicationStmt>
<sourceDesc><p>Converted from {file}.</p></sourceDesc>
</fileDesc>
</teiHeader>
{start_tag("text", {"xml:lang": language if re.fullmatch("[a-z]{2,3}", language) else ""})}
{BODY}
</text>
</TEI>
"""


class Composition:
    def __init__(self, transcript: Transcript, annotations: Iterable[Annotation], elements: Mapping[str, str]) -> None:
        self.notes: list[Noted] = []
        self._text = text = transcript.text
        self._gaps = [gap.span() for gap in _EMPTY_LINES.finditer(text, *trimmed(text, 0, len(text)))]
        names = list(self._names([*transcript.document("").names, *annotations], elements))
        marks = sorted([*self._paragraphs(), *_margins(transcript), *self._lines()], key=lambda mark: mark[0])
        edits = [Edit(at, STRUCTURE, rank, at, markup) for rank, (at, markup) in enumerate(marks)]
        edits += wrap(text, names, lambda id: False)
        self.body = f"<body>\n<p>{splice(text, edits, as_content)}</p>\n</body>"

    def _names(self, annotations: list[Annotation], elements: Mapping[str, str]) -> Iterator[NewName]:
        for (start, end, label), said in by_span(self._text, annotations).items():
            if said.state != State.REJECTED:
                style = style_for(label, elements, {})
                attributes, words = attributes_for(style, stated(said), {}), self._text[start:end]
                tag = start_tag(style.element, attributes.written)
                self.notes += [Noted(start, "added", words, "", tag), *attributes.notes(start, words)]
                yield NewName(self._pieces(start, end), style.element, tag)

    def _pieces(self, start: int, end: int) -> list[Piece]:
        crossed = self._gaps[bisect_right(self._gaps, (start, start)) : bisect_right(self._gaps, (end, 0))]
        edges = [start, *(edge for gap in crossed for edge in gap), end]
        return [Piece(first, last, NOWHERE) for first, last in zip(edges[::2], edges[1::2], strict=True)]

    def _paragraphs(self) -> Iterator[tuple[int, str]]:
        for start, end in self._gaps:
            yield start, "</p>"
            yield end, "<p>"

    def _lines(self) -> Iterator[tuple[int, str]]:
        text = self._text
        first, last = trimmed(text, 0, len(text))
        edges = [first, *(edge for gap in self._gaps for edge in gap), last]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            for line_end in _LINE_END.finditer(text, start, end):
                hyphen, at = line_end.start() - 1, line_end.end()
                is_broken = text[hyphen] in HYPHENS and breaks_word(
                    text[hyphen - 1 : hyphen], text[at : at + WORD_AHEAD]
                )
                yield at, '<lb break="no"/>' if is_broken else "<lb/>"


def _margins(transcript: Transcript) -> Iterator[tuple[int, str]]:
    margins = transcript.margins
    for item, following in zip(margins, [*margins[1:], None], strict=False):
        if isinstance(item, Page):
            scan = following.text if isinstance(following, Furniture) and following.kind == "scan" else ""
            yield item.start, start_tag("pb", {"n": item.number, "facs": scan})[:-1] + "/>"
        elif item.kind != "scan":
            yield item.at, f"<fw {attribute('type', item.kind)}>{as_content(item.text)}</fw>"
