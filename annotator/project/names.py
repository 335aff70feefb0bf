"""Changing names by hand. Each call is one undo step, however many mentions it touches."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from annotator.text import Annotation, Change, Decider, Ledger, Mention, State
from annotator.text.decisions import decision, describe, record
from annotator.text.merging import POINTERS


class Names:
    """A call that is given a span outside its text, or only white space, raises `AnnotatorError` and stores nothing."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def confirmed_in(self, document: str) -> list[Annotation]:
        """Return a document's accepted names of every label, in reading order, a name before those inside it."""
        names = (name for name in self._ledger.decided_in(document) if name.state == State.ACCEPTED)
        return sorted(names, key=lambda name: (name.mention.start, -name.mention.end))

    def tag(self, mentions: Iterable[Mention], label: str) -> list[Mention]:
        """Accept the mentions under `label`. Returns them as stored, without white space at their ends."""
        names = [decision(self._ledger, mention, label, State.ACCEPTED) for mention in mentions]
        record(self._ledger, "Tag", names, f" as {label}")
        return [name.mention for name in names]

    def reject(self, names: Iterable[Annotation]) -> None:
        """Reject each annotation's mention under its label."""
        record(self._ledger, "Reject", self._rejected(names))

    def forget(self, names: Sequence[Annotation]) -> None:
        """Make the annotations' mentions undecided again, or what the source said."""
        if names:
            description = describe(self._ledger, "Forget", [name.mention for name in names])
            self._ledger.commit(Change(description, forget=names))

    def relabel(self, names: Iterable[Annotation], label: str) -> None:
        """Accept the annotations' mentions under `label`, and reject them under the label that they had."""
        changing = [name for name in names if name.label != label]
        accepted = [decision(self._ledger, name.mention, label, State.ACCEPTED) for name in changing]
        record(self._ledger, "Relabel", accepted, f" as {label}", self._rejected(changing))

    def move_edges(self, label: str, moves: Mapping[Mention, Mention]) -> list[Mention]:
        """Accept each new span and reject the old one. Returns the new spans as stored.

        A new span takes over the old one's attributes and entity, where it has none of its own.
        """
        rejected = [decision(self._ledger, old, label, State.REJECTED) for old in moves]
        targets = [decision(self._ledger, new, label, State.ACCEPTED) for new in moves.values()]
        accepted = [
            replace(
                new, by=Decider.USER, attributes={**old.attributes, **new.attributes}, entity=new.entity or old.entity
            )
            for old, new in zip(rejected, targets, strict=True)
        ]
        record(self._ledger, "Move the edges of", accepted, replaced=rejected)
        return [name.mention for name in accepted]

    def set_attributes(self, name: Annotation, attributes: Mapping[str, str]) -> None:
        """Confirm the name with these TEI attributes in the place of its own."""
        accepted = decision(self._ledger, name.mention, name.label, State.ACCEPTED)
        # An export leaves alone what is not mentioned, and takes out what is empty.
        attributes = {**dict.fromkeys(accepted.attributes, ""), **attributes}
        # A pointer that the user types holds against the one that the name's entry would lend it.
        is_repointed = any(attributes.get(key, "") != accepted.attributes.get(key, "") for key in POINTERS)
        pinned = accepted.pinned or (is_repointed and name.label != "date")
        record(self._ledger, "Edit", [replace(accepted, by=Decider.USER, attributes=attributes, pinned=pinned)])

    def _rejected(self, names: Iterable[Annotation]) -> list[Annotation]:
        return [decision(self._ledger, name.mention, name.label, State.REJECTED) for name in names]
