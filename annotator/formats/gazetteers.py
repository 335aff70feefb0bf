"""The user's lists of names: word lists, CSV, GeoNames dumps and Linked Places."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from annotator.errors import AnnotatorError
from annotator.files import StrPath
from annotator.formats.coordinates import Point, centre, read_point, read_wkt
from annotator.formats.encoding import decode
from annotator.formats.foreign import GAZETTEER_ADVICE, identify, refuse_spreadsheet
from annotator.formats.safe_xml import root_name
from annotator.formats.signatures import is_pdf
from annotator.formats.tables import Table, find_table, heading, tidy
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
    if re.match(r'\s*(?:\{|\[\s*[{"])', text):
        return _linked_places(name, text)
    table = find_table(name, text, _COLUMNS, ("name",))
    if table and table.width > 1:
        return _table(name, table)
    lines = [
        (number, line)
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1)
        if line.strip() and not line.lstrip().startswith(("#", "```", "sep="))
    ]
    if lines and (layout := next((layout for layout in _DUMPS if layout.row.match(lines[0][1])), None)):
        return _geonames(name, lines, layout)
    return _word_list(name, lines)


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(tidy, names))))


def _word_list(name: str, lines: list[tuple[int, str]]) -> Iterator[GazetteerEntry]:
    is_table = name.lower().endswith((".csv", ".tsv"))
    words = [line.strip(" \t,;\x1a") for _, line in lines]
    # A sheet of one column may have a heading, and a title set off above it.
    for place, (number, line) in enumerate(lines[:5] if is_table else ()):
        if heading(line) in map(heading, _COLUMNS["name"]) and (place == 0 or lines[place - 1][0] < number - 1):
            words = words[place + 1 :]
            break
    has_columns = re.compile(r'(?!".*"$).*[\t,;]|.*"[\t,;]"' if is_table else r".*(?:\t|[,;] ?-?\d+\.\d)")
    if 2 * sum(bool(has_columns.match(word)) for word in words) > len(words):
        raise AnnotatorError(f"{name} has columns, but none is headed 'name'; add a first row such as name,lat,lon.")
    for word in words:
        yield GazetteerEntry(_names([word[1:-1].replace('""', '"') if re.fullmatch('".*"', word) else word]))


def _table(name: str, table: Table) -> Iterator[GazetteerEntry]:
    for row in table.rows:
        where = f"{name}, line {row.line}"
        variants = re.split(r"[;|]", ";".join(table.values(row, "variants")))
        point = read_point(where, table.value(row, "lat"), table.value(row, "lon"))
        ids = [*map(_GEONAMES_URL.format, table.values(row, "geonames")), *table.values(row, "id"), ""]
        yield GazetteerEntry(
            _names([table.value(row, "name"), *(_LANGUAGE_TAG.sub("", variant) for variant in variants)]),
            *(read_wkt(where, table.value(row, "shape")) if point == Point() else point),
            id=ids[0],
            kind=table.value(row, "kind").partition(";")[0].strip(),
            country=table.value(row, "country").partition(";")[0].strip(),
        )


class _Dump(NamedTuple):
    """A file of GeoNames: how its rows begin, and what its columns hold."""

    row: re.Pattern[str]
    columns: list[str]


_DUMPS = (
    _Dump(
        re.compile(r"\d+\t(?:[^\t]*\t){3}-?[\d.,]+\t-?[\d.,]+\t[A-Z]?\t"),
        ["id", "name", "ascii", "others", "lat", "lon", "", "kind", "country", "", "", "", "", "", "population"],
    ),
    _Dump(re.compile(r"[A-Z]{2}\.[\w.]+\t[^\t]*\t[^\t]*\t\d+\s*$"), ["country", "name", "ascii", "id"]),
    _Dump(
        re.compile(r"[A-Z]{2}\t[A-Z]{3}\t\d+\t"),
        ["country", "", "", "", "name", "", "", "population", "", "", "", "", "", "", "", "", "id"],
    ),
)


def _geonames(name: str, lines: list[tuple[int, str]], layout: _Dump) -> Iterator[GazetteerEntry]:
    for number, line in lines:
        cells = line.split("\t")
        if len(cells) < len(layout.columns):
            raise AnnotatorError(f"{name} has too few columns in line {number}; download the dump again.")
        row = dict(zip(layout.columns, cells, strict=False))
        # Among the other names are the codes of airports.
        others = [other for other in row.get("others", "").split(",") if not (other.isupper() and len(other) <= 4)]
        population, identifier = row.get("population", ""), row["id"].strip()
        yield GazetteerEntry(
            _names([row["name"], row.get("ascii", ""), *others]),
            *read_point(f"{name}, line {number}", row.get("lat", ""), row.get("lon", "")),
            id=identifier and _GEONAMES_URL.format(identifier),
            kind=row.get("kind", ""),
            country=row["country"][:2],
            population=int(population) if population.isdecimal() else 0,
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
        return [(float(shape[0]), float(shape[1]))]
    return [position for part in shape or () for position in _positions(part)]
