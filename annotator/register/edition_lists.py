"""What the lists in an edition's own source say of the entries that its names point at."""

from collections.abc import Callable, Iterator, Mapping

from annotator.formats.gazetteers.coordinates import is_on_earth, read_angles
from annotator.formats.source import TEI, Source
from annotator.formats.tei.outline import Outline, outline_of
from annotator.lexicons import Place, name_key, shipped_gazetteer
from annotator.register.entity import EditionEntry
from annotator.text import Document

EDITION = "the edition"  # the source of its positions

SourceOf = Callable[[str], Source]
Angles = tuple[float, float]

_NAMES = ("placename", "persname", "orgname", "geogname", "name", "settlement", "district", "region", "country")
_NAME_PARTS = ("forename", "surname", "rolename", "namelink", "genname", "addname")
_HEADWORDS = ("main", "reg", "display", "index", "standard", "preferred")
_NEAR_DEGREES = 0.5  # set by hand


class EditionLists:
    """The entries of the documents' own lists. A source is parsed on first use, and again once it is replaced."""

    def __init__(self, source_of: SourceOf | None) -> None:
        self.has_sources = source_of is not None
        self._source_of = source_of
        self._read: dict[str, tuple[Document, dict[str, EditionEntry]]] = {}

    def of(self, document: Document) -> Mapping[str, EditionEntry]:
        """Return the entries in a document's source by their `xml:id`."""
        if not self._source_of:
            return {}
        read = self._read.get(document.name)
        if not read or read[0] is not document:
            source = self._source_of(document.name)
            read = self._read[document.name] = document, _entries(outline_of(source)) if source.format == TEI else {}
        return read[1]


def _entries(outline: Outline) -> dict[str, EditionEntry]:
    entries = {outline.tags[entry].id: entry for entry in outline.find("place", "person", "persongrp", "org")}
    names = {id: _headword(outline, entry) for id, entry in entries.items() if id}
    positions = {id: angles for id in names if (angles := _position(outline, entries[id]))}
    # TEI puts the latitude first, but some editions follow GeoJSON.
    swapped = {id: (second, first) for id, (first, second) in positions.items()}
    positions = max(positions, swapped, key=lambda each: sum(_is_near_its_name(names[id], *each[id]) for id in each))
    places = {id: Place(names[id], *at, source=EDITION) for id, at in positions.items() if is_on_earth(*at)}
    return {id: EditionEntry(name, places.get(id)) for id, name in names.items()}


def _headword(outline: Outline, entry: int) -> str:
    names = outline.children(entry, *_NAMES)
    names.sort(key=lambda name: outline.tags[name].get("type").lower() not in _HEADWORDS)
    return next(filter(None, (" ".join("".join(_text_pieces(outline, name)).split()) for name in names)), "")


def _text_pieces(outline: Outline, element: int) -> Iterator[str]:
    """Yield an element's text without notes, and with a space between a forename and a surname that touch."""
    yield outline.decoded(outline.texts[element], element) if outline.partners[element] > element else ""
    child = element + 1
    while child < outline.partners[element]:
        if outline.name(child) != "note":
            yield " " * (outline.name(child) in _NAME_PARTS and outline.name(child - 1) in _NAME_PARTS)
            yield from _text_pieces(outline, child)
        end = outline.partners[child]
        yield outline.decoded(outline.texts[end], end)
        child = end + 1


def _position(outline: Outline, entry: int) -> Angles | None:
    """Return the entry's own position, and not that of a place inside it."""
    geos = (geo for holder in (entry, *outline.children(entry, "location")) for geo in outline.children(holder, "geo"))
    return next(filter(None, (read_angles(outline.content(geo)) for geo in geos)), None)


def _is_near_its_name(name: str, lat: float, lon: float) -> bool:
    known = shipped_gazetteer().named(name_key(name))
    return any(max(abs((place.lat or 0) - lat), abs((place.lon or 0) - lon)) < _NEAR_DEGREES for place in known)
