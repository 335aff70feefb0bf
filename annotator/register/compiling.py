"""From confirmed mentions to the entries of the register."""

from collections import defaultdict

from annotator.calendars import gregorian_days
from annotator.lexicons import Place, name_key, shipped_gazetteer
from annotator.register.assignments import EntityAssignments
from annotator.register.entity import Entity, by_spelling
from annotator.register.export.filing import alphabetical
from annotator.register.spellings.grouping import Grouper
from annotator.text import Ledger, Mention

GUESS = "guess:"  # begins the id of an entity that only the program has made


def compile_entities(ledger: Ledger, label: str, assigned: EntityAssignments, grouper: Grouper) -> list[Entity]:
    """Return the entities of a label in alphabetical order, with every confirmed mention in exactly one."""
    members: defaultdict[str, list[Mention]] = defaultdict(list)
    grouped = _ids_by_day(ledger, assigned) if label == "date" else _ids_by_likeness(ledger, assigned, grouper)
    for mention in assigned.names:
        members[assigned.certain.get(mention) or assigned.guessed.get(mention) or grouped[mention]].append(mention)
    entities = (_entity(ledger, label, assigned, id, mentions) for id, mentions in members.items())
    return sorted(entities, key=lambda entity: (alphabetical(entity.name), entity.mentions[0]))


def _ids_by_day(ledger: Ledger, assigned: EntityAssignments) -> dict[Mention, str]:
    """Return an entity id for each date by its day, since two that are spelled nearly alike are different days."""
    days: dict[Mention, str] = {}
    for document in {mention.document for mention in assigned.names}:
        days |= gregorian_days(ledger, document)
    return {mention: GUESS + days.get(mention, written) for mention, written in assigned.spellings.items()}


def _ids_by_likeness(ledger: Ledger, assigned: EntityAssignments, grouper: Grouper) -> dict[Mention, str]:
    """Return an entity id for each mention by the group of its spelling."""
    assigned_ids = {written: min(ids) for written, ids in assigned.ids_by_spelling.items()}
    grouped: dict[str, str] = {}
    for group in grouper.groups(ledger, assigned.spellings, assigned_ids):
        id = next((assigned_ids[written] for written in group if written in assigned_ids), None)
        grouped |= dict.fromkeys(group, id or GUESS + min(group))
    return {mention: grouped[written] for mention, written in assigned.spellings.items()}


def _entity(ledger: Ledger, label: str, assigned: EntityAssignments, id: str, mentions: list[Mention]) -> Entity:
    record = assigned.records.get(id, {})
    spellings = by_spelling(ledger, mentions)
    pointers = assigned.pointers_of(id)
    entry = assigned.edition_entry(pointers, mentions)
    place = Place(**record["place"]) if record.get("place") else None
    return Entity(
        id=id,
        label=label,
        name=record.get("name") or entry.name or headword(list(spellings), label),
        mentions=tuple(mentions),
        spellings=spellings,
        guessed=frozenset(mention for mention in mentions if mention not in assigned.certain),
        note=record.get("note", ""),
        authorities=tuple(record.get("authorities", ())),
        place=place if "place" in record or record.get("unidentified") else entry.place,
        unidentified=record.get("unidentified", False),
        pointers=pointers,
        edition_entry=entry,
    )


def headword(spellings: list[str], label: str) -> str:
    """Return the commonest spelling, but rather a place's present-day one or a person's of several words.

    `spellings` has the commonest first.
    """
    if len(spellings) > 1 and label == "place":
        places = {place.name for place in shipped_gazetteer().named(name_key(spellings[0]))}
        return max(spellings, key=lambda written: written in places)
    return max(spellings, key=lambda written: label == "person" and " " in written)
