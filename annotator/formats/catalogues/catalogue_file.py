"""Reading a library's catalogue from a file in MARC, MARCXML or CSV."""

from itertools import chain
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.files import StrPath
from annotator.formats.catalogues.marc_records import read_marc_records
from annotator.formats.catalogues.records import Record
from annotator.formats.catalogues.table_records import read_table_records
from annotator.formats.containers import join_chunks, read_chunks, uncompressed_name
from annotator.formats.csv_import import Warn, log_warning, some_of, table_text
from annotator.formats.safe_xml import root_name
from annotator.formats.signatures import is_marc


def read_catalogue(
    path: StrPath, id_field: str | None = None, year_field: str | None = None, warn: Warn = log_warning
) -> list[Record]:
    """Return the records of the catalogue at `path`, which is in MARC 21, MARCXML, CSV or TSV and may be compressed.

    `id_field` and `year_field` are headings of columns, or MARC fields such as 001 or 035$a. `warn` is called with a
    sentence on what was assumed or not understood. Raises `AnnotatorError` if the file cannot be read, or has no
    records, no ids, or no year in `year_field`.
    """
    name, rest = uncompressed_name(Path(path).name), read_chunks(Path(path))
    if not (head := next(rest, b"")):
        raise AnnotatorError(f"{name} is empty; export the catalogue again.")
    chunks = chain([head], rest)
    if root_name(head) or is_marc(head):
        records = read_marc_records(name, chunks, is_marc(head), id_field, year_field)
    else:
        records = read_table_records(name, table_text(name, join_chunks(name, chunks), warn), id_field, year_field)
    if not records:
        raise AnnotatorError(f"{name} holds no records; choose a catalogue in MARC 21, MARCXML or CSV.")
    if not any(record.ids for record in records):
        raise AnnotatorError(f"No record in {name} has an id in {id_field or 'the usual field'}; name another field.")
    if year_field and not any(record.written for record in records):
        raise AnnotatorError(f"No record in {name} has a year in {year_field}; name another field.")
    if problems := [f"{' '.join(record.ids[:1])}: {record.warning}" for record in records if record.warning]:
        warn(f"{name} has values that are not understood, in {len(problems):,} of its records. {some_of(problems)}.")
    return records
