"""Latitudes and longitudes as people and gazetteers write them."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from annotator.errors import AnnotatorError

_MISSING = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unknown", "\\n"}
# A bare O is left out: it is east in German and Dutch, and west in French, Spanish and Italian.
_NORTH_SOUTH = {"": 1, "n": 1, "north": 1, "nord": 1, "s": -1, "south": -1, "süd": -1, "sud": -1}
_EAST_WEST = {"": 1, "e": 1, "east": 1, "ost": 1, "est": 1, "w": -1, "west": -1, "ouest": -1, "oeste": -1}
_NUMBER = r"(?:\d{1,3}(?:[.,]\d+)?|\.\d+)"
_ANGLE = re.compile(
    rf"(?P<before>[a-zü]*) ?(?P<sign>[-+]?) ?({_NUMBER})"
    rf"(?: ?(?:°|deg|d(?= ?\d)|:| (?=\d))(?: ?({_NUMBER})"
    rf"(?: ?(?:'|m|:| (?=\d))(?: ?({_NUMBER})(?: ?\"|s(?= ?[a-z]))?)?)?)?)?"
    r" ?(?P<after>[a-zü]*)"
)
_MARKS = str.maketrans(
    dict.fromkeys("º˚", "°") | dict.fromkeys("′’‘´`ʹ", "'") | dict.fromkeys("″”“ʺ", '"') | dict.fromkeys("−–", "-")
)
# A comma between two digits is a decimal comma, unless there are decimal points.
_BETWEEN_ANGLES = re.compile(r" ?[;/] ?| ?, | |(?<=\D),|,(?=[-+]?\d+\.)|(?<=[ns])(?=\d)")
# A longer value is taken for no pair of angles, since it would be split at each of its gaps. Set by hand.
_MAX_PAIR_LENGTH = 100
_WKT = re.compile(
    r"(?i)(?:srid=4326; ?|<[^>]*crs84> ?)?"
    r"(?:multi)?(?:point|linestring|polygon|geometrycollection) ?(?:z|m|zm)? ?(?:(?P<empty>empty)|(?P<numbers>\(.*\)))"
)
_WKT_NUMBER = r"[-+]?[\d.]++(?:[eE][-+]?\d+)?"
_WKT_POSITION = re.compile(rf"[(,] ?({_WKT_NUMBER}) ({_WKT_NUMBER})(?: {_WKT_NUMBER}){{0,2}} ?(?=[,)])")


class Point(NamedTuple):
    """A position in degrees. What is missing is None."""

    lat: float | None = None
    lon: float | None = None


def read_point(where: str, lat: str, lon: str) -> Point:
    """Return the point for two cells. Raises `AnnotatorError`, beginning with `where`, if one is no coordinate."""
    return Point(_degrees(where, lat, "latitude", 90), _degrees(where, lon, "longitude", 180))


def read_position(where: str, written: str) -> Point:
    """A latitude and a longitude in one cell, or a shape in well-known text (WKT)."""
    if written.lower() in _MISSING:
        return Point()
    if shape := _WKT.fullmatch(written):
        with suppress(ValueError):
            positions = [(float(lon), float(lat)) for lon, lat in _WKT_POSITION.findall(written)]
            if shape["empty"] or (positions and not re.search(r"\d", _WKT_POSITION.sub("", shape["numbers"]))):
                return centre(where, positions)
    elif (angles := read_angles(written)) and is_on_earth(*angles):
        return Point(*angles)
    raise AnnotatorError(f"{where}: {written[:40]!r} is no position; write it like 48.4, 9.99 or POINT(9.99 48.4).")


def read_angles(written: str) -> tuple[float, float] | None:
    """Latitude and longitude, as in 49.79, 9.95 or 49,79; 9,95 or 49°47′N 9°57′E. They may be off the earth."""
    if len(plain := _plain(written).strip("()[]")) > _MAX_PAIR_LENGTH:
        return None
    halves = ((plain[: gap.start()], plain[gap.end() :]) for gap in _BETWEEN_ANGLES.finditer(plain))
    pairs = {(_angle(first, _NORTH_SOUTH), _angle(second, _EAST_WEST)) for first, second in halves}
    found = [(lat, lon) for lat, lon in pairs if lat is not None and lon is not None]
    return found[0] if len(found) == 1 else None


def is_on_earth(lat: float, lon: float) -> bool:
    return abs(lat) <= 90 and abs(lon) <= 180


def centre(where: str, positions: Sequence[tuple[float, float]]) -> Point:
    """The middle of the box around positions, each of which has its longitude first. It may cross the antimeridian."""
    if not positions:
        return Point()
    if len(positions) == 1 and is_on_earth(*(point := positions[0][::-1])):
        return Point(*point)
    lons, lats = zip(*positions, strict=True)
    west, east = min(lons), max(lons)
    if west < 0 and 180 < east - west <= 360:
        eastwards = [lon % 360 for lon in lons]
        if 0 < max(eastwards) - min(eastwards) < east - west:
            west, east = min(eastwards), max(eastwards)
    lon = (west + east) / 2
    return read_point(where, str((min(lats) + max(lats)) / 2), str(lon - 360 if west <= 180 < lon else lon))


def _degrees(where: str, written: str, axis: str, limit: int) -> float | None:
    if not written:
        return None
    with suppress(ValueError):
        if abs(value := float(written)) <= limit:
            return value
    if (plain := _plain(written)) in _MISSING:
        return None
    sides = _NORTH_SOUTH if axis == "latitude" else _EAST_WEST
    if (angle := _angle(plain, sides)) is not None and abs(angle) <= limit:
        return angle
    example = "48.4 or 48°24′N" if axis == "latitude" else "9.99 or 9°59′E, with E or W for the side"
    raise AnnotatorError(
        f"{where}: {written!r} is no {axis}; write degrees from -{limit} to {limit}, such as {example}."
    )


def _plain(written: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", written.translate(_MARKS)).lower().replace("''", '"').split())


def _angle(plain: str, sides: dict[str, int]) -> float | None:
    """Return the degrees of an angle, which may have minutes and seconds, or None if it is none."""
    if not (found := _ANGLE.fullmatch(plain)) or (side := sides.get(found["before"] + found["after"])) is None:
        return None
    *wholes, last = parts = [float(part.replace(",", ".")) for part in found.groups()[2:5] if part]
    has_side = bool(found["before"] or found["after"])
    # Numbers that only spaces part may as well be a latitude and a longitude.
    is_marked = not wholes or has_side or re.search("[°:d]", plain)
    is_contrary = has_side and found["sign"] and (found["sign"] == "-") != (side < 0)
    if not is_marked or is_contrary or any(part % 1 for part in wholes) or max(parts[1:], default=0) >= 60:
        return None
    value = round(sum(part / 60**power for power, part in enumerate(parts)), 6) if wholes else last
    return -value if found["sign"] == "-" else side * value
