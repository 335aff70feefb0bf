"""Looking places up by name, and the shipped gazetteer."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from annotator.lexicons.words import read_rows

SOURCES = {"G": "GeoNames", "N": "Natural Earth", "M": "model-written"}


class Place(NamedTuple):
    """An entry of a gazetteer. `uri` is its address at GeoNames or Wikidata, or the id that the user's file gave."""

    name: str
    lat: float | None = None
    lon: float | None = None
    kind: str = ""
    country: str = ""
    uri: str = ""
    source: str = ""
    prominence: float = 0.0


class Gazetteer:
    """Places by `name_key`, in its order. A place is only built when asked for, since most never are."""

    def __init__(self, numbers: Mapping[str, str], place: Callable[[int], Place]) -> None:
        self._numbers = numbers
        self._place = place

    def __contains__(self, key: str) -> bool:
        return key in self._numbers

    @cached_property
    def keys(self) -> Sequence[str]:
        return list(self._numbers)

    def beginning_with(self, start: str) -> Sequence[str]:
        return self.keys[bisect_left(self.keys, start) : bisect_left(self.keys, f"{start}\U0010ffff")]

    def named(self, key: str) -> list[Place]:
        return [self._place(int(number)) for number in self._numbers.get(key, "").split()]


@cache
def shipped_gazetteer() -> Gazetteer:
    rows = read_rows("gazetteer", "places.tsv.gz")
    keys, numbers = (row.split("\t") for row in read_rows("gazetteer", "names.tsv.gz"))

    def place(number: int) -> Place:
        name, lat, lon, kind, country, code, source, prominence = rows[number].split("\t")
        return Place(name, float(lat), float(lon), kind, country, _uri(code), SOURCES[source], float(prominence))

    return Gazetteer(dict(zip(keys, numbers, strict=True)), place)


def _uri(code: str) -> str:
    if code.startswith("Q"):
        return f"http://www.wikidata.org/entity/{code}"
    return code and f"https://sws.geonames.org/{code}/"


def number_names(keys_of_places: Iterable[Iterable[str]]) -> dict[str, str]:
    """For each key the numbers of the places that bear it, as one string, which is the quickest form to load."""
    numbers = defaultdict(list)
    for number, keys in enumerate(keys_of_places):
        for key in set(keys) - {""}:
            numbers[key].append(str(number))
    return {key: " ".join(numbers[key]) for key in sorted(numbers)}
