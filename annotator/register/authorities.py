"""Ids in authority files, as users type or paste them."""

import re
from typing import NamedTuple

from annotator.errors import AnnotatorError


class Authority(NamedTuple):
    """An authority file."""

    name: str
    prefix: str  # the short form in the Linked Places format
    address: str  # with {} for the id
    pattern: str  # what users type or paste, with the id as its group


AUTHORITIES = (
    Authority(
        "Wikidata", "wd", "http://www.wikidata.org/entity/{}", r"(?:wd|wikidata|.*wikidata\.org/\w+/)?[: ]*(Q\d+)"
    ),
    Authority(
        "GND",
        "gnd",
        "https://d-nb.info/gnd/{}",
        r"(?:gnd|\(DE-588\)|.*(?:d-nb\.info|lobid\.org)/gnd/)[: ]*(\d+-?[\dX])/?",
    ),
    Authority("GeoNames", "gn", "https://sws.geonames.org/{}/", r"(?:gn|geonames|.*geonames\.org/)[: ]*(\d+)(?:/\S*)?"),
    Authority("VIAF", "viaf", "http://viaf.org/viaf/{}", r"(?:viaf|.*viaf\.org/(?:\w+/)?viaf/)[: ]*(\d+)(?:/\S*)?"),
)
_LONGEST = 2000  # characters of an id that is matched; set by hand
_ADDRESS = re.compile(r"(?:https?://|urn:)[^\s<>\"]+", re.IGNORECASE)


def authority_of(id: str) -> tuple[Authority, str] | None:
    """Return the authority file that an id or an address belongs to, and the bare id."""
    for authority in AUTHORITIES:
        if len(id) < _LONGEST and (found := re.fullmatch(authority.pattern, id.strip(), re.IGNORECASE)):
            return authority, found[1].upper()
    return None


def is_address(id: str) -> bool:
    """Return whether the id is a URL or a URN."""
    return bool(_ADDRESS.fullmatch(id))


def authority_uri(id: str) -> str:
    """Return the address of a typed id. Raises `AnnotatorError` if it is no address and of no known file."""
    if known := authority_of(id):
        return known[0].address.format(known[1])
    if is_address(id.strip()):
        return id.strip()
    raise AnnotatorError(
        f"“{id.strip()[:60]}” does not say which authority file it is from; "
        "paste its address, or type it like Q2999, gnd:4067037-5 or geonames:2805615."
    )
