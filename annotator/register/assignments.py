"""Which entity a mention belongs to by what the user or the edition says, before the program groups any.

A pointer is an edition's `@ref` or `@key` as one string: "ref:#p1" or "key:U7". Projects store them in this form.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from rapidfuzz import fuzz

from annotator.text import Ledger, Mention, State, fold, spelling

_MIN_NAME_LIKENESS = 60  # of 100, for one local pointer to mean the same in two files; set by hand


def register_topic(label: str) -> str:
    """Return the topic of the records in which a ledger keeps the entities of a label."""
    return f"register/{label}"


def pointer_of(attributes: Mapping[str, str]) -> str:
    """Return a tag's pointer, or "". Of several addresses in `ref` the first is taken, as the edition's own."""
    if refs := attributes.get("ref", "").split():
        return f"ref:{refs[0]}"
    return f"key:{key}" if (key := attributes.get("key", "").strip()) else ""


def is_local(pointer: str) -> bool:
    """Return whether it names an id without a file, as "#p1" does."""
    return pointer.startswith("ref:#")


class EntityAssignments:
    """The ids of the entities that the confirmed mentions of a label belong to, as far as anybody has said.

    `certain` has the id where the user or the edition gives it, or the spelling leaves no doubt, and `guessed` where
    the spelling only suggests it. An entity of the edition that the user has not edited has its pointer as its id.
    """

    def __init__(self, ledger: Ledger, label: str) -> None:
        self.records: Mapping[str, Any] = ledger.records(register_topic(label))
        decisions = ledger.decisions(label)
        self.names = {each: decisions[each] for each in sorted(decisions) if decisions[each].state == State.ACCEPTED}
        self.spellings = {mention: spelling(ledger.written(mention)) for mention in self.names}
        self.pointers = self._edition_pointers()
        self.certain: dict[Mention, str] = {}
        self.guessed: dict[Mention, str] = {}
        self.ids_by_spelling: defaultdict[str, set[str]] = defaultdict(set)

        self.id_by_pointer = self._exported_pointers(label)
        for id, record in self.records.items():
            self.id_by_pointer |= dict.fromkeys(record.get("pointers", ()), id)
            for written in record.get("spellings", ()):
                self.ids_by_spelling[written].add(id)
        self._adopt_new_pointers()
        self._assign_as_stated()
        if label != "date":
            self._assign_by_spelling(label)

    @cached_property
    def pointers_by_id(self) -> Mapping[str, list[str]]:
        """The pointers that lead to each of the user's entities."""
        pointers = defaultdict(list)
        for pointer, id in self.id_by_pointer.items():
            pointers[id].append(pointer)
        return pointers

    def _edition_pointers(self) -> dict[Mention, str]:
        """Return the pointer of each mention that has one.

        "#p1" may mean something else in the next file. Where the names differ, a line with the document is added to it.
        """
        by_pointer: dict[str, dict[str, list[Mention]]] = defaultdict(lambda: defaultdict(list))
        for mention, name in self.names.items():
            if pointer := pointer_of(name.attributes):
                by_pointer[pointer][mention.document].append(mention)
        pointers: dict[Mention, str] = {}
        for pointer, by_document in by_pointer.items():
            known: set[str] = set()
            for document, mentions in by_document.items():
                names = {fold(self.spellings[mention]) for mention in mentions}
                alike = (fuzz.partial_ratio(name, other) >= _MIN_NAME_LIKENESS for name in names for other in known)
                if is_shared := not known or not is_local(pointer) or any(alike):
                    known |= names
                pointers |= dict.fromkeys(mentions, pointer if is_shared else f"{pointer}\n{document}")
        return pointers

    def _exported_pointers(self, label: str) -> dict[str, str]:
        """Return the user's entities by the pointers that an export gave them, if it has since become the source."""
        ids = {}
        for mention, pointer in self.pointers.items():
            name = self.names[mention]
            if (record := self.records.get(name.entity)) and pointer.startswith(f"ref:#{label}-"):
                fits = self.spellings[mention] in record.get("spellings", ()) and not record.get("pointers")
                if "ref" in name.own_attributes if name.pinned else fits:
                    ids[pointer] = name.entity
        return ids

    def _adopt_new_pointers(self) -> None:
        """Give each entity without a pointer the one that a new version has put on most of its names.

        It gets none that the edition uses only for other spellings, which may well be another place.
        """
        with_pointer = set(self.id_by_pointer.values())
        votes = Counter(
            (self.names[mention].entity, pointer)
            for mention, pointer in self.pointers.items()
            if self.names[mention].pinned and self.names[mention].entity in self.records
        )
        edition_spellings = defaultdict(set)
        for mention, pointer in self.pointers.items() if votes else ():
            if not self.names[mention].entity:
                edition_spellings[pointer].add(self.spellings[mention])
        for (id, pointer), _ in votes.most_common():
            used_for = edition_spellings[pointer]
            fits = not used_for or not used_for.isdisjoint(self.records[id].get("spellings", ()))
            if id not in with_pointer and pointer not in self.id_by_pointer and fits:
                self.id_by_pointer[pointer] = id
                with_pointer.add(id)

    def _assign_as_stated(self) -> None:
        """Assign the mentions that the user has put in an entity, and those with a pointer."""
        for mention, name in self.names.items():
            pointer = self.pointers.get(mention)
            # The pointer of a pinned name is more recent than its place in the register.
            is_overruled = name.pinned and pointer and self.id_by_pointer.get(pointer) != name.entity
            if name.entity in self.records and not is_overruled:
                self.certain[mention] = name.entity
            elif pointer:
                self.certain[mention] = self.id_by_pointer.get(pointer, pointer)
                self.ids_by_spelling[self.spellings[mention]].add(self.certain[mention])

    def _assign_by_spelling(self, label: str) -> None:
        """Assign the others to the entity with their spelling; among namesakes, as a guess, to the last one named."""
        # Until a spelling has been named, its first mention stands in.
        last_named = {self.spellings[mention]: id for mention, id in reversed(self.certain.items())}
        for mention, written in self.spellings.items():
            if mention in self.certain:
                last_named[written] = self.certain[mention]
            elif ids := self.ids_by_spelling.get(written):
                id = last_named[written] if last_named.get(written) in ids else min(ids)
                # Many persons share a name of one word.
                is_certain = len(ids) == 1 and (label != "person" or " " in written)
                (self.certain if is_certain else self.guessed)[mention] = id
