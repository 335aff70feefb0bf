"""Latitudes and longitudes as people and gazetteers write them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from annotator.errors import AnnotatorError

_MISSING = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unknown", "\\n"}
_NUMBER = r"\d+(?:\.\d+)?"
_SEXAGESIMAL = re.compile(
    rf"(?P<before>[-+nsew]?)({_NUMBER})(?:[°º](?:({_NUMBER})['′’](?:({_NUMBER})(?:[\"″”]|''))?)?)?(?P<after>[nsew]?)"
)
_WKT_POSITION = re.compile(r"[(,]\s*(-?[\d.]+(?:[eE]-?\d+)?)\s+(-?[\d.]+(?:[eE]-?\d+)?)")


class Point(NamedTuple):
    lat: float | None = None
    lon: float | None = None


def read_point(where: str, lat: str, lon: str) -> Point:
    """`where` names the file and line, for the message if the values are no coordinates."""
    point = Point(_degrees(where, lat, "latitude", 90), _degrees(where, lon, "longitude", 180))
    return Point() if None in point else point


def read_wkt(where: str, shape: str) -> Point:
    try:
        return centre(where, [(float(lon), float(lat)) for lon, lat in _WKT_POSITION.findall(shape)])
    except ValueError:
        raise AnnotatorError(f"{where}: {shape[:40]!r} is no shape; write it like POINT(9.99 48.4).") from None


def centre(where: str, positions: Sequence[tuple[float, float]]) -> Point:
    """The middle of the box around positions, each of which has its longitude first."""
    if not positions:
        return Point()
    lon, lat = ((min(axis) + max(axis)) / 2 for axis in zip(*positions, strict=True))
    return read_point(where, str(lat), str(lon))


def _degrees(where: str, written: str, axis: str, limit: int) -> float | None:
    with suppress(ValueError):
        if abs(value := float(written)) <= limit:
            return value
    plain = "".join(written.lower().replace("．", ".").split())
    if plain in _MISSING:
        return None
    if parts := _SEXAGESIMAL.fullmatch(plain.replace(",", ".").replace("−", "-").replace("–", "-")):
        value = sum(float(parts[2 + place] or 0) / 60**place for place in range(3))
        if value <= limit:
            return -value if {parts["before"], parts["after"]} & set("-sw") else value
    raise AnnotatorError(f"{where}: {written!r} is no {axis}; write degrees from -{limit} to {limit}, such as 48.4.")
