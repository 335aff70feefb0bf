"""The entities of one label, and what the user can do to them. Each call is one undo step."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from annotator.errors import AnnotatorError
from annotator.lexicons import Place
from annotator.register.authorities import authority_uri
from annotator.register.compiling import GUESS, compile_entities
from annotator.register.entity import Entity, shown
from annotator.register.grouping import Grouper
from annotator.register.homes import Homes, topic_of
from annotator.text import Annotation, Change, Ledger, Mention


class Register:
    """To change an entity is to vouch for its mentions. A change gives the entity as it then is."""

    def __init__(self, ledger: Ledger, label: str) -> None:
        self.ledger = ledger
        self.label = label
        self._grouper = Grouper(ledger, label)
        self._revision = -1
        self._entities: dict[str, Entity] = {}
        self._of_mention: dict[Mention, Entity] = {}

    def entities(self) -> list[Entity]:
        """In alphabetical order. Every confirmed mention is in exactly one."""
        self._refresh()
        return list(self._entities.values())

    def entity_of(self, mention: Mention) -> Entity | None:
        self._refresh()
        return self._of_mention.get(mention)

    def to_review(self) -> list[Entity]:
        """The groups that the program made and the user has not confirmed, the most mentioned first."""
        return sorted((each for each in self.entities() if each.needs_review), key=lambda each: -len(each.mentions))

    def confirm(self, *entities: Entity) -> None:
        current = [self._current(entity) for entity in entities]
        if current:
            more = f" and {len(current) - 1} more" if len(current) > 1 else ""
            self._commit(f"Confirm “{current[0].name}”{more}", current)

    def rename(self, entity: Entity, name: str) -> Entity:
        if not name.strip():
            raise AnnotatorError("The name is empty; type the headword that the register should show.")
        return self._change(entity, "Rename", name=" ".join(name.split()))

    def set_note(self, entity: Entity, note: str) -> Entity:
        return self._change(entity, "Change the note on", note=note.strip())

    def set_authorities(self, entity: Entity, ids: Iterable[str]) -> Entity:
        """Each is an address, or an id such as Q2999, gnd:4067037-5 or geonames:2805615."""
        uris = dict.fromkeys(authority_uri(id) for id in ids if id.strip())
        return self._change(entity, "Change the ids of", authorities=tuple(uris))

    def link(self, entity: Entity, place: Place | None) -> Entity:
        """Link it to an entry of a gazetteer or to `links.typed_place`; None takes the link away."""
        return self._change(entity, "Link" if place else "Unlink", place=place, unidentified=False)

    def mark_unidentified(self, entity: Entity, unidentified: bool = True) -> Entity:
        if not unidentified:
            return self._change(entity, "Reopen", unidentified=False)
        return self._change(entity, "Give up identifying", place=None, unidentified=True)

    def merge(self, into: Entity, *others: Entity) -> Entity:
        """The first keeps its name and its link. Notes and ids are gathered from all."""
        parts = list({part.id: part for part in map(self._current, (into, *others))}.values())
        if len(parts) < 2:
            raise AnnotatorError("Only one entry is chosen; choose two or more to merge.")
        place = next((part.place for part in parts if part.place), None)
        merged = replace(
            parts[0],
            id=next((part.id for part in parts if not part.id.startswith(GUESS)), parts[0].id),
            mentions=tuple(mention for part in parts for mention in part.mentions),
            note="\n".join(dict.fromkeys(part.note for part in parts if part.note)),
            authorities=tuple(dict.fromkeys(uri for part in parts for uri in part.authorities)),
            place=place,
            unidentified=not place and any(part.unidentified for part in parts),
            pointers=tuple(pointer for part in parts for pointer in part.pointers),
        )
        self._commit(f"Merge into “{merged.name}”", [merged], sources=parts)
        return self._current(merged)

    def split(self, entity: Entity, mentions: Iterable[Mention], name: str = "") -> Entity:
        """Make a new entity of some spellings, or of a namesake's mentions, and give that."""
        entity = self._current(entity)
        leaving = sorted(set(mentions) & set(entity.mentions))
        if not 0 < len(leaving) < len(entity.mentions):
            raise AnnotatorError(f"Choose some of the mentions of “{entity.name}” to split off, but not all.")
        new = self._new(leaving, name)
        rest = replace(entity, mentions=tuple(sorted(set(entity.mentions) - set(leaving))))
        if entity.name in entity.spellings and set(entity.spellings[entity.name]) <= set(leaving):
            rest = replace(rest, name=shown(self.ledger, rest.mentions[0]))
        self._commit(f"Split “{new.name}” from “{entity.name}”", [rest, new], sources=[entity])
        return self._current(new)

    def move(self, mention: Mention, to: Entity | str) -> Entity:
        """Move one mention to an entity, or to a new one of this name. That says nothing of its spelling."""
        self._entity_holding(mention)
        target = self._new([], to) if isinstance(to, str) else self._current(to)
        target = replace(target, name=target.name or shown(self.ledger, mention))
        self._commit(f"Move “{shown(self.ledger, mention)}” to “{target.name}”", [target], guests=[mention])
        return self._entity_holding(mention)

    def _new(self, mentions: Sequence[Mention], name: str) -> Entity:
        name = " ".join(name.split()) or "".join(shown(self.ledger, mention) for mention in mentions[:1])
        return Entity(GUESS, self.label, name, tuple(mentions), {}, frozenset())

    def _change(self, entity: Entity, verb: str, **fields: Any) -> Entity:
        entity = self._current(entity)
        self._commit(f"{verb} “{entity.name}”", [replace(entity, **fields)])
        return self._entity_holding(entity.mentions[0])

    def _commit(
        self,
        description: str,
        entities: Sequence[Entity],
        sources: Sequence[Entity] = (),
        guests: Sequence[Mention] = (),
    ) -> None:
        """Store `entities` in the place of `sources`. `guests` join them without bringing their spelling."""
        homes, topic = self._homes, topic_of(self.label)
        records: dict[tuple[str, str], Any] = {
            (topic, source.id): None for source in sources if source.id in homes.records
        }
        decide: list[Annotation] = []
        for entity in entities:
            id = secrets.token_hex(6) if entity.id.startswith(GUESS) else entity.id
            names = [homes.names[mention] for mention in (*entity.mentions, *guests)]
            decide += [replace(name, entity=id) for name in names if name.entity != id]
            spellings = {homes.spellings[m] for m in entity.mentions if not self._is_guest(m)}
            records[topic, id] = _record(entity, spellings)
        self.ledger.commit(Change(description, decide, records=records))

    def _is_guest(self, mention: Mention) -> bool:
        home = self._homes.names[mention].entity
        return bool(home) and home not in self._homes.claims.get(self._homes.spellings[mention], ())

    def _current(self, entity: Entity) -> Entity:
        """The entity as it is now, since its id changes when it is first settled."""
        self._refresh()
        if not entity.id.startswith(GUESS) and entity.id in self._entities:
            return self._entities[entity.id]
        return self._entity_holding(next((m for m in entity.mentions if m in self._of_mention), entity.mentions[0]))

    def _entity_holding(self, mention: Mention) -> Entity:
        if entity := self.entity_of(mention):
            return entity
        raise AnnotatorError(f"“{shown(self.ledger, mention)}” is not a confirmed {self.label}; accept it first.")

    def _refresh(self) -> None:
        if self._revision != (revision := self.ledger.revision):
            self._homes = Homes(self.ledger, self.label)
            entities = compile_entities(self.ledger, self.label, self._homes, self._grouper)
            self._entities = {entity.id: entity for entity in entities}
            self._of_mention = {mention: entity for entity in entities for mention in entity.mentions}
            self._revision = revision


def _record(entity: Entity, spellings: set[str]) -> dict[str, Any]:
    record = {
        "name": entity.name,
        "spellings": sorted(spellings),
        "note": entity.note,
        "authorities": list(entity.authorities),
        "place": entity.place and entity.place._asdict(),
        "unidentified": entity.unidentified,
        "pointers": list(entity.pointers),
    }
    return {key: value for key, value in record.items() if value}
