"""CSV and TSV: read as spreadsheets save them, written so that spreadsheets open them safely."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple, TextIO

from annotator.errors import AnnotatorError
from annotator.files import StrPath, replacing
from annotator.formats.source import MAX_BYTES

# For each thing wanted of a table, the headings that its column may have, the best first.
Columns = Mapping[str, Sequence[str]]

_SEPARATORS = ",\t;|"
_ROWS_ABOVE_HEADER = 50
_HEAD = 1 << 16
# A spreadsheet set to part cells at semicolons or tabs starts a cell after each of those too.
_FORMULA = r"(?=\s*[=+\-@＝＋－＠])"
_UNGUARDED = re.compile(rf"(?:^|(?<=[;\t]))(?!-\d+(?:\.\d+)?\Z){_FORMULA}")
_GUARD = re.compile(rf"(?:^|(?<=[;\t]))'{_FORMULA}")
_UNSEEN = re.compile("[\0\ufeff\u200b]")


class Row(NamedTuple):
    line: int
    cells: list[str]


class Table(NamedTuple):
    """`columns` has the places of the columns found for each thing wanted, the best first."""

    columns: dict[str, list[int]]
    width: int
    rows: Iterator[Row]

    def values(self, row: Row, wanted: str) -> list[str]:
        return [value for place in self.columns[wanted] if (value := tidy(row.cells[place]))]

    def value(self, row: Row, wanted: str) -> str:
        """The cell of the best column, which may be empty."""
        places = self.columns[wanted]
        return tidy(row.cells[places[0]]) if places else ""


def tidy(cell: str) -> str:
    """A value apart from spacing, Unicode form and the guard that `write_csv` sets before a formula."""
    if "'" in cell:
        cell = _GUARD.sub("", cell)
    if not cell.isprintable():
        cell = _UNSEEN.sub("", cell)
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def heading(cell: str) -> str:
    return re.sub(r"[\W_]+", "", tidy(cell).casefold())


def find_table(name: str, text: str, columns: Columns, required: Sequence[str]) -> Table | None:
    """The table under the row that has most of the wanted headings, with the separator that gives it them."""
    wanted = {key: list(dict.fromkeys(map(heading, names))) for key, names in columns.items()}
    best = None
    for separator in _SEPARATORS:
        head = csv.reader(io.StringIO(text[:_HEAD], newline=""), delimiter=separator, skipinitialspace=True)
        for cells in islice(head, _ROWS_ABOVE_HEADER + 1):
            headings = [heading(cell) for cell in cells]
            found = {key: [headings.index(h) for h in names if h in headings] for key, names in wanted.items()}
            score = (sum(map(bool, found.values())), len(list(filter(None, headings))))
            if all(found[key] for key in required) and (best is None or score > best[0]):
                best = (score, separator, head.line_num, headings, found)
    if best is None:
        return None
    (_, width), separator, line, headings, found = best
    for places in filter(None, found.values()):
        if headings.count(twice := headings[places[0]]) > 1:
            raise AnnotatorError(f"{name} has two columns headed {twice!r} in line {line}; rename one of them.")
    return Table(found, width, _rows(name, text, separator, line, headings))


def _rows(name: str, text: str, separator: str, header_line: int, headings: list[str]) -> Iterator[Row]:
    # A border in a gazetteer is one cell, and far longer than the default limit.
    csv.field_size_limit(MAX_BYTES)
    lines = islice(io.StringIO(text, newline=""), header_line, None)
    quoting = csv.QUOTE_NONE if separator == "\t" and _has_bare_quotes(text) else csv.QUOTE_MINIMAL
    reader = csv.reader(lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True)  # type: ignore[arg-type]
    width, line = len(headings), header_line + 1
    try:
        for cells in reader:
            if "".join(cells[width:]).strip():
                raise AnnotatorError(
                    f"{name} has more cells in line {line} than it has headings; "
                    f"put quotes around a value that holds {separator!r}."
                )
            is_header = cells and heading(cells[0]) == headings[0] and list(map(heading, cells)) == headings
            if "".join(cells).strip(" \t\xa0`\x1a") and not is_header:
                yield Row(line, cells + [""] * (width - len(cells)))
            line = header_line + reader.line_num + 1
    except csv.Error:
        raise AnnotatorError(f"{name} has a stray quotation mark in the row at line {line}; remove it.") from None


def _has_bare_quotes(text: str) -> bool:
    """Spreadsheets quote the cells of a TSV file, while databases take a quotation mark for a letter."""
    try:
        for _ in csv.reader(io.StringIO(text if '"' in text else "", newline=""), delimiter="\t", strict=True):
            pass
    except csv.Error:
        return True
    return False


def write_csv(path: StrPath, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write the rows as they come. If they end in an error, `path` stays as it was."""
    with (
        replacing(path) as scratch,
        scratch.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file,
    ):
        _write(file, header, rows)


def csv_bytes(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO(newline="")
    _write(text, header, rows)
    return text.getvalue().encode("utf-8-sig", "backslashreplace")


def _write(file: TextIO, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    writer = csv.writer(file)
    writer.writerow(map(_guarded, header))
    writer.writerows(map(_guarded, row) for row in rows)


def _guarded(value: object) -> object:
    return value if value is None or isinstance(value, int | float) else _UNGUARDED.sub("'", str(value))
