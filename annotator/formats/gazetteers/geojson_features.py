"""The features of Linked Places or GeoJSON, as JSON or JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from annotator.formats.csv_import import clean_cell
from annotator.formats.gazetteers.coordinates import Point, centre, read_position


def read_features(text: str) -> Iterator[Any]:
    """Yield the features of one JSON value, or of a value on each line."""
    decoder, filled, end = json.JSONDecoder(), re.compile(r"[^\s\x1a\x1e]"), 0
    while start := filled.search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        yield from value if isinstance(value, list) else value.get("features", [value])


def read_geometry(where: str, geometry: Any) -> Point:
    """Return the centre of a geometry. Of several, which are the place at different times, the first counts."""
    if not isinstance(geometry, dict):
        return read_position(where, clean_cell(geometry or ""))
    if positions := _positions(geometry.get("coordinates")):
        return centre(where, positions)
    parts = geometry.get("geometries") or [geometry.get("geowkt") or geometry.get("wkt")]
    return next((point for part in parts if (point := read_geometry(where, part)).lat is not None), Point())


def _positions(coordinates: Any) -> list[tuple[float, float]]:
    if coordinates and not isinstance(coordinates[0], list):
        is_missing = coordinates[0] in (None, "") or coordinates[1] in (None, "")
        return [] if is_missing else [(float(coordinates[0]), float(coordinates[1]))]
    return [position for part in coordinates or () for position in _positions(part)]
