"""Merging the user's decisions on one version of a text with the tags of a new version."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from annotator.project.export.drafts import Draft
from annotator.project.versions.ancestors import Ancestor
from annotator.project.versions.conflicts import Cause, conflict_record, describe
from annotator.text import Annotation, Decider, Document, Mention, State
from annotator.text.alignment import Alignment, Likeness
from annotator.text.merging import DAY, LINK, POINTERS, PRESENCE, Merge, Sides, align, as_decisions, as_tagged, key_of

_OF_A_LINK = frozenset({LINK, *(f"@{key}" for key in POINTERS)})


class NewText:
    """The new version of a document, onto whose words the names of older texts are moved."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.tags = {key_of(tag): tag for tag in document.names}
        self._alignments: dict[str, Alignment] = {}

    def follow(self, text: str, mention: Mention, label: str = "") -> tuple[Mention, Likeness] | None:
        """Where a mention of `text` is now. Words that were replaced are followed only inside a tag with `label`."""
        if text not in self._alignments:
            self._alignments[text] = Alignment(text, self.document.text)
        if not (found := self._alignments[text].follow(mention.start, mention.end)):
            return None
        moved = Mention(mention.document, found.start, found.end)
        return (moved, found.likeness) if found.likeness < Likeness.REPLACED or (moved, label) in self.tags else None

    def move(self, text: str, names: Iterable[Annotation]) -> list[Annotation]:
        """The names at their new places, once each, without those that have none."""
        places = ((name, self.follow(text, name.mention, name.label)) for name in names)
        return list({(at[0], name.label): replace(name, mention=at[0]) for name, at in places if at}.values())


