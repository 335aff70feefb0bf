"""One token a line with its label: CoNLL in and out, and HIPE's TSV in."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence

from annotator.errors import AnnotatorError
from annotator.formats.encoding import decode
from annotator.formats.readers.labels import label_for, link_to
from annotator.formats.source import Source
from annotator.formats.source_map import Location, SourceMap, SourcePage
from annotator.formats.transcript import Tag, Transcript
from annotator.text import Annotation, Document, State
from annotator.text.folding import LINE_END_HYPHEN

_TAG = re.compile(r"[O_]|[BIESLU]-\S+")
_METADATA = re.compile(r"#\s*(?:\w+:)?(document_id|language)\s*=\s*(\S+)")
# CoNLL-2003 marks phrases in the same way as names.
_PHRASES = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP", "NC", "VC", "PC"}
_WRITTEN = {"place": "LOC", "person": "PER"}
_BREAK_IN_WORD = re.compile(rf"{LINE_END_HYPHEN}|\u00ad")


class _Tokens:
    """A transcript built from tokens, with any number of columns of tags in IOB1, IOB2, BIOES or BILOU."""

    def __init__(self, is_mapped: bool = False) -> None:
        self.transcript = Transcript()
        self.locations: list[Location] | None = [] if is_mapped else None
        self.gap = ""
        self._open: dict[int, tuple[str, int]] = {}

    def add(self, token: str, tags: Sequence[str], link: Mapping[str, str], gap: str) -> None:
        names = self.transcript.tags
        self.transcript.add(self.gap)
        start, self.gap = self.transcript.add(token), gap
        before, self._open = self._open, {}
        for column, tag in enumerate(tags):
            position, _, kind = tag.partition("-")
            if not kind or kind in _PHRASES:
                continue
            open_kind, place = before.get(column, ("", 0))
            if position in "IEL" and kind == open_kind:
                names[place] = names[place]._replace(end=start + len(token))
            else:
                place = len(names)
                names.append(Tag(start, start + len(token), label_for(kind), {} if column else link))
            if position in "BI":
                self._open[column] = kind, place

    def locate(self, token: str, number: int, line: str, first_column: int = 0) -> None:
        """Note where the token that was added last stands in the file."""
        if self.locations is not None:
            end, pages = self.transcript.length, self.transcript.margins
            page = SourcePage(pages[-1][1], rank=len(pages) - 1) if pages else SourcePage()
            offset = line.index(token, first_column)
            self.locations.append(Location(end - len(token), end, file_line=number, page=page, offset=offset))

    def source_map(self) -> SourceMap:
        return SourceMap(self.finish().text, self.locations or ())

    def part(self, gap: str) -> None:
        self._open = {}
        if self.transcript.length and len(gap) >= len(self.gap):
            self.gap = gap

    def start_document(self, name: str) -> None:
        self.part("\n\n")
        self.transcript.add(self.gap)
        self.gap = ""
        self.transcript.add_page(name)

    def finish(self) -> Transcript:
        self.transcript.add("\n")
        # Two columns may give the same name, of which the first has the link.
        unique: dict[tuple[int, int, str], Tag] = {}
        for name in self.transcript.tags:
            unique.setdefault(name[:3], name)
        self.transcript.tags = list(unique.values())
        return self.transcript


def _lines(source: Source) -> Iterator[tuple[int, str]]:
    return enumerate(re.split(r"\r\n?|\n", decode(source.name, source.data, source.options.encoding)), 1)


def read_conll(source: Source) -> Transcript:
    return _conll(source, _Tokens()).finish()


def map_conll(source: Source) -> SourceMap:
    return _conll(source, _Tokens(is_mapped=True)).source_map()


def _conll(source: Source, tokens: _Tokens) -> _Tokens:
    for number, line in _lines(source):
        cells = [cell.strip() for cell in line.strip().split("\t")] if "\t" in line else line.split()
        tags = [cell for cell in cells[1:] if _TAG.fullmatch(cell)]
        if not line.strip() or cells[0] == "-DOCSTART-":
            tokens.part("\n\n" if line.strip() else "\n")
        elif tags:
            # GermEval numbers its tokens.
            is_numbered = len(cells) == 4 and cells[0].isdecimal() and all(map(_is_name_tag, cells[2:]))
            tokens.add(cells[is_numbered], tags[::-1], {}, " ")
            tokens.locate(cells[is_numbered], number, line, line.index(cells[0]) + len(cells[0]) if is_numbered else 0)
        elif not line.startswith("#"):
            raise AnnotatorError(f"{source.name} has no tag in line {number}; add one such as O or B-LOC.")
    return tokens


def _is_name_tag(cell: str) -> bool:
    return bool(_TAG.fullmatch(cell)) and cell[2:] not in _PHRASES


def read_hipe(source: Source) -> Transcript:
    return _hipe(source, _Tokens()).finish()


def map_hipe(source: Source) -> SourceMap:
    return _hipe(source, _Tokens(is_mapped=True)).source_map()


def _hipe(source: Source, tokens: _Tokens) -> _Tokens:
    header: list[str] = []
    for number, line in _lines(source):
        cells = [cell.strip() for cell in line.split("\t")]
        row = dict(zip(header, cells, strict=False))
        if _TAG.fullmatch(tag := row.get("NE-COARSE-LIT", "")):
            if not row.get("TOKEN"):
                continue
            notes = row.get("MISC", "").lower()
            gap = "\n" if "endofline" in notes else "" if "nospaceafter" in notes else " "
            tokens.add(row["TOKEN"], (tag, row.get("NE-NESTED", "")), link_to(row.get("NEL-LIT", "")), gap)
            tokens.locate(row["TOKEN"], number, line)
        elif "NE-COARSE-LIT" in line.upper() and "\t" in line.strip():
            header = [cell.upper() for cell in cells]
        elif found := _METADATA.match(line.strip()):
            if found[1] == "document_id":
                tokens.start_document(found[2])
            else:
                tokens.transcript.language = tokens.transcript.language or found[2]
        elif not line.strip(" \t`\x1a"):
            tokens.part("\n\n")
        elif header and not line.strip().startswith("#"):
            raise AnnotatorError(f"{source.name} has no tag in line {number}; add one such as O or B-loc.")
    return tokens


def export_conll(document: Document, annotations: Iterable[Annotation]) -> bytes:
    """CoNLL-2002 with IOB2 tags for the accepted names. It cannot nest them, so the outer one is written."""
    text, last_end = document.text, 0
    lines: list[str] = []
    before = last = ""
    for start, end, tag in _tagged(text, _outermost(_accepted(annotations, document.name))):
        token = _BREAK_IN_WORD.sub("", text[start:end]) or text[start:end].strip()
        # A full stop after a short word or a number is likely that of an abbreviation.
        ends_sentence = last in ".!?" and len(before) > 3 and before.isalpha() and token[0].isupper()
        if lines and tag[0] != "I" and (ends_sentence or text.count("\n", last_end, start) > 1):
            lines.append("\n")
        lines.append(f"{token} {tag}\n")
        before, last, last_end = last, token, end
    return "".join(lines).encode(errors="replace")


def names_left_out(document: Document, annotations: Iterable[Annotation]) -> list[Annotation]:
    """The accepted names that `export_conll` cannot write, since they overlap a longer or an earlier one."""
    accepted = _accepted(annotations, document.name)
    written = {name[:3] for name in _outermost(accepted)}
    return [item for item in accepted if (*item.mention[1:], item.label) not in written]


def _tagged(text: str, names: list[Tag]) -> Iterator[tuple[int, int, str]]:
    starts, previous = [name.start for name in names], None
    for start, end in _tokens(text, sorted({*starts, *(name.end for name in names)})):
        place = bisect_right(starts, start) - 1
        if place < 0 or names[place].end <= start:
            yield start, end, "O"
        else:
            kind = _WRITTEN.get(label := names[place].label) or "_".join(label.upper().split())
            yield start, end, f"{'I' if place == previous else 'B'}-{kind}"
            previous = place


def _accepted(annotations: Iterable[Annotation], document: str) -> list[Annotation]:
    """The accepted names of a document in the order of its text, each before those inside it."""
    accepted = (item for item in annotations if item.state is State.ACCEPTED and item.mention.document == document)
    return sorted(accepted, key=lambda item: (item.mention.start, -item.mention.end, item.label))


def _outermost(accepted: list[Annotation]) -> list[Tag]:
    names: list[Tag] = []
    for item in accepted:
        if not names or names[-1].end <= item.mention.start:
            names.append(Tag(item.mention.start, item.mention.end, item.label))
    return names


def _tokens(text: str, edges: list[int]) -> Iterator[tuple[int, int]]:
    """The spans of the tokens, cut where a name begins or ends inside a word."""
    from annotator.text.tokens import tokenize

    _, starts, ends = tokenize(text)
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        for cut in (*edges[bisect_right(edges, start) : bisect_left(edges, end)], end):
            if text[start:cut].strip():
                yield start, cut
            start = cut
