"""Which entity a mention belongs to by the word of the user or of the edition, before the program groups any."""

from collections import defaultdict
from collections.abc import Mapping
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
    """`sure` and `guessed` give the id of a mention's entity. `claims` gives the entities that bear a spelling."""

    def __init__(self, ledger: Ledger, label: str) -> None:
        self.records: Mapping[str, Any] = ledger.records(topic_of(label))
        decisions = ledger.decisions(label)
        self.names = {mention: decisions[mention] for mention in sorted(decisions) if _stands(decisions[mention])}
        self.spellings = {mention: spelling(ledger.written(mention)) for mention in self.names}
        self.pointers = self._edition_pointers()
        self.sure: dict[Mention, str] = {}
        self.guessed: dict[Mention, str] = {}
        self.claims: defaultdict[str, set[str]] = defaultdict(set)

        heirs = self._exported_as(label)
        heirs |= {pointer: id for id, record in self.records.items() for pointer in record.get("pointers", ())}
        for id, record in self.records.items():
            for written in record.get("spellings", ()):
                self.claims[written].add(id)
        for mention, name in self.names.items():
            if name.entity in self.records:
                self.sure[mention] = name.entity
            elif pointer := self.pointers.get(mention):
                self.sure[mention] = heirs.get(pointer, pointer)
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
            record = self.records.get(id := self.names[mention].entity, {})
            is_own = self.spellings[mention] in record.get("spellings", ()) and not record.get("pointers")
            if is_own and pointer.startswith(f"ref:#{label}-"):
                entities[pointer] = id
        return entities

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
