"""The tables of a dated library, as CSV."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from annotator.dating.library.catalogue import Catalogue, Verdict
from annotator.dating.library.run import DateRow
from annotator.errors import AnnotatorError
from annotator.files import StrPath
from annotator.formats.csv_export import write_csv

_WITHOUT_CATALOGUE = (*DateRow._fields[: DateRow._fields.index("title")], "warning")
_UNMATCHED = ("record", "title", "catalogue", "problem", "warning")
# The tables of 0.1.0 have no column of warnings.
_OWN_HEADERS = {
    f"\ufeff{','.join(header)}".removesuffix(lacking).encode()
    for header in (DateRow._fields, _WITHOUT_CATALOGUE, _UNMATCHED)
    for lacking in ("", ",warning")
}
_WORKBOOKS = (".xlsx", ".xls", ".ods")


@dataclass(frozen=True)
class Summary:
    volumes: int
    dated: int
    verdicts: Counter[str]
    warned: int


def table_paths(out: StrPath) -> tuple[Path, Path, Path]:
    """The table of all volumes, that of the contradicted records, and that of the unmatched ones."""
    table = Path(out)
    return table, table.parent / f"{table.stem}.contradicted.csv", table.parent / f"{table.stem}.unmatched.csv"


def write_dates(out: StrPath, rows: Iterable[DateRow], catalogue: Catalogue | None = None) -> Summary:
    """Write the rows as they come. With a catalogue, two more tables are written beside `out`: see `table_paths`."""
    table, contradicted, unmatched = paths = table_paths(out)
    for path in paths if catalogue else [table]:
        _check_replaceable(path, catalogue)
    verdicts: Counter[str] = Counter()
    dated: Counter[bool] = Counter()
    doubted = []
    warned: Counter[bool] = Counter()
    header = DateRow._fields if catalogue else _WITHOUT_CATALOGUE

    def cells() -> Iterator[tuple[object, ...]]:
        for row in rows:
            verdicts[row.verdict] += 1
            dated[row.year is not None] += 1
            if row.verdict == Verdict.CONTRADICTED:
                doubted.append(row)
            warned[bool(row.warning)] += 1
            yield attrgetter(*header)(row)

    write_csv(table, header, cells())
    if catalogue:
        write_csv(contradicted, DateRow._fields, ranked_contradictions(doubted))
        lost = (
            (" | ".join(record.ids), record.title, record.written, why, record.warning)
            for record, why in catalogue.unmatched
        )
        write_csv(unmatched, _UNMATCHED, lost)
    return Summary(dated.total(), dated[True], verdicts, warned[True])


def ranked_contradictions(rows: Iterable[DateRow]) -> list[DateRow]:
    """The rows whose record the text contradicts, the most doubtful first."""
    return sorted((row for row in rows if row.verdict == Verdict.CONTRADICTED), key=lambda row: -(row.doubt or 0))


def _check_replaceable(path: Path, catalogue: Catalogue | None) -> None:
    """Only an earlier table of ours is replaced, unless the user has added columns or it serves as the catalogue."""
    if path.suffix.lower() in _WORKBOOKS:
        raise AnnotatorError(f"{path} would hold CSV, which spreadsheets refuse under that name; end it in .csv.")
    try:
        with path.open("rb") as file:
            header = file.readline(200)
    except FileNotFoundError:
        return
    except OSError as error:
        raise AnnotatorError(f"{path} could not be written ({error.strerror}); choose another name.") from error
    if catalogue and path.resolve() == catalogue.path.resolve():
        raise AnnotatorError(f"{path} is the catalogue, and would be overwritten; choose another name.")
    if header and header.rstrip() not in _OWN_HEADERS:
        raise AnnotatorError(f"{path} holds more than a table of dates; choose another name, or delete it first.")
