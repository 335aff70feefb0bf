"""The entities of one label, and what the user can do to them. Each call is one undo step."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

from annotator.errors import AnnotatorError
from annotator.lexicons import Place
from annotator.register.assignments import topic_of
from annotator.register.authorities import authority_uri
from annotator.register.compiling import GUESS, compile_entities
from annotator.register.edition_lists import EditionLists, SourceOf
from annotator.register.entity import Entity, by_spelling, shown
from annotator.register.spellings.grouping import Grouper
from annotator.text import Change, Ledger, Mention, State, spelling
from annotator.text.decisions import decision, describe, record


class Register:
    """To change an entity is to vouch for its mentions. A change gives the entity as it left it.

    An edit costs only as much as the entities that it touches. The rest are regrouped when they are next asked for.
    `source_of` gives a document's source, whose own lists may have headwords and positions.
    """

    def __init__(self, ledger: Ledger, label: str, source_of: SourceOf | None = None) -> None:
        self.ledger = ledger
        self.label = label
        self._grouper = Grouper(label)
        self._lists = EditionLists(source_of)
        self._entities: dict[str, Entity] = {}
        self._ids: dict[Mention, str] = {}
        self._grouped_at = self._edited_at = -1  # revisions of the ledger

    def entities(self) -> list[Entity]:
        """In alphabetical order. Every confirmed mention is in exactly one."""
        self._regroup()
        return list(self._entities.values())

    def entity_of(self, mention: Mention) -> Entity | None:
        self._regroup()
        return self._entities.get(self._ids.get(mention, ""))

    def to_review(self) -> list[Entity]:
        """The groups that the program made and the user has not confirmed, the most mentioned first."""
        return sorted((each for each in self.entities() if each.needs_review), key=lambda each: -len(each.mentions))

    def on(self, ledger: Ledger) -> "Register":
        """For a copy of the ledger, which another thread may then group. It has no need to compare spellings anew."""
        other = Register(ledger, self.label)
        other._grouper, other._lists = copy(self._grouper), self._lists
        return other

    def adopt(self, other: "Register") -> None:
        """Take over the groups of a register whose ledger holds what this one's does."""
        other._regroup()
        self._grouper, self._entities, self._ids = copy(other._grouper), other._entities.copy(), other._ids.copy()
        self._grouped_at = self._edited_at = self.ledger.revision

    def confirm(self, *entities: Entity) -> None:
        if current := self._distinct(entities):
            self._commit(f"Confirm {_named(current)}", current)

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
        """Link it to an entry of a gazetteer or to `positions.typed_place`; None takes the link away."""
        return self._change(entity, "Link" if place else "Unlink", place=place, unidentified=False)

    def link_all(self, links: Iterable[tuple[Entity, Place]]) -> None:
        places = {self._current(entity).id: place for entity, place in links}
        if linked := [replace(self._entities[id], place=place, unidentified=False) for id, place in places.items()]:
            self._commit(f"Link {_named(linked)}", linked)

    def mark_unidentified(self, entity: Entity, unidentified: bool = True) -> Entity:
        if not unidentified:
            return self._change(entity, "Reopen", unidentified=False)
        return self._change(entity, "Give up identifying", place=None, unidentified=True)

    def merge(self, into: Entity, *others: Entity) -> Entity:
        """The first keeps its name and its link. Notes and ids are gathered from all."""
        parts = self._distinct([into, *others])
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
            listed=next((part.listed for part in parts if any(part.listed)), parts[0].listed),
        )
        return self._commit(f"Merge into “{merged.name}”", [merged], sources=parts)

    def split(self, entity: Entity, mentions: Iterable[Mention], name: str = "") -> Entity:
        """Make a new entity of some spellings, or of a namesake's mentions, and give that."""
        entity = self._current(entity)
        leaving = sorted(set(mentions) & set(entity.mentions))
        if not 0 < len(leaving) < len(entity.mentions):
            raise AnnotatorError(f"Choose some of the mentions of “{entity.name}” to split off, but not all.")
        new = self._new(name, leaving)
        rest = replace(entity, mentions=tuple(sorted(set(entity.mentions) - set(leaving))))
        if entity.name in entity.spellings and set(entity.spellings[entity.name]) <= set(leaving):
            rest = replace(rest, name=shown(self.ledger, rest.mentions[0]))
        return self._commit(f"Split “{new.name}” from “{entity.name}”", [rest, new], sources=[entity])

    def move(self, mentions: Mention | Sequence[Mention], to: Entity | str) -> Entity:
        """Move mentions to an entity, or to a new one of this name. That says nothing of their spelling."""
        guests = self._confirmed([mentions] if isinstance(mentions, Mention) else mentions)
        target = replace(self._new(to, guests), mentions=()) if isinstance(to, str) else self._current(to)
        return self._commit(f"{describe(self.ledger, 'Move', guests)} to “{target.name}”", [target], guests=guests)

    def reject(self, mentions: Sequence[Mention]) -> None:
        """They were confirmed by mistake, and are no names of this kind."""
        rejected = [decision(self.ledger, mention, self.label, State.REJECTED) for mention in self._confirmed(mentions)]
        revision = self.ledger.revision
        record(self.ledger, "Reject", rejected)
        self._follow_edit(revision, mentions, [])

    def _new(self, name: str, mentions: Sequence[Mention]) -> Entity:
        name = " ".join(name.split()) or shown(self.ledger, mentions[0])
        return Entity(GUESS, self.label, name, tuple(mentions), {}, frozenset())

    def _change(self, entity: Entity, verb: str, **fields: Any) -> Entity:
        entity = self._current(entity)
        return self._commit(f"{verb} “{entity.name}”", [replace(entity, **fields)])

    def _commit(
        self,
        description: str,
        entities: Sequence[Entity],
        sources: Sequence[Entity] = (),
        guests: Sequence[Mention] = (),
    ) -> Entity:
        """Store `entities` in the place of `sources`, and give the last. `guests` bring no spelling with them."""
        topic, names = topic_of(self.label), self.ledger.decisions(self.label)
        stored = self.ledger.records(topic)
        records: dict[tuple[str, str], Any] = {(topic, source.id): None for source in sources if source.id in stored}
        settled = []
        for entity in entities:
            id = secrets.token_hex(6) if entity.id.startswith(GUESS) else entity.id
            records[topic, id] = _record(entity, self._own_spellings(entity, stored), stored.get(id, {}))
            settled.append(self._with(replace(entity, id=id, guessed=frozenset()), {*entity.mentions, *guests}))
        homes = {mention: entity.id for entity in settled for mention in entity.mentions}
        changed = {mention: id for mention, id in homes.items() if names[mention].entity != id or names[mention].pinned}
        decide = [replace(names[mention], entity=id, pinned=False) for mention, id in changed.items()]
        revision = self.ledger.revision
        self.ledger.commit(Change(description, decide, records=records))
        self._follow_edit(revision, homes, settled)
        return settled[-1]

    def _own_spellings(self, entity: Entity, stored: Mapping[str, Any]) -> set[str]:
        """All but those that only guests have."""
        names = self.ledger.decisions(self.label)
        homes = {(spelling(self.ledger.written(mention)), names[mention].entity) for mention in entity.mentions}
        return {written for written, id in homes if id not in stored or written in stored[id].get("spellings", ())}

    def _follow_edit(self, revision: int, leaving: Iterable[Mention], settled: Sequence[Entity]) -> None:
        """After the step that followed `revision`, take the mentions from their entities and enter the settled ones."""
        for id in {self._ids.pop(mention) for mention in set(leaving)}:
            left = self._entities.pop(id)
            if rest := {mention for mention in left.mentions if mention in self._ids}:
                self._entities[id] = self._with(left, rest)
        for entity in settled:
            self._enter(entity)
        self._edited_at = revision + 1

    def _with(self, entity: Entity, mentions: set[Mention]) -> Entity:
        ordered = tuple(sorted(mentions))
        spellings = by_spelling(self.ledger, ordered)
        return replace(entity, mentions=ordered, spellings=spellings, guessed=entity.guessed & mentions)

    def _enter(self, entity: Entity) -> None:
        self._entities[entity.id] = entity
        self._ids |= dict.fromkeys(entity.mentions, entity.id)

    def _current(self, entity: Entity) -> Entity:
        """The entity as it is now, since its id changes when it is first settled."""
        self._catch_up()
        if not entity.id.startswith(GUESS) and entity.id in self._entities:
            return self._entities[entity.id]
        [mention] = self._confirmed([next((each for each in entity.mentions if each in self._ids), entity.mentions[0])])
        return self._entities[self._ids[mention]]

    def _distinct(self, entities: Iterable[Entity]) -> list[Entity]:
        return list({entity.id: entity for entity in map(self._current, entities)}.values())

    def _confirmed(self, mentions: Sequence[Mention]) -> Sequence[Mention]:
        self._catch_up()
        if not mentions:
            raise AnnotatorError("No mention is chosen; choose one or more.")
        if stray := next((mention for mention in mentions if mention not in self._ids), None):
            raise AnnotatorError(f"“{shown(self.ledger, stray)}” is not a confirmed {self.label}; accept it first.")
        return mentions

    def _catch_up(self) -> None:
        """With changes other than its own."""
        if self._edited_at != self.ledger.revision:
            self._regroup()

    def _regroup(self) -> None:
        if self._grouped_at != (revision := self.ledger.revision):
            entities = compile_entities(self.ledger, self.label, self._grouper, self._lists)
            self._entities, self._ids = {}, {}
            for entity in entities:
                self._enter(entity)
            self._grouped_at = self._edited_at = revision


def _named(entities: Sequence[Entity]) -> str:
    return f"“{entities[0].name}”" + (f" and {len(entities) - 1} more" if len(entities) > 1 else "")


def _record(entity: Entity, spellings: set[str], before: Mapping[str, Any]) -> dict[str, Any]:
    """A field that the user has emptied stays in it, so that an earlier export's value does not come back."""
    fields = {
        "name": entity.name,
        "spellings": sorted(spellings),
        "note": entity.note,
        "authorities": list(entity.authorities),
        "place": entity.place and entity.place._asdict(),
        "unidentified": entity.unidentified,
        "pointers": list(entity.pointers),
    }
    said = {key: value for key, value in fields.items() if value or key in before}
    # The edition's headword and position stay the edition's, and follow a new version of it, until they are changed.
    if entity.name == entity.listed.name:
        del said["name"]
    if entity.listed.place:
        said["place"] = fields["place"]
        if entity.place == entity.listed.place:
            del said["place"]
    return said
