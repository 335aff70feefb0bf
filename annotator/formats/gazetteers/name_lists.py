"""The user's lists of names: word lists, CSV, GeoNames dumps and Linked Places."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from annotator.errors import AnnotatorError
from annotator.files import StrPath
from annotator.formats.csv_import import (
    Columns,
    CsvRow,
    CsvTable,
    Warn,
    clean_cell,
    find_columns,
    find_headless_table,
    find_table,
    heading_key,
    log_warning,
    read_rows,
    some_of,
    table_text,
)
from annotator.formats.foreign import GAZETTEER_ADVICE, foreign_format, refuse_spreadsheet
from annotator.formats.gazetteers.coordinates import Point
from annotator.formats.gazetteers.geojson_features import read_features, read_geometry
from annotator.formats.gazetteers.position_columns import POSITION_COLUMNS, point_in, with_positions
from annotator.formats.safe_xml import root_name
from annotator.formats.signatures import is_pdf
from annotator.formats.volumes.discovery import read_volume
from annotator.garbage import uncollected

_NAMES = (
    *("name", "title", "place name", "toponym", "ortsname", "nom", "full name", "names"),
    *("place", "ort", "lieu", "person", "label", "term", "word"),
)
_COLUMNS: Columns = {
    "name": _NAMES,
    "variants": (
        *("variants", "variant", "alternate names", "alternative names", "other names", "aliases", "spellings"),
        *("varianten", "variantes"),
    ),
    **POSITION_COLUMNS,
    "id": ("uri", "url", "ref", "id", "identifier"),
    "geonames": ("geonames id", "geoname id"),
    "kind": ("types", "type", "kind"),
    "country": ("ccodes", "country code", "country"),
    "population": ("population",),
}
# The files of GeoNames have no header: how their rows begin, and what their columns hold.
_DUMPS = {
    r"\d[^\t]*\t(?:[^\t]*\t){5}[A-Z]?\t[A-Z\d]*\t(?:[^\t]*\t){10}": {
        **{"geonames": 0, "name": 1, "variants": 2, "others": 3, "lat": 4, "lon": 5},
        **{"kind": 7, "country": 8, "population": 14},
    },
    r"[A-Z]{2}\.[\w.]+\t[^\t]*\t[^\t]*\t\d+\s*$": {"division": 0, "name": 1, "variants": 2, "geonames": 3},
    r"[A-Z]{2}\t[A-Z]{3}\t\d+\t(?:[^\t]*\t){14}": {"country": 0, "name": 4, "population": 7, "geonames": 16},
}
_GEONAMES_URL = "https://sws.geonames.org/{}/"
_LANGUAGE_TAG = re.compile(r"@(?:[a-zA-Z]{1,8}(?:[-_][a-zA-Z\d]{1,8})*)?\s*$")
_COUNT = re.compile(r"(\d{1,3}(?:[,.' ]\d{3}){1,3}|\d{1,11})(?:[.,]0+)?")
# Among GeoNames' other names are the codes of airports, which have up to four capitals.
_MAX_CODE_LENGTH = 4
_NO_GROUPING = str.maketrans("", "", ",.' ")
# In how many rows a word list's heading is looked for, and in how many characters its columns. Set by hand.
_HEADING_WITHIN = 10
_COLUMNS_WITHIN = 4096

# For each thing that is wrong with some entries, where they are.
_Problems = defaultdict[str, list[str]]


class GazetteerEntry(NamedTuple):
    """An entry of a user's list. The first of `names` is the main one."""

    names: tuple[str, ...]
    lat: float | None = None
    lon: float | None = None
    id: str = ""
    kind: str = ""
    country: str = ""
    population: int = 0


@uncollected()
def read_gazetteer(path: StrPath, warn: Warn = log_warning) -> list[GazetteerEntry]:
    """Return the entries of a word list, a table, a GeoNames dump or a file in Linked Places or GeoJSON.

    `warn` is called with a sentence on each kind of thing that was assumed or left out. Raises `AnnotatorError` if
    the file cannot be read, holds no names, or has a position that is none.
    """
    name, data = read_volume(path)
    refuse_spreadsheet(name, data)
    foreign = foreign_format("", data)
    if (foreign and foreign.advice != GAZETTEER_ADVICE) or root_name(data) or is_pdf(data):
        raise AnnotatorError(
            f"{name} is {foreign.what if foreign else 'a document'}, not a list of names; "
            "use a word list, CSV, a GeoNames dump or Linked Places."
        )
    problems: _Problems = defaultdict(list)
    entries = [entry for entry in _entries(name, table_text(name, data, warn), problems) if entry.names]
    if not entries:
        raise AnnotatorError(f"{name} holds no names; write one on each line, or in a column headed 'name'.")
    for problem, cases in problems.items():
        warn(f"In {name}, {problem}: {some_of(cases)}.")
    return entries


def _entries(name: str, text: str, problems: _Problems) -> Iterable[GazetteerEntry]:
    if "json" in name.rpartition(".")[2].lower() or re.match(r'\s*(?:\{|\[\s*[{"])', text):
        return _linked_places(name, text, problems)
    table = find_table(name, text, _COLUMNS, ("name",))
    if table and table.width > 1:
        return _headed_table(name, table, problems)
    for first_row, columns in _DUMPS.items():
        if dump := find_headless_table(name, text, columns, first_row):
            return (_entry(name, f"line {row.line}", dump, row, problems) for row in dump.rows)
    return _word_list(name, text)


def _names(names: Iterable[str]) -> tuple[str, ...]:
    untagged = [_LANGUAGE_TAG.sub("", name) if "@" in name else name for name in names if name]
    return tuple(dict.fromkeys(filter(None, map(clean_cell, untagged))))


