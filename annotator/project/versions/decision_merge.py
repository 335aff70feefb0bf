"""What the merge of one name means for the user's decision on it: its entity, its chosen day and its attributes."""

from collections.abc import Set
from dataclasses import replace
from typing import NamedTuple

from annotator.project.versions.conflicts import Cause
from annotator.text import Annotation, Decider
from annotator.text.alignment import Likeness
from annotator.text.merging import DAY, LINK, POINTERS, PRESENCE, Merge, Sides

_OF_A_LINK = frozenset({LINK, *(f"@{key}" for key in POINTERS)})


class Decided(NamedTuple):
    """The user's side of a name.

    `derived` are the attributes that an export works out for it. `likeness` compares its words in both versions.
    """

    decision: Annotation
    derived: Set[str]
    has_reading: bool
    likeness: Likeness


class DecisionMerge:
    """`standing` is the decision to store, or None for no name. In a conflict, `cause` is set.

    `preferred` is then the user's version, and `preferred_tag` that as an export would write it.
    `prefers_reading` says whether their chosen day belongs to it.
    With `disputed`, the file may be older than the export, so that what looks like its change may be none.
    """

    def __init__(self, sides: Sides, decided: Decided, disputed: bool) -> None:
        self._decided = decided
        self._merge = merge = Merge(sides, linked=not decided.derived.isdisjoint(POINTERS))
        self._derived_aspects = set(map(merge.aspect_of, decided.derived))
        self._their_changes = merge.by_them & merge.differing
        won, contested = merge.won, merge.contested
        if not decided.decision.entity and not decided.has_reading:
            contested = contested - self._derived_aspects  # the program's own work yields without a question
        if decided.likeness == Likeness.REPLACED:
            won, contested = set(), contested | won
        self.cause = Cause.BOTH_CHANGED if contested else None
        if disputed and self._their_changes and not contested:
            contested, self.cause = self._their_changes, Cause.UNCLEAR

        self.standing, self.preferred = self._decision(won), self._decision(won | contested)
        self.preferred_tag = merge.name(won | contested)
        self.keeps_reading = bool(self.standing) and DAY not in self._their_changes
        self.prefers_reading = bool(contested & {DAY, PRESENCE})
        if decided.likeness != Likeness.SAME:
            self._drop_meaning()

    def _decision(self, aspects: Set[str]) -> Annotation | None:
        """The decision for a name that has these `aspects` from the user, and all others from the file."""
        merge, (decision, derived, *_) = self._merge, self._decided
        _, mine, _, theirs = merge.sides
        name = merge.name(aspects)
        if not name or not mine:
            return name
        if not theirs:
            # No tag is left to inherit attributes from, so all are stated.
            return replace(
                decision,
                mention=name.mention,
                by=Decider.USER,
                attributes={key: value for key, value in mine.attributes.items() if key not in derived},
                pinned=decision.pinned and not derived,
            )
        taken = self._their_changes - aspects
        to_derive = {key for key in derived if merge.aspect_of(key) in aspects}
        is_unlinked = bool(taken & _OF_A_LINK) and not any(map(theirs.attributes.get, POINTERS))
        keeps_entity = name.label == decision.label and not is_unlinked and not taken & merge.contested & _OF_A_LINK
        own = (key for key in mine.own_attributes if key in name.attributes and merge.aspect_of(key) not in taken)
        return replace(
            name,
            by=Decider.USER if aspects - self._derived_aspects else decision.by,
            attributes={**name.attributes, **dict.fromkeys(to_derive, "")},
            entity=decision.entity if keeps_entity else "",
            pinned=not to_derive,
            own_attributes=tuple(own),
        )

    def _drop_meaning(self) -> None:
        """Take away the entity, the pointers and the day that this project gave to the name's former words."""
        self.keeps_reading = False
        name, (_, mine, _, theirs) = self.standing, self._merge.sides
        if not name or not mine:
            return
        own = (key for key in (name if theirs else mine).own_attributes if name.attributes.get(key))
        if stale := [key for key in own if key in POINTERS or self._merge.aspect_of(key) == DAY]:
            attributes = {**name.attributes, **dict.fromkeys(stale, "")}
            name = replace(name, by=Decider.USER, attributes=attributes, pinned=False, own_attributes=())
        if stale or name.entity or self._decided.has_reading:
            self.standing, self.cause, self.prefers_reading = replace(name, entity=""), Cause.WORDS_CHANGED, True
