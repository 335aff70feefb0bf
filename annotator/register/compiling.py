"""From confirmed mentions to the entries of the register."""

from collections import defaultdict

from annotator.calendars import gregorian_days
from annotator.garbage import uncollected
from annotator.lexicons import Place, name_key, shipped_gazetteer
from annotator.register.assignments import Homes, is_local
from annotator.register.edition_lists import EditionLists
from annotator.register.entity import UNLISTED, Entity, ListEntry, by_spelling
from annotator.register.export.filing import alphabetical
from annotator.register.spellings.grouping import Grouper
from annotator.text import Ledger, Mention

GUESS = "guess:"


@uncollected()
def compile_entities(ledger: Ledger, label: str, grouper: Grouper, lists: EditionLists) -> list[Entity]:
    """In alphabetical order."""
    homes = Homes(ledger, label)
    members: defaultdict[str, list[Mention]] = defaultdict(list)
    grouped = _days(ledger, homes) if label == "date" else _groups(ledger, homes, grouper)
    for mention in homes.names:
        members[homes.sure.get(mention) or homes.guessed.get(mention) or grouped[mention]].append(mention)
    entities = (_entity(ledger, label, homes, lists, id, mentions) for id, mentions in members.items())
    return sorted(entities, key=lambda entity: (alphabetical(entity.name), entity.mentions[0]))


def _days(ledger: Ledger, homes: Homes) -> dict[Mention, str]:
    """Dates go by their day, since two that are spelled nearly alike are different days."""
    days: dict[Mention, str] = {}
    for document in {mention.document for mention in homes.names}:
        days |= gregorian_days(ledger, document)
    return {mention: GUESS + days.get(mention, written) for mention, written in homes.spellings.items()}


def _groups(ledger: Ledger, homes: Homes, grouper: Grouper) -> dict[Mention, str]:
    owners = {written: min(bearers) for written, bearers in homes.claims.items()}
    ids: dict[str, str] = {}
    for group in grouper.groups(ledger, homes.spellings, owners):
        owner = next((owners[written] for written in group if written in owners), None)
        ids |= dict.fromkeys(group, owner or GUESS + min(group))
    return {mention: ids[written] for mention, written in homes.spellings.items()}


def _entity(ledger: Ledger, label: str, homes: Homes, lists: EditionLists, id: str, mentions: list[Mention]) -> Entity:
    record = homes.records.get(id, {})
    spellings = by_spelling(ledger, mentions)
    stated = record.get("pointers", [id] if id.startswith(("ref:", "key:")) else [])
    pointers = tuple(dict.fromkeys([*stated, *homes.inherited.get(id, ())]))
    listed = _listed(ledger, homes, lists, pointers, mentions) if pointers else UNLISTED
    place = Place(**record["place"]) if record.get("place") else None
    return Entity(
        id=id,
        label=label,
        name=record.get("name") or listed.name or headword(list(spellings), label),
        mentions=tuple(mentions),
        spellings=spellings,
        guessed=frozenset(mention for mention in mentions if mention not in homes.sure),
        note=record.get("note", ""),
        authorities=tuple(record.get("authorities", ())),
        place=place if "place" in record or record.get("unidentified") else listed.place,
        unidentified=record.get("unidentified", False),
        pointers=pointers,
        listed=listed,
    )


def _listed(
    ledger: Ledger, homes: Homes, lists: EditionLists, pointers: tuple[str, ...], mentions: list[Mention]
) -> ListEntry:
    """The first entry that a name points at in its own file."""
    for pointer in filter(is_local, pointers):
        id = pointer.removeprefix("ref:#").partition("\n")[0]
        for document in dict.fromkeys(each.document for each in mentions if homes.pointers.get(each) == pointer):
            if listed := lists.of(ledger.documents[document]).get(id):
                return listed
    return UNLISTED


def headword(spellings: list[str], label: str) -> str:
    """The present-day spelling of a place if the text has it, the fullest of a person, otherwise the commonest."""
    if len(spellings) > 1 and label == "place":
        places = {place.name for place in shipped_gazetteer().named(name_key(spellings[0]))}
        return max(spellings, key=lambda written: written in places)
    return max(spellings, key=lambda written: label == "person" and " " in written)
