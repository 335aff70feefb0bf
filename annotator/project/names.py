"""Looking up names, and changing them by hand. Each change is one undo step, however many mentions it touches."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from annotator.errors import AnnotatorError
from annotator.text import Annotation, Change, Decider, Ledger, Mention, State
from annotator.text.decisions import decision, describe, record
from annotator.text.merging import POINTERS

_LABEL = re.compile(r"[^\W\d][\w -]*")


def check_label(label: str) -> None:
    """Raise `AnnotatorError` if this cannot be a label."""
    if not _LABEL.fullmatch(label):
        raise AnnotatorError(f"{label!r} cannot be a label; start with a letter and go on with letters or digits.")


class Names:
    """A call that is given a span outside its text, or only white space, raises `AnnotatorError` and stores nothing."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def confirmed_in(self, document: str) -> list[Annotation]:
        """Return a document's accepted names of every label, in reading order, a name before those inside it.

        Raises `AnnotatorError` for an unknown document.
        """
        names = (
            name
            for name in self._ledger.decided_in(self._ledger.document(document).name)
            if name.state == State.ACCEPTED
        )
        return sorted(names, key=lambda name: (name.mention.start, -name.mention.end))

    def decided(self, label: str) -> list[Annotation]:
        """Return the accepted and the rejected names of a label in all documents, the sources' own among them."""
        return list(self._ledger.decisions(label).values())

    def decided_in(self, document: str) -> list[Annotation]:
        """Return the accepted and the rejected names of a document, under every label and in no order."""
        return self._ledger.decided_in(document)

    def decided_on(self, mention: Mention) -> list[Annotation]:
        """Return the decisions on exactly this span, at most one for each label."""
        return [name for label in self._ledger.labels() if (name := self._ledger.decisions(label).get(mention))]

    def tag(self, mentions: Iterable[Mention], label: str) -> list[Mention]:
        """Accept the mentions under `label`. Returns them as stored, without white space at their ends.

        Raises `AnnotatorError` for a bad label, or a span that is blank or outside its text.
        """
        self._check(label)
        names = [decision(self._ledger, mention, label, State.ACCEPTED) for mention in mentions]
        record(self._ledger, "Tag", names, f" as {label}")
        return [name.mention for name in names]

    def reject(self, names: Iterable[Annotation]) -> None:
        """Reject each annotation's mention under its label. Raises `AnnotatorError` for a span outside its text."""
        record(self._ledger, "Reject", self._rejected(names))

    def forget(self, names: Iterable[Annotation]) -> None:
        """Make the annotations' mentions undecided again, or what the source said."""
        if names := list(names):
            description = describe(self._ledger, "Forget", [name.mention for name in names])
            self._ledger.commit(Change(description, forget=names))

    def relabel(self, names: Iterable[Annotation], label: str) -> None:
        """Accept the annotations' mentions under `label`, and reject them under the label that they had.

        Raises `AnnotatorError` as `tag` does.
        """
        self._check(label)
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
        """Confirm the name with these TEI attributes in the place of its own. Raises as `reject` does."""
        accepted = decision(self._ledger, name.mention, name.label, State.ACCEPTED)
        # An export leaves alone what is not mentioned, and takes out what is empty.
        attributes = {**dict.fromkeys(accepted.attributes, ""), **attributes}
        # A pointer that the user types holds against the one that the name's entry would lend it.
        is_repointed = any(attributes.get(key, "") != accepted.attributes.get(key, "") for key in POINTERS)
        pinned = accepted.pinned or (is_repointed and name.label != "date")
        record(self._ledger, "Edit", [replace(accepted, by=Decider.USER, attributes=attributes, pinned=pinned)])

    def decide_many(self, mentions: Sequence[Mention], label: str, state: State) -> int:
        """Accept or reject mentions under `label`, and return how many were spared.

        Those that contradict an earlier decision are spared, unless all do.
        """
        from annotator.review import to_decide

        changed = to_decide(self._ledger, label, mentions, state)
        if state == State.ACCEPTED:
            self.tag(changed, label)
        else:
            self.reject(Annotation(mention, label) for mention in changed)
        return len(mentions) - len(changed)

    def relabel_many(self, mentions: Sequence[Mention], former: str, label: str) -> int:
        """Accept mentions under `label` in the place of `former`, and return how many were spared.

        Those that are rejected under `former` are spared, unless all are.
        """
        from annotator.review import sparing

        if label == former:
            return self.decide_many(mentions, label, State.ACCEPTED)
        decided = self._ledger.decisions(former)
        changed = sparing(mentions, lambda mention: mention in decided and decided[mention].state == State.REJECTED)
        self.relabel((Annotation(mention, former) for mention in changed), label)
        return len(mentions) - len(changed)

    def forget_many(self, mentions: Iterable[Mention], label: str) -> None:
        """Forget whatever is decided on these mentions under `label`."""
        decided = self._ledger.decisions(label)
        self.forget([decided[mention] for mention in mentions if mention in decided])

    def _check(self, label: str) -> None:
        """A label that a source has brought may be used, however it is spelt."""
        if label not in self._ledger.labels():
            check_label(label)

    def _rejected(self, names: Iterable[Annotation]) -> list[Annotation]:
        return [decision(self._ledger, name.mention, name.label, State.REJECTED) for name in names]
