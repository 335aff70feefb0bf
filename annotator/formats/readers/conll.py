"""CoNLL and HIPE's TSV, which have one token a line with its tags."""

import re
from collections.abc import Iterator, Mapping, Sequence

from annotator.errors import AnnotatorError
from annotator.formats.encoding import decode
from annotator.formats.readers.label_mapping import label_for, link_to
from annotator.formats.source import Source
from annotator.formats.source_locations import LINE_END, Location, SourceMap, SourcePage
from annotator.formats.transcript import SourceTag, Transcript

_TAG = re.compile(r"[O_]|[BIESLU]-\S+")
_METADATA = re.compile(r"#\s*(?:\w+:)?(document_id|language)\s*=\s*(\S+)")
# CoNLL-2003 marks phrases in the same way as names.
_PHRASES = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP", "NC", "VC", "PC"}


class _TokenRows:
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
            open_kind, index = before.get(column, ("", 0))
            if position in "IEL" and kind == open_kind:
                names[index] = names[index]._replace(end=start + len(token))
            else:
                index = len(names)
                names.append(SourceTag(start, start + len(token), label_for(kind), {} if column else link))
            if position in "BI":
                self._open[column] = kind, index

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
        unique: dict[tuple[int, int, str], SourceTag] = {}
        for name in self.transcript.tags:
            unique.setdefault(name[:3], name)
        self.transcript.tags = list(unique.values())
        return self.transcript


def _lines(source: Source) -> Iterator[tuple[int, str]]:
    return enumerate(LINE_END.split(decode(source.name, source.data, source.options.encoding)), 1)


def read_conll(source: Source) -> Transcript:
    """Return the text and names of a file in CoNLL-2002, CoNLL-2003 or GermEval's format."""
    return _conll(source, _TokenRows()).finish()


def map_conll(source: Source) -> SourceMap:
    return _conll(source, _TokenRows(is_mapped=True)).source_map()


def _conll(source: Source, rows: _TokenRows) -> _TokenRows:
    for number, line in _lines(source):
        cells = [cell.strip() for cell in line.strip().split("\t")] if "\t" in line else line.split()
        tags = [cell for cell in cells[1:] if _TAG.fullmatch(cell)]
        if not line.strip() or cells[0] == "-DOCSTART-":
            rows.part("\n\n" if line.strip() else "\n")
        elif tags:
            # GermEval numbers its tokens.
            is_numbered = len(cells) == 4 and cells[0].isdecimal() and all(map(_is_name_tag, cells[2:]))
            rows.add(cells[is_numbered], tags[::-1], {}, " ")
            rows.locate(cells[is_numbered], number, line, line.index(cells[0]) + len(cells[0]) if is_numbered else 0)
        elif not line.startswith("#"):
            raise AnnotatorError(f"{source.name} has no tag in line {number}; add one such as O or B-LOC.")
    return rows


def _is_name_tag(cell: str) -> bool:
    return bool(_TAG.fullmatch(cell)) and cell[2:] not in _PHRASES


def read_hipe(source: Source) -> Transcript:
    """Return the text and names of a file in HIPE's TSV, with each of its documents as a page."""
    return _hipe(source, _TokenRows()).finish()


def map_hipe(source: Source) -> SourceMap:
    return _hipe(source, _TokenRows(is_mapped=True)).source_map()


def _hipe(source: Source, rows: _TokenRows) -> _TokenRows:
    header: list[str] = []
    for number, line in _lines(source):
        cells = [cell.strip() for cell in line.split("\t")]
        row = dict(zip(header, cells, strict=False))
        if _TAG.fullmatch(tag := row.get("NE-COARSE-LIT", "")):
            if not row.get("TOKEN"):
                continue
            notes = row.get("MISC", "").lower()
            gap = "\n" if "endofline" in notes else "" if "nospaceafter" in notes else " "
            rows.add(row["TOKEN"], (tag, row.get("NE-NESTED", "")), link_to(row.get("NEL-LIT", "")), gap)
            rows.locate(row["TOKEN"], number, line)
        elif "NE-COARSE-LIT" in line.upper() and "\t" in line.strip():
            header = [cell.upper() for cell in cells]
        elif found := _METADATA.match(line.strip()):
            if found[1] == "document_id":
                rows.start_document(found[2])
            else:
                rows.transcript.language = rows.transcript.language or found[2]
        elif not line.strip(" \t`\x1a"):
            rows.part("\n\n")
        elif header and not line.strip().startswith("#"):
            raise AnnotatorError(f"{source.name} has no tag in line {number}; add one such as O or B-loc.")
    return rows
