"""The lists of places, persons, organisations and events for a TEI `standOff`."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from annotator.calendars import with_dates
from annotator.formats.tei.options import XML_NAME
from annotator.formats.tei.reader.lists import Listed
from annotator.formats.tei.vocabulary import ELEMENTS
from annotator.register.assignments import is_local, pointer_of, topic_of
from annotator.register.compiling import headword
from annotator.register.entity import Entity, by_spelling, shown
from annotator.register.events import EVENT, Event, Events
from annotator.register.export.filing import alphabetical
from annotator.register.export.list_entries import amended_entry, element, headword_of, holding, is_programs, new_entry
from annotator.register.export.references import with_edition_refs
from annotator.register.register import Register
from annotator.text import Annotation, Ledger, Mention, State

_LISTED = ("place", "person", "org")
_DATING = ("when", "from", "to", "notBefore", "notAfter", "when-custom", "datingMethod", "cert", "resp")
_POINTER = re.compile(r"""["'\s]#([^"'\s]+)""")


def stand_off(
    register_of: Callable[[str], Register],
    document: str,
    names: Iterable[Annotation],
    ids_in_use: Collection[str] = (),
    earlier: Sequence[Listed] = (),
) -> tuple[str, list[Annotation]]:
    """The XML for `TeiOptions.stand_off`, and the document's names with a `ref` to their entry.

    An entry that the user has not confirmed is marked as the program's. A spelling that the program has added to
    a confirmed entry is left out of it. A name keeps the edition's own `ref` or `key`. What the `earlier` lists of
    the source say stays, unless the user has changed it.
    """
    ledger = register_of("place").ledger
    names = with_edition_refs(ledger, names)
    old = {
        kind: [e for each in earlier if each.name == f"list{kind}" for e in each.parts] for kind in (*_LISTED, EVENT)
    }
    ours = {f"event-{id}" for id in ledger.records(EVENT)}
    old_events = [event for event in old[EVENT] if event.id not in ours]
    given_up = _pointed_at(ledger.documents[document].names) - _pointed_at(names)
    kept = {kind: [e for e in old[kind] if not is_programs(e) and e.id not in given_up] for kind in _LISTED}
    ids = _Ids(ids_in_use, names, (entry.id for entries in (*kept.values(), old_events) for entry in entries))

    lists: dict[str, list[Listed]] = {}
    targets: dict[tuple[Mention, str], str] = {}
    for label in _LISTED:
        lists[label], homes = _entries(register_of(label), names, kept[label], ids)
        targets |= {(mention, label): f"#{id}" for mention, id in homes.items()}
    # An event of the earlier lists may be all that still points at an entry.
    wanted = set(_POINTER.findall(" ".join(event.markup for event in old_events)))
    for label in _LISTED:
        missing = wanted - {entry.id for entry in lists[label]}
        lists[label] += [entry for entry in old[label] if entry.id in missing]
        lists[label].sort(key=lambda entry: alphabetical(headword_of(entry)))

    names = [
        replace(name, attributes={**name.attributes, "ref": target})
        if (target := targets.get((name.mention, name.label))) and not pointer_of(name.attributes)
        else name
        for name in names
    ]
    lists[EVENT] = old_events + _events(ledger, document, names, ids)
    others = [each.markup for each in earlier if each.name.removeprefix("list") not in lists]
    return "\n".join([*(_list(kind, entries) for kind, entries in lists.items() if entries), *others]), names


def _pointed_at(names: Iterable[Annotation]) -> set[str]:
    pointers = (pointer_of(name.attributes) for name in names if name.state == State.ACCEPTED)
    return {pointer.removeprefix("ref:#") for pointer in pointers if is_local(pointer)}


class _Ids:
    """A pointer that leads nowhere gets its own target."""

    def __init__(self, in_use: Collection[str], names: Iterable[Annotation], kept: Iterable[str]) -> None:
        wanted, self._taken = _pointed_at(names), {*in_use, *kept}
        self._dangling = set(filter(XML_NAME.fullmatch, wanted)) - self._taken
        self._taken |= wanted

    def of(self, entity: Entity) -> str:
        for kind, value in entity.edition_ids:
            if kind == "ref" and value[1:] in self._dangling:
                self._dangling.remove(value[1:])
                return value[1:]
        return self.new("-".join([entity.label, *re.findall(r"[a-z\d]+", alphabetical(entity.name), re.ASCII)[:6]]))

    def new(self, wanted: str) -> str:
        id = wanted
        while id in self._taken:
            id += f"-{len(self._taken)}"
        self._taken.add(id)
        return id


def _entries(
    register: Register, names: Iterable[Annotation], earlier: list[Listed], ids: _Ids
) -> tuple[list[Listed], dict[Mention, str]]:
    """The entries of one list, and the id of the entry of each mention."""
    numbers = {pointer: number for number, entry in enumerate(earlier) for pointer in _pointers_to(entry)}
    unclaimed, entries = dict(enumerate(earlier)), []
    homes: dict[Mention, str] = {}
    for entity, mentions in _vouched(register, names):
        spellings = by_spelling(register.ledger, mentions)
        number = next((numbers[value] for _, value in entity.edition_ids if numbers.get(value) in unclaimed), None)
        if number is None:
            entry = new_entry(entity, spellings, ids.of(entity))
        else:
            entry = amended_entry(unclaimed.pop(number), entity, spellings, _changed(register.ledger, entity))
        entries.append(entry)
        homes |= dict.fromkeys(mentions, entry.id)
    return [*entries, *unclaimed.values()], homes


def _pointers_to(entry: Listed) -> list[str]:
    return [f"#{entry.id}", *(part.text for part in entry.parts if part.type == "edition")] if entry.id else []


def _changed(ledger: Ledger, entity: Entity) -> set[str]:
    """Any edit stores the headword, which is the user's own only if the program would give another."""
    changed = set(ledger.records(topic_of(entity.label)).get(entity.id, ()))
    return changed - {"name"} if entity.name == headword(list(entity.spellings), entity.label) else changed


def _vouched(register: Register, names: Iterable[Annotation]) -> Iterable[tuple[Entity, list[Mention]]]:
    found: dict[str, tuple[Entity, list[Mention]]] = {}
    for mention in sorted(name.mention for name in names if name.label == register.label):
        if (entity := register.entity_of(mention)) and (entity.is_guess or mention not in entity.guessed):
            found.setdefault(entity.id, (entity, []))[1].append(mention)
    return found.values()


def _list(kind: str, entries: list[Listed]) -> str:
    return "\n".join([f"<list{kind.title()}>", *(entry.markup for entry in entries), f"</list{kind.title()}>"])


def _events(ledger: Ledger, document: str, names: list[Annotation], ids: _Ids) -> list[Listed]:
    events = Events(ledger).accepted(document)
    dated = with_dates(ledger, document, names) if events else []
    accepted = {(name.mention, name.label): name for name in dated if name.state == State.ACCEPTED}
    return [_event(ledger, event, ids.new(f"event-{event.id}"), accepted) for event in events]


def _event(ledger: Ledger, event: Event, id: str, names: Mapping[tuple[Mention, str], Annotation]) -> Listed:
    parts, dating = [], {"when": event.when}
    for mention, labels in ((event.actor, ("person", "org")), (event.place, ("place",)), (event.date, ("date",))):
        if mention:
            name = next(filter(None, (names.get((mention, each)) for each in labels)), Annotation(mention, labels[0]))
            pointing = {key: name.attributes.get(key, "") for key in ("ref", "key")}
            parts.append(element(ELEMENTS[name.label], shown(ledger, mention), **pointing))
            if name.label == "date" and not event.when:
                dating = {key: value for key, value in name.attributes.items() if key in _DATING}
    label = element("label", Events(ledger).describe(event))
    return holding("event", [label, holding("desc", parts, {}, ", ")], {"xml:id": id, **dating})
