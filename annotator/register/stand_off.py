"""The lists of places, persons, organisations and events for a TEI `standOff`."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace

from annotator.formats.tei.names import PROGRAM
from annotator.formats.tei.options import XML_NAME
from annotator.formats.tei.writing import as_content, start_tag
from annotator.register.authorities import authority_of, is_address
from annotator.register.entity import Entity, alphabetical, shown
from annotator.register.events import Event, Events
from annotator.register.homes import pointer_of
from annotator.register.references import with_edition_refs
from annotator.register.register import Register
from annotator.text import Annotation, Ledger, Mention, State

_LISTED = ("place", "person", "org")
_BY_PROGRAM = {"resp": f"#{PROGRAM}", "cert": "medium"}
_DATING = ("when", "from", "to", "notBefore", "notAfter")


def stand_off(
    register_of: Callable[[str], Register], document: str, names: Iterable[Annotation], ids_in_use: Collection[str] = ()
) -> tuple[str, list[Annotation]]:
    """The XML for `TeiOptions.stand_off`, and the document's names with a `ref` to their entry.

    An entry that the user has not confirmed is marked as the program's. A spelling that the program has added to
    a confirmed entry is left out of it. A name keeps the edition's own `ref` or `key`.
    """
    ledger, taken = register_of("place").ledger, set(ids_in_use)
    lists, ids = [], {}
    for label in _LISTED:
        entries = []
        for entity in register_of(label).entities():
            vouched = (mention for mention in entity.mentions if entity.is_guess or mention not in entity.guessed)
            if mentions := [mention for mention in vouched if mention.document == document]:
                id = _id_of(entity, taken)
                ids |= {(mention, label): id for mention in mentions}
                entries.append(_entry(entity, id, set(mentions)))
        lists.append(_list(label, entries))

    def referring(name: Annotation) -> Annotation:
        id = ids.get((name.mention, name.label)) if name.state == State.ACCEPTED else None
        if not id or pointer_of(name.attributes):
            return name
        return replace(name, attributes={**name.attributes, "ref": f"#{id}"})

    events = [event for event in Events(ledger).accepted() if event.mentions[0].document == document]
    lists.append(_list("event", [_event(ledger, event, _new_id(f"event-{event.id}", taken), ids) for event in events]))
    return "\n".join(filter(None, lists)), [referring(name) for name in with_edition_refs(ledger, names)]


def _id_of(entity: Entity, taken: set[str]) -> str:
    """A pointer that leads nowhere, as in an earlier export whose lists are now replaced, gets its target."""
    own = (value[1:] for kind, value in entity.edition_ids if (kind, value[0]) == ("ref", "#"))
    words = re.findall(r"[a-z\d]+", alphabetical(entity.name), re.ASCII)[:6]
    return _new_id(
        next((id for id in own if XML_NAME.fullmatch(id) and id not in taken), "-".join([entity.label, *words])), taken
    )


def _new_id(wanted: str, taken: set[str]) -> str:
    id = wanted if wanted not in taken else f"{wanted}-{len(taken)}"
    while id in taken:
        id += "x"
    taken.add(id)
    return id


def _element(name: str, text: str, **attributes: str) -> str:
    return _holding(name, as_content(text), attributes)


def _holding(name: str, xml: str, attributes: dict[str, str]) -> str:
    return f"{start_tag(name, attributes)}{xml}</{name}>"


def _list(kind: str, entries: list[str]) -> str:
    return _holding(f"list{kind.title()}", "\n" + "\n".join(entries) + "\n", {}) if entries else ""


def _name_element(label: str) -> str:
    return {"place": "placeName", "person": "persName", "org": "orgName"}[label]


def _entry(entity: Entity, id: str, mentions: set[Mention]) -> str:
    attributes = {"xml:id": id, **(_BY_PROGRAM if entity.is_guess else {})}
    return _holding(entity.label, "".join(_parts(entity, mentions)), attributes)


def _parts(entity: Entity, mentions: set[Mention]) -> Iterator[str]:
    yield _element(_name_element(entity.label), entity.name, type="main")
    for written, own in entity.spellings.items():
        if written != entity.name and not mentions.isdisjoint(own):
            yield _element(_name_element(entity.label), written, type="variant")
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


def _event(ledger: Ledger, event: Event, id: str, ids: dict[tuple[Mention, str], str]) -> str:
    parts = []
    for mention, labels in ((event.actor, ("person", "org")), (event.place, ("place",))):
        if mention:
            label = next(
                (
                    label
                    for label in labels
                    if mention in ledger.decisions(label) and ledger.decisions(label)[mention].state == State.ACCEPTED
                ),
                labels[0],
            )
            target = ids.get((mention, label))
            parts.append(_element(_name_element(label), shown(ledger, mention), ref=f"#{target}" if target else ""))
    dating = {"when": event.when} if event.when else {}
    if event.date:
        parts.append(_element("date", shown(ledger, event.date)))
        if not dating and (date := ledger.decisions("date").get(event.date)):
            dating = {key: value for key, value in date.attributes.items() if key in _DATING}
    label = _element("label", Events(ledger).describe(event))
    return _holding("event", label + _holding("desc", ", ".join(parts), {}), {"xml:id": id, **dating})