class Reconciliation:
    """The outcome is in `decisions`, `conflicts` and `moves`; the last says where each mention of `old` has gone.

    `draft` is what the `decided` would export now. `readings` are the records of the days that the user has chosen.
    Those that no longer hold are in `dropped_readings`.
    """

    def __init__(
        self,
        old: Document,
        decided: Collection[Annotation],
        draft: Draft,
        readings: Mapping[Mention, Mapping[str, Any]],
        ancestor: Ancestor,
        written: Document,
        new: NewText,
        entity_names: Mapping[str, str],
    ) -> None:
        self.decisions: list[Annotation] = []
        self.conflicts: dict[tuple[str, str], Any] = {}
        self.moves: dict[Mention, Mention] = {}
        self.dropped_readings: set[Mention] = set()
        self._old, self._new, self._readings, self._ancestor = old, new, readings, ancestor
        self._entity_names, self._old_tags = entity_names, set(map(key_of, old.names))
        # By their keys in the new text: each decision as it stands in the old, and how alike its words are.
        self._decided = {
            (found[0], name.label): (name, found[1])
            for name in (*old.names, *decided)
            if (found := new.follow(old.text, name.mention, name.label))
        }
        then, now = self._grounds(ancestor.document, ancestor.draft), self._grounds(old, draft)
        sent = {key_of(name): name for name in ancestor.sent(new.move)}
        # What is worked out for a name may have changed for reasons that are not the user's.
        mine = [
            sent[key] if (key := key_of(name)) in sent and key in now and then.get(key) == now[key] else name
            for name in new.move(old.text, as_tagged(old.names, draft.names))
        ]
        self._derived = {key_of(name): name.attributes for name in new.move(old.text, draft.names)}
        for sides in align(sent.values(), mine, new.move(written.text, written.names), new.tags.values()):
            if not sides.sent and not sides.mine:
                self._take_addition(sides.theirs)
            elif any(name and (key_of(name) in then or key_of(name) in now) for name in (sides.sent, sides.mine)):
                self._merge(sides)
        self._keep_rejections()

    def _grounds(self, document: Document, draft: Draft) -> dict[tuple[Mention, str], int | None]:
        places = ((name, self._new.follow(document.text, name.mention, name.label)) for name in draft.names)
        return {(at[0], name.label): draft.grounds.get(key_of(name)) for name, at in places if at}

    def _take_addition(self, tag: Annotation | None) -> None:
        """A new tag on words that the user has rejected is a conflict, unless it puts back one that they took out."""
        if tag and (key := key_of(tag)) in self._decided and (said := self._decided[key][0]).state == State.REJECTED:
            if key in self._ancestor.disputed:
                self._list(Cause.UNCLEAR, None, tag)
            elif key_of(said) not in self._old_tags:
                self._list(Cause.BOTH_CHANGED, None, tag)

    def _keep_rejections(self) -> None:
        taken = self._new.tags.keys() | map(key_of, self.decisions)
        self.decisions += [
            replace(name, mention=key[0])
            for key, (name, _) in self._decided.items()
            if name.state == State.REJECTED and key not in taken
        ]

    def _merge(self, sides: Sides) -> None:
        name = sides.mine or sides.sent
        assert name
        decision, likeness = self._decided.get(key_of(name), (name, Likeness.SAME))
        reading = self._readings.get(decision.mention) if name.label == "date" else None
        derived = {
            key for key, value in self._derived.get(key_of(name), {}).items() if value != decision.attributes.get(key)
        }
        merge = Merge(sides, linked=not derived.isdisjoint(POINTERS))
        won, contested, cause = set(merge.won), set(merge.contested), Cause.BOTH_CHANGED
        if not decision.entity and not reading:
            contested -= set(map(merge.aspect_of, derived))  # the program's own work yields without a question
        if likeness == Likeness.REPLACED:
            won, contested = set(), contested | won
        if sides.sent and key_of(sides.sent) in self._ancestor.disputed and not contested:
            contested, cause = merge.by_them & merge.differing, Cause.UNCLEAR

        standing = self._decision(merge, won, decision, derived)
        preferred = self._decision(merge, won | contested, decision, derived)
        has_lost_day = DAY in (merge.by_them & merge.differing) - won
        cleared = _without_meaning(standing, merge, sides.mine) if standing and sides.mine else None
        if cleared and likeness != Likeness.SAME and (cleared != standing or reading):
            standing, contested, cause = cleared, contested | {LINK, DAY}, Cause.WORDS_CHANGED
        if reading and (has_lost_day or likeness != Likeness.SAME or not standing):
            self.dropped_readings.add(decision.mention)
        if standing:
            self.moves[decision.mention] = standing.mention
        self.decisions += as_decisions(standing, sides.theirs)
        if contested:
            shown = self._shown(sides.mine, decision, reading)
            self._list(
                cause,
                preferred,
                standing,
                reading if contested & {DAY, PRESENCE} else None,
                shown,
                name,
            )

    def _decision(self, merge: Merge, aspects: set[str], decision: Annotation, derived: set[str]) -> Annotation | None:
        """What to store for the name that has these `aspects` from the user."""
        _, mine, _, theirs = merge.sides
        name = merge.name(aspects)
        if not name or not mine:
            return name
        if not theirs:
            # All its attributes are stated, since no tag is left to inherit them from.
            attributes = {key: value for key, value in mine.attributes.items() if key not in derived}
            pinned = decision.pinned and not derived
            return replace(decision, mention=name.mention, by=Decider.USER, attributes=attributes, pinned=pinned)
        rederived = {key for key in derived if merge.aspect_of(key) in aspects}
        theirs_own = (merge.by_them & merge.differing) - aspects
        is_unlinked = bool(theirs_own & _OF_A_LINK) and not any(map(theirs.attributes.get, POINTERS))
        is_contested = bool((merge.contested - aspects) & _OF_A_LINK)
        keeps_entity = name.label == decision.label and not is_unlinked and not is_contested
        by = Decider.USER if aspects - set(map(merge.aspect_of, derived)) else decision.by
        return replace(
            name,
            by=by,
            attributes={**name.attributes, **dict.fromkeys(rederived, "")},
            entity=decision.entity if keeps_entity else "",
            pinned=not rederived,
            own_attributes=tuple(
                key for key in mine.own_attributes if key in name.attributes and merge.aspect_of(key) not in theirs_own
            ),
        )

    def _shown(self, mine: Annotation | None, decision: Annotation, reading: Mapping[str, Any] | None) -> str:
        entry = self._entity_names.get(decision.entity, "")
        more = (entry and f"in the entry “{entry}”", f"read as {reading['when']}" if reading else "")
        return describe(mine and replace(mine, mention=decision.mention), self._old.text, *more)

    def _list(
        self,
        cause: Cause,
        mine: Annotation | None,
        standing: Annotation | None,
        reading: Mapping[str, Any] | None = None,
        shown: str = "no tag",
        at: Annotation | None = None,
    ) -> None:
        theirs = describe(standing, self._new.document.text)
        if where := standing or at:
            self.conflicts |= conflict_record(where, mine, reading, {"cause": cause, "mine": shown, "theirs": theirs})


def _without_meaning(name: Annotation, merge: Merge, mine: Annotation) -> Annotation:
    """The name without the entity, the pointers and the day that this project gave to its former words."""
    own = name.own_attributes if merge.sides.theirs else mine.own_attributes
    stale = [key for key in own if name.attributes.get(key) and (key in POINTERS or merge.aspect_of(key) == DAY)]
    if not stale:
        return replace(name, entity="")
    attributes = {**name.attributes, **dict.fromkeys(stale, "")}
    return replace(name, by=Decider.USER, attributes=attributes, entity="", pinned=False, own_attributes=())
