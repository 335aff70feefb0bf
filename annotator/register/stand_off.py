"""The lists of places, persons, organisations and events for a TEI `standOff`."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from annotator.calendars import with_dates
from annotator.formats.tei.names import PROGRAM
from annotator.formats.tei.options import XML_NAME
from annotator.formats.tei.vocabulary import ELEMENTS
from annotator.formats.tei.writing import as_content, start_tag
from annotator.register.authorities import authority_of, is_address
from annotator.register.entity import Entity, by_spelling, shown
from annotator.register.events import Event, Events
from annotator.register.filing import alphabetical
from annotator.register.homes import is_local, pointer_of
from annotator.register.references import with_edition_refs
from annotator.register.register import Register
from annotator.text import Annotation, Ledger, Mention, State

_LISTED = ("place", "person", "org")
_BY_PROGRAM = {"resp": f"#{PROGRAM}", "cert": "medium"}
_DATING = ("when", "from", "to", "notBefore", "notAfter", "when-custom", "datingMethod", "cert")


def stand_off(
    register_of: Callable[[str], Register], document: str, names: Iterable[Annotation], ids_in_use: Collection[str] = ()
) -> tuple[str, list[Annotation]]:
    """The XML for `TeiOptions.stand_off`, and the document's names with a `ref` to their entry.

    An entry that the user has not confirmed is marked as the program's. A spelling that the program has added to
    a confirmed entry is left out of it. A name keeps the edition's own `ref` or `key`.
    """
    ledger = register_of("place").ledger
    names = with_edition_refs(ledger, names)
    ids, lists = _Ids(ids_in_use, names), []
    targets: dict[tuple[Mention, str], str] = {}
    for label in _LISTED:
        entries = []
        for entity, mentions in _vouched(register_of(label), names):
            id = ids.of(entity)
            targets |= {(mention, label): f"#{id}" for mention in mentions}
            attributes = {"xml:id": id, **(_BY_PROGRAM if entity.is_guess else {})}
            entries.append(_holding(label, "".join(_parts(entity, by_spelling(ledger, mentions))), attributes))
        lists.append(_list(label, entries))
    names = [
        replace(name, attributes={**name.attributes, "ref": target})
        if (target := targets.get((name.mention, name.label))) and not pointer_of(name.attributes)
        else name
        for name in names
    ]
    events = Events(ledger).accepted(document)
    dated = with_dates(ledger, document, names) if events else []
    accepted = {(name.mention, name.label): name for name in dated if name.state == State.ACCEPTED}
    lists.append(_list("event", [_event(ledger, each, ids.new(f"event-{each.id}"), accepted) for each in events]))
    return "\n".join(filter(None, lists)), names


def _vouched(register: Register, names: Iterable[Annotation]) -> list[tuple[Entity, list[Mention]]]:
    found: dict[str, tuple[Entity, list[Mention]]] = {}
    for mention in sorted(name.mention for name in names if name.label == register.label):
        if (entity := register.entity_of(mention)) and (entity.is_guess or mention not in entity.guessed):
            found.setdefault(entity.id, (entity, []))[1].append(mention)
    return sorted(found.values(), key=lambda pair: alphabetical(pair[0].name))


class _Ids:
    """A pointer that leads nowhere, as in an earlier export whose lists are now replaced, gets its own target."""

    def __init__(self, in_use: Collection[str], names: Iterable[Annotation]) -> None:
        pointers = (pointer_of(name.attributes) for name in names)
        wanted = {pointer.removeprefix("ref:#") for pointer in pointers if is_local(pointer)}
        self._dangling = set(filter(XML_NAME.fullmatch, wanted)).difference(in_use)
        self._taken = {*in_use, *wanted}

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


def _element(name: str, text: str, **attributes: str) -> str:
    return _holding(name, as_content(text), attributes)


def _holding(name: str, xml: str, attributes: dict[str, str]) -> str:
    return f"{start_tag(name, attributes)}{xml}</{name}>"


def _list(kind: str, entries: list[str]) -> str:
    return _holding(f"list{kind.title()}", "\n" + "\n".join(entries) + "\n", {}) if entries else ""


def _parts(entity: Entity, spellings: Iterable[str]) -> Iterator[str]:
    yield _element(ELEMENTS[entity.label], entity.name, type="main")
    yield from (_element(ELEMENTS[entity.label], each, type="variant") for each in spellings if each != entity.name)
    if entity.label == "place" and entity.place and entity.place.lat is not None:
        yield _holding("location", _element("geo", f"{entity.place.lat:f} {entity.place.lon:f}"), {})
    if entity.unidentified:
        yield _element("note", "Not identified.", type="unidentified")
    if entity.note:
        yield _element("note", entity.note)
    for uri in entity.uris:
        known = authority_of(uri) if is_address(uri) else None
        yield _element("idno", uri, type=known[0].name if known else "URI" if is_address(uri) else "local")
    for kind, value in entity.edition_ids:
        yield _element("idno", value, type="edition", subtype=kind)


def _event(ledger: Ledger, event: Event, id: str, names: Mapping[tuple[Mention, str], Annotation]) -> str:
    parts, dating = [], {"when": event.when}
    for mention, labels in ((event.actor, ("person", "org")), (event.place, ("place",)), (event.date, ("date",))):
        if mention:
            name = next(filter(None, (names.get((mention, each)) for each in labels)), Annotation(mention, labels[0]))
            pointing = {key: name.attributes.get(key, "") for key in ("ref", "key")}
            parts.append(_element(ELEMENTS[name.label], shown(ledger, mention), **pointing))
            if name.label == "date" and not event.when:
                dating = {key: value for key, value in name.attributes.items() if key in _DATING}
    label = _element("label", Events(ledger).describe(event))
    return _holding("event", label + _holding("desc", ", ".join(parts), {}), {"xml:id": id, **dating})
