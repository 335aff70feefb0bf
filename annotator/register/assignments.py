"""Which entity a mention belongs to by the word of the user or of the edition, before the program groups any."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from rapidfuzz import fuzz

from annotator.text import Annotation, Ledger, Mention, State, fold, spelling

_SAME_NAME = 60


def topic_of(label: str) -> str:
    return f"register/{label}"


def pointer_of(attributes: Mapping[str, str]) -> str:
    """An edition that gives several addresses in `ref` gives its own first."""
    if refs := attributes.get("ref", "").split():
        return f"ref:{refs[0]}"
    return f"key:{key}" if (key := attributes.get("key", "").strip()) else ""


def is_local(pointer: str) -> bool:
    return pointer.startswith("ref:#")


class Homes:
    """`sure` and `guessed` give the id of a mention's entity. `claims` gives the entities that bear a spelling.

    `heirs` gives the user's entity that one of the edition's pointers leads to.
    """

    def __init__(self, ledger: Ledger, label: str) -> None:
        self.records: Mapping[str, Any] = ledger.records(topic_of(label))
        decisions = ledger.decisions(label)
        self.names = {mention: decisions[mention] for mention in sorted(decisions) if _stands(decisions[mention])}
        self.spellings = {mention: spelling(ledger.written(mention)) for mention in self.names}
        self.pointers = self._edition_pointers()
        self.sure: dict[Mention, str] = {}
        self.guessed: dict[Mention, str] = {}
        self.claims: defaultdict[str, set[str]] = defaultdict(set)

        self.heirs = self._exported_as(label)
        self.heirs |= {pointer: id for id, record in self.records.items() for pointer in record.get("pointers", ())}
        self._adopt_pointers()
        for id, record in self.records.items():
            for written in record.get("spellings", ()):
                self.claims[written].add(id)
        for mention, name in self.names.items():
            pointer = self.pointers.get(mention)
            # The pointer of a pinned name is more recent than its place in the register.
            is_overruled = name.pinned and pointer and self.heirs.get(pointer) != name.entity
            if name.entity in self.records and not is_overruled:
                self.sure[mention] = name.entity
            elif pointer:
                self.sure[mention] = self.heirs.get(pointer, pointer)
                self.claims[self.spellings[mention]].add(self.sure[mention])
        if label != "date":
            self._follow_spellings(label)

    def _edition_pointers(self) -> dict[Mention, str]:
        """A pointer such as "#p1" may mean something else in the next file. Where the names differ, it is set apart."""
        users: dict[str, dict[str, list[Mention]]] = defaultdict(lambda: defaultdict(list))
        for mention, name in self.names.items():
            if pointer := pointer_of(name.attributes):
                users[pointer][mention.document].append(mention)
        pointers: dict[Mention, str] = {}
        for pointer, documents in users.items():
            known: set[str] = set()
            for document, mentions in documents.items():
                names = {fold(self.spellings[mention]) for mention in mentions}
                alike = (fuzz.partial_ratio(name, other) >= _SAME_NAME for name in names for other in known)
                if is_shared := not known or not is_local(pointer) or any(alike):
                    known |= names
                pointers |= dict.fromkeys(mentions, pointer if is_shared else f"{pointer}\n{document}")
        return pointers

    def _exported_as(self, label: str) -> dict[str, str]:
        """The pointers that the user's own entities were given in an export, which has since become the source."""
        entities = {}
        for mention, pointer in self.pointers.items():
            name = self.names[mention]
            record = self.records.get(name.entity, {})
            is_own = self.spellings[mention] in record.get("spellings", ()) and not record.get("pointers")
            if (
                record
                and pointer.startswith(f"ref:#{label}-")
                and ("ref" in name.own_attributes if name.pinned else is_own)
            ):
                entities[pointer] = name.entity
        return entities

    def _adopt_pointers(self) -> None:
        """An entity without a pointer takes the one that a new version has given most of its names.

        It does not if the edition uses that pointer only for other spellings, which may well be another place.
        """
        owners = set(self.heirs.values())
        given = Counter(
            (self.names[mention].entity, pointer)
            for mention, pointer in self.pointers.items()
            if self.names[mention].pinned and self.names[mention].entity in self.records
        )
        bearers = defaultdict(set)
        for mention, pointer in self.pointers.items() if given else ():
            if not self.names[mention].entity:
                bearers[pointer].add(self.spellings[mention])
        for (id, pointer), _ in given.most_common():
            fits = not bearers[pointer] or not bearers[pointer].isdisjoint(self.records[id].get("spellings", ()))
            if id not in owners and pointer not in self.heirs and fits:
                self.heirs[pointer] = id
                owners.add(id)

    @cached_property
    def inherited(self) -> Mapping[str, list[str]]:
        """The pointers that lead to each of the user's entities."""
        pointers = defaultdict(list)
        for pointer, id in self.heirs.items():
            pointers[id].append(pointer)
        return pointers

    def _follow_spellings(self, label: str) -> None:
        """A new mention joins the bearer of its spelling; of namesakes, as a guess, the one last named before it."""
        latest: dict[str, str] = {}
        for mention in reversed(self.sure):
            latest[self.spellings[mention]] = self.sure[mention]
        for mention, written in self.spellings.items():
            bearers = self.claims.get(written)
            if mention in self.sure:
                latest[written] = self.sure[mention]
            elif bearers:
                bearer = latest[written] if latest.get(written) in bearers else min(bearers)
                # One Hans says nothing of the next.
                is_sure = len(bearers) == 1 and (label != "person" or " " in written)
                (self.sure if is_sure else self.guessed)[mention] = bearer


def _stands(name: Annotation) -> bool:
    return name.state == State.ACCEPTED
