"""One entry of a TEI list: from an entity, and from what an earlier export said of it."""

from collections.abc import Collection, Iterable, Iterator

from annotator.formats.tei.elements import ELEMENTS
from annotator.formats.tei.own_markup import PROGRAM
from annotator.formats.tei.reader.earlier_lists import StandOffElement
from annotator.formats.tei.writer.splicing import as_content, start_tag
from annotator.register.authorities import authority_of, is_address
from annotator.register.entity import Entity

_BY_PROGRAM = {"resp": f"#{PROGRAM}", "cert": "medium"}


def element(name: str, text: str, **attributes: str) -> StandOffElement:
    """Return an element that holds only text."""
    return StandOffElement(
        name.lower(), attributes, text, f"{start_tag(name, attributes)}{as_content(text)}</{name}>", []
    )


def holding(name: str, parts: list[StandOffElement], attributes: dict[str, str], between: str = "") -> StandOffElement:
    """Return an element that holds others, with `between` between them."""
    markup = f"{start_tag(name, attributes)}{between.join(part.markup for part in parts)}</{name}>"
    return StandOffElement(name.lower(), attributes, "", markup, parts)


def headword_of(entry: StandOffElement) -> str:
    return next((part.text for part in entry.parts if part.type == "main"), "")


def is_programs(entry: StandOffElement) -> bool:
    """Return whether an export marked the entry as the program's guess."""
    return entry.attributes.get("resp") == _BY_PROGRAM["resp"]


def new_entry(entity: Entity, spellings: Iterable[str], id: str) -> StandOffElement:
    """Return the entry of an entity that no earlier list has."""
    parts = [*_names(entity.label, entity.name, spellings), *_facts(entity, id)]
    return holding(entity.label, parts, {"xml:id": id, **(_BY_PROGRAM if entity.is_guess else {})})


def amended_entry(
    earlier: StandOffElement, entity: Entity, spellings: Iterable[str], changed: Collection[str]
) -> StandOffElement:
    """Return an earlier entry with new spellings, and with the entity's values for the fields named in `changed`."""
    name = ELEMENTS[entity.label].lower()
    variants = [part.text for part in earlier.parts if part.name == name and part.type == "variant"]
    headword = entity.name if "name" in changed else headword_of(earlier) or entity.name
    facts = list(_facts(entity, earlier.id))
    kept = [
        part
        for part in earlier.parts
        if not (part.name == name and part.type in ("main", "variant")) and not _is_replaced(part, facts, changed)
    ]
    known = {(part.name, part.text) for part in kept}
    rest = [*kept, *(part for part in facts if (part.name, part.text) not in known)]
    # The schema wants the notes and the ids last.
    rest.sort(key=lambda part: part.name in ("note", "idno", "bibl", "ptr"))
    parts = [*_names(entity.label, headword, dict.fromkeys([*variants, *spellings])), *rest]
    is_same = {_content(part) for part in parts} == {_content(part) for part in earlier.parts}
    return earlier if is_same else holding(entity.label, parts, earlier.attributes)


def _content(part: StandOffElement) -> tuple[str, str, str]:
    return part.name, part.type, " ".join(part.text.split())


def _is_replaced(part: StandOffElement, facts: list[StandOffElement], changed: Collection[str]) -> bool:
    """Return whether a part of an earlier entry gives way to what the user has changed."""
    is_relinked = "place" in changed or "unidentified" in changed
    if part.name == "location" or part.type == "unidentified":
        return is_relinked
    if part.name == "idno" and part.type != "edition":
        of_the_link = part.type == "GeoNames" or any(fact.type == part.type for fact in facts)
        return "authorities" in changed or (is_relinked and of_the_link)
    return part.name == "note" and "note" in changed


def _names(label: str, headword: str, spellings: Iterable[str]) -> Iterator[StandOffElement]:
    yield element(ELEMENTS[label], headword, type="main")
    yield from (element(ELEMENTS[label], each, type="variant") for each in spellings if each != headword)


def _facts(entity: Entity, id: str) -> Iterator[StandOffElement]:
    """Yield the elements for its position, notes and ids."""
    if entity.label == "place" and entity.place and entity.place.lat is not None:
        geo = element("geo", f"{entity.place.lat:f} {entity.place.lon:f}")
        yield holding("location", [geo], {})._replace(text=geo.text)
    if entity.unidentified:
        yield element("note", "Not identified.", type="unidentified")
    if entity.note:
        yield element("note", entity.note)
    for uri in entity.uris:
        known = authority_of(uri) if is_address(uri) else None
        yield element("idno", uri, type=known[0].name if known else "URI" if is_address(uri) else "local")
    for kind, value in entity.edition_ids:
        if value != f"#{id}":
            yield element("idno", value, type="edition", subtype=kind)
