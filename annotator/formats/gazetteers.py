"""The user's lists of names: word lists, CSV, GeoNames dumps and Linked Places."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from annotator.errors import AnnotatorError
from annotator.files import StrPath
from annotator.formats.coordinates import centre, read_point, read_wkt
from annotator.formats.encoding import decode
from annotator.formats.foreign import GAZETTEER_ADVICE, identify, refuse_spreadsheet
from annotator.formats.safe_xml import root_name
from annotator.formats.signatures import is_pdf
from annotator.formats.tables import Table, find_headless_table, find_table, heading, read_rows, tidy
from annotator.formats.volumes import read_volume

_COLUMNS = {
    "name": (
        *("name", "title", "place name", "toponym", "ortsname", "nom", "full name", "names"),
        *("place", "ort", "lieu", "person", "label", "term", "word"),
    ),
    "variants": (
        *("variants", "variant", "alternate names", "alternative names", "other names", "aliases", "spellings"),
        *("varianten", "variantes"),
    ),
    "lat": ("lat", "latitude", "breite", "breitengrad"),
    "lon": ("lon", "lng", "long", "longitude", "länge", "längengrad"),
    "shape": ("geowkt", "wkt"),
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
_LANGUAGE_TAG = re.compile(r"@[a-zA-Z-]*\s*$")


class GazetteerEntry(NamedTuple):
    """The first of `names` is the main one."""

    names: tuple[str, ...]
    lat: float | None = None
    lon: float | None = None
    id: str = ""
    kind: str = ""
    country: str = ""
    population: int = 0


def read_gazetteer(path: StrPath) -> list[GazetteerEntry]:
    name, data = read_volume(path)
    refuse_spreadsheet(name, data)
    foreign = identify("", data)
    if (foreign and foreign.advice != GAZETTEER_ADVICE) or root_name(data) or is_pdf(data):
        raise AnnotatorError(
            f"{name} is {foreign.what if foreign else 'a document'}, not a list of names; "
            "use a word list, CSV, a GeoNames dump or Linked Places."
        )
    entries = [entry for entry in _entries(name, decode(name, data)) if entry.names]
    if not entries:
        raise AnnotatorError(f"{name} holds no names; write one on each line, or in a column headed 'name'.")
    return entries


def _entries(name: str, text: str) -> Iterable[GazetteerEntry]:
    if "json" in name.rpartition(".")[2].lower() or re.match(r'\s*(?:\{|\[\s*[{"])', text):
        return _linked_places(name, text)
    table = find_table(name, text, _COLUMNS, ("name",))
    if table and table.width > 1:
        return _table(name, table)
    for first_row, columns in _DUMPS.items():
        if dump := find_headless_table(name, text, columns, first_row):
            return _table(name, dump)
    return _word_list(name, text)


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(tidy, names))))


def _word_list(name: str, text: str) -> list[GazetteerEntry]:
    rows = [row for row in read_rows(name, text, "\t") if not row.cells[0].startswith(("#", "```", "sep="))]
    is_sheet = name.lower().endswith((".csv", ".tsv"))
    # A sheet of one column may have a heading, and a title set off above it.
    for place, row in enumerate(rows[:10] if is_sheet else ()):
        is_set_off = place == 0 or rows[place - 1].line < row.line - 1
        if is_set_off and heading("".join(row.cells)) in map(heading, _COLUMNS["name"]):
            rows = rows[place + 1 :]
            break
    else:
        lines = [line.strip(" \t,;") for line in text[:4096].splitlines() if line.strip()]
        has_columns = r'(?!"[^"]*"$).*[\t,;]' if is_sheet else r".*(?:\t|[,;] ?-?\d+\.\d)"
        if 2 * sum(bool(re.match(has_columns, line)) for line in lines) > len(lines):
            raise AnnotatorError(f"{name} has columns, but none is headed 'name'; add a row such as name,lat,lon.")
    return [GazetteerEntry(_names([" ".join(row.cells).strip(" ,;")])) for row in rows]


def _table(name: str, table: Table) -> Iterator[GazetteerEntry]:
    for row in table.rows:
        where = f"{name}, line {row.line}"
        variants = re.split(r"[;|]", ";".join(table.values(row, "variants")))
        # Among GeoNames' other names are the codes of airports.
        others = [other for other in table.value(row, "others").split(",") if len(other) > 4 or not other.isupper()]
        point = read_point(where, table.value(row, "lat"), table.value(row, "lon"))
        numbers = [re.sub(r"\.0+$|\D", "", number) for number in table.values(row, "geonames")]
        population = re.sub(r"\.0+$|[,. ]", "", table.value(row, "population"))
        yield GazetteerEntry(
            _names([table.value(row, "name"), *(_LANGUAGE_TAG.sub("", variant) for variant in variants), *others]),
            *(read_wkt(where, table.value(row, "shape")) if point.lat is None else point),
            id=[*map(_GEONAMES_URL.format, filter(None, numbers)), *table.values(row, "id"), ""][0],
            kind=table.value(row, "kind").partition(";")[0].strip(),
            country=table.value(row, "country").partition(";")[0].strip() or table.value(row, "division")[:2],
            population=int(population) if population.isdecimal() and len(population) < 12 else 0,
        )


def _linked_places(name: str, text: str) -> list[GazetteerEntry]:
    try:
        return [_feature(name, feature) for value in _json_values(text) for feature in _features(value)]
    except json.JSONDecodeError as error:
        raise AnnotatorError(
            f"{name} is not valid JSON at line {error.lineno}, column {error.colno} ({error.msg}); mend it there."
        ) from None
    except RecursionError:
        raise AnnotatorError(f"{name} is nested too deeply to be Linked Places; export it again.") from None
    except (AttributeError, LookupError, TypeError, ValueError):
        raise AnnotatorError(f"{name} is JSON, but not Linked Places or GeoJSON; convert it to CSV.") from None


def _json_values(text: str) -> Iterator[Any]:
    """One value, or one on each line."""
    decoder, filled, end = json.JSONDecoder(), re.compile(r"[^\s\x1a]"), 0
    while start := filled.search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        yield value


def _features(value: Any) -> list[Any]:
    return value if isinstance(value, list) else value.get("features", [value])


def _feature(name: str, feature: dict[str, Any]) -> GazetteerEntry:
    properties = {key.lower(): value for key, value in (feature["properties"] or {}).items()}
    title = properties.get("title") or properties.get("name") or ""
    return GazetteerEntry(
        _names([title, *(other.get("toponym") or "" for other in feature.get("names") or ())]),
        *centre(f"{name}, at {title!r}", _positions(feature.get("geometry"))),
        id=str(feature.get("@id") or feature.get("id") or ""),
        kind=tidy((feature.get("types") or [{}])[0].get("label") or ""),
        country=tidy((properties.get("ccodes") or [""])[0]),
    )


def _positions(shape: Any) -> list[tuple[float, float]]:
    """Of a collection of geometries, the first that has any: the others are the place at other times."""
    if isinstance(shape, dict):
        return next(filter(None, map(_positions, shape.get("geometries") or [shape.get("coordinates")])), [])
    if shape and not isinstance(shape[0], list):
        return [] if None in shape[:2] else [(float(shape[0]), float(shape[1]))]
    return [position for part in shape or () for position in _positions(part)]