def _word_list(name: str, text: str) -> list[GazetteerEntry]:
    rows = [row for row in read_rows(name, text, "\t") if not row.cells[0].startswith(("#", "```", "sep="))]
    is_sheet = name.lower().endswith((".csv", ".tsv"))
    # A sheet of one column may have a heading, and a title set off above it.
    for index, row in enumerate(rows[:_HEADING_WITHIN] if is_sheet else ()):
        is_set_off = index == 0 or rows[index - 1].line < row.line - 1
        if is_set_off and heading_key("".join(row.cells)) in map(heading_key, _NAMES):
            rows = rows[index + 1 :]
            break
    else:
        lines = [line.strip(" \t,;") for line in text[:_COLUMNS_WITHIN].splitlines() if line.strip()]
        has_columns = r'(?!"[^"]*"$).*[\t,;]' if is_sheet else r".*(?:\t|[,;] ?-?\d+\.\d)"
        if 2 * sum(bool(re.match(has_columns, line)) for line in lines) > len(lines):
            raise AnnotatorError(f"{name} has columns, but none is headed 'name'; add a row such as name,lat,lon.")
    return [GazetteerEntry(_names([" ".join(row.cells).strip(" ,;")])) for row in rows]


def _headed_table(name: str, table: CsvTable, problems: _Problems) -> Iterator[GazetteerEntry]:
    table, failures = with_positions(table)
    if failures:
        problems["no positions were read"] += failures
    return (_entry(name, f"line {row.line}", table, row, problems) for row in table.rows)


def _entry(
    name: str, where: str, table: CsvTable, row: CsvRow, problems: _Problems, toponyms: Iterable[str] = ()
) -> GazetteerEntry:
    """The entry in a row. `where` says which line or feature that is, and `toponyms` are more names for it."""
    spellings = [table.value(row, "name"), *toponyms]
    if variants := table.values(row, "variants"):
        spellings += ";".join(variants).replace("|", ";").split(";")
    if others := table.value(row, "others"):
        spellings += [other for other in others.split(",") if len(other) > _MAX_CODE_LENGTH or not other.isupper()]
    if not (names := _names(spellings)):
        problems["entries without a name were left out"].append(where)
    if (point := point_in(f"{name}, {where}", table, row)).count(None) == 1:
        problems["half a position was left out"].append(where)
        point = Point()
    kind = table.value(row, "kind").partition(";")[0].strip()
    country = table.value(row, "country").partition(";")[0].strip() or table.value(row, "division")[:2]
    population = _population(written, where, problems) if (written := table.value(row, "population")) else 0
    return GazetteerEntry(names, *point, _id(table, row), kind, country, population)


def _id(table: CsvTable, row: CsvRow) -> str:
    """The address of the place at GeoNames or, failing that, the row's own id."""
    for written in table.values(row, "geonames"):
        if number := written if written.isdecimal() else re.sub(r"\.0+$|\D", "", written):
            return _GEONAMES_URL.format(number)
    return next(iter(table.values(row, "id")), "")


def _population(written: str, where: str, problems: _Problems) -> int:
    if count := _COUNT.fullmatch(written):
        return int(count[1].translate(_NO_GROUPING))
    if any(map(str.isdigit, written)):
        problems["a population was not understood"].append(f"{written[:20]!r} at {where}")
    return 0


def _linked_places(name: str, text: str, problems: _Problems) -> list[GazetteerEntry]:
    try:
        return [_feature(name, f"feature {n}", feature, problems) for n, feature in enumerate(read_features(text), 1)]
    except json.JSONDecodeError as error:
        raise AnnotatorError(
            f"{name} is not valid JSON at line {error.lineno}, column {error.colno} ({error.msg}); mend it there."
        ) from None
    except RecursionError:
        raise AnnotatorError(f"{name} is nested too deeply to be Linked Places; export it again.") from None
    except (AttributeError, LookupError, TypeError, ValueError):
        raise AnnotatorError(f"{name} is JSON, but not Linked Places or GeoJSON; convert it to CSV.") from None


def _feature(name: str, where: str, feature: dict[str, Any], problems: _Problems) -> GazetteerEntry:
    """The entry for a feature. Its properties are read like a row, and Linked Places' own members outrank them."""
    properties = feature["properties"] or {}
    toponyms = [each if isinstance(each, str) else each.get("toponym") or "" for each in feature.get("names") or ()]
    point = read_geometry(f"{name}, {where}", feature.get("geometry"))
    table = _properties_table(tuple(properties), point.lat is None)
    row = CsvRow(0, [_cell(value) for value in properties.values()])
    entry = _entry(name, where, table, row, problems, (*table.values(row, "name")[:1], *toponyms))
    lat, lon = (entry.lat, entry.lon) if point.lat is None else point
    id = str(feature.get("@id") or feature.get("id") or entry.id)
    kind = (feature.get("types") or [{}])[0].get("label") or entry.kind
    return GazetteerEntry(entry.names, lat, lon, id, kind and clean_cell(kind), entry.country, entry.population)


@lru_cache(maxsize=64)
def _properties_table(keys: tuple[str, ...], with_position: bool) -> CsvTable:
    columns = find_columns(
        [heading_key(key) for key in keys], {**_COLUMNS, "name": ("title", *_NAMES, re.compile(r"name\w*"))}
    )
    unwanted = () if with_position else ("lat", "lon", "shape")
    return CsvTable({key: indexes for key, indexes in columns.items() if key not in unwanted}, len(keys), iter(()))


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return ";".join(map(_cell, value))
    return "" if value is None or isinstance(value, dict) else str(value)
