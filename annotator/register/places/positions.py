"""A position that the user types."""

from annotator.errors import AnnotatorError
from annotator.formats.gazetteers.coordinates import is_on_earth, read_angles
from annotator.lexicons import Place

TYPED = "typed"


def typed_place(name: str, coordinates: str) -> Place:
    """Return a place at a typed latitude and longitude: 49.79, 9.95 or 49,79; 9,95 or 49°47′N 9°57′E.

    Raises `AnnotatorError` if that is no position on earth.
    """
    if (angles := read_angles(coordinates)) and is_on_earth(*angles):
        return Place(name, *angles, source=TYPED)
    typed = " ".join(coordinates.split())[:60]
    raise AnnotatorError(
        f"“{typed}” is not a position; type the latitude and then the longitude, as in 49.79, 9.95 "
        "or 49°47′N 9°57′E, with E or W for the side."
    )
