"""Latitudes and longitudes, as people write them."""

import re
import unicodedata

from annotator.errors import AnnotatorError
from annotator.lexicons import Place

TYPED = "typed"

_ANGLE = r"([+-]?\d{1,3}(?:[.,]\d+)?)°?(?: ?(\d\d?(?:[.,]\d+)?) ?['′’](?: ?(\d\d?(?:[.,]\d+)?) ?(?:\"|”|′′|''))?)?"
_COORDINATES = re.compile(
    rf"{_ANGLE} ?([NS])?(?: ?[;/] ?| ?, | |(?<=[NS]),?|,(?=[+-]?\d+\.)){_ANGLE} ?([EOW])?", re.IGNORECASE
)


def typed_place(name: str, coordinates: str) -> Place:
    """A place at the latitude and longitude that the user typed: 49.79, 9.95 or 49,79; 9,95 or 49°47′N 9°57′E."""
    if (angles := read_angles(coordinates)) and is_on_earth(*angles):
        return Place(name, *angles, source=TYPED)
    typed = " ".join(coordinates.split())[:60]
    raise AnnotatorError(f"“{typed}” is not a position; type the latitude and then the longitude, as in 49.79, 9.95.")


def read_angles(coordinates: str) -> tuple[float, float] | None:
    tidy = " ".join(unicodedata.normalize("NFKC", coordinates.replace("º", "°")).replace("−", "-").split())
    found = _COORDINATES.fullmatch(tidy)
    return (_degrees(*found.groups("")[:4]), _degrees(*found.groups("")[4:])) if found else None


def is_on_earth(lat: float, lon: float) -> bool:
    return abs(lat) <= 90 and abs(lon) <= 180


def _degrees(degrees: str, minutes: str, seconds: str, side: str) -> float:
    whole, *parts = (abs(float(part.replace(",", ".") or 0)) for part in (degrees, minutes, seconds))
    sign = -1 if degrees.startswith("-") or side.upper() in ("S", "W") else 1
    return sign * round(whole + parts[0] / 60 + parts[1] / 3600, 6) if max(parts) < 60 else float("inf")
