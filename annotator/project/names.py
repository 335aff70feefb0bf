"""Changing names by hand. Each call is one undo step, however many mentions it touches."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from annotator.errors import AnnotatorError
from annotator.text import Annotation, Change, Decider, Ledger, Mention, State
from annotator.text.spans import snapped


class Names:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def confirmed_in(self, document: str) -> list[Annotation]:
        """In reading order, a name before those inside it."""
        names = (name for name in self._ledger.decided_in(document) if name.state == State.ACCEPTED)
        return sorted(names, key=lambda name: (name.mention.start, -name.mention.end))

    def tag(self, mentions: Iterable[Mention], label: str) -> list[Mention]:
        """Accept what the user selected, without white space at its ends. Gives the mentions as tagged."""
        names = [self._as_user(self._tidied(mention), label, State.ACCEPTED) for mention in mentions]
        self._commit("Tag", names, f" as {label}")
        return [name.mention for name in names]

    def reject(self, names: Iterable[Annotation]) -> None:
        self._commit("Reject", [self._as_user(name.mention, name.label, State.REJECTED) for name in names])

    def forget(self, names: Sequence[Annotation]) -> None:
        """Make them undecided again, or what the source said."""
        if names:
            self._ledger.commit(Change(self._describe("Forget", names), forget=names))

    def relabel(self, names: Iterable[Annotation], label: str) -> None:
        """Accept them under `label`, which rejects them under the label that they had."""
        changing = [name for name in names if name.label != label]
        rejected = [self._as_user(name.mention, name.label, State.REJECTED) for name in changing]
        accepted = [self._as_user(name.mention, label, State.ACCEPTED) for name in changing]
        self._commit("Relabel", accepted, f" as {label}", rejected)

    def move_edges(self, label: str, moves: Mapping[Mention, Mention]) -> list[Mention]:
        """Accept each new span in the place of the old one, whose link it keeps. Gives the mentions as tagged."""
        tidied = {old: self._tidied(new) for old, new in moves.items()}
        rejected = [self._as_user(old, label, State.REJECTED) for old in tidied]
        accepted = [
            replace(self._as_user(old, label, State.ACCEPTED), mention=new, by=Decider.USER)
            for old, new in tidied.items()
        ]
        self._commit("Move the edges of", accepted, replaced=rejected)
        return list(tidied.values())

    def set_attributes(self, name: Annotation, attributes: Mapping[str, str]) -> None:
        """Confirm the name with these TEI attributes in the place of its own."""
        accepted = self._as_user(name.mention, name.label, State.ACCEPTED)
        # An export leaves alone what is not mentioned, and takes out what is empty.
        attributes = {**dict.fromkeys(accepted.attributes, ""), **attributes}
        self._commit("Edit", [replace(accepted, by=Decider.USER, attributes=attributes)])

    def _as_user(self, mention: Mention, label: str, state: State) -> Annotation:
        """The user's decision, with the mention's attributes and entity. To agree with the source changes nothing."""
        earlier = self._ledger.decisions(label).get(mention, Annotation(mention, label))
        return (
            earlier
            if earlier.by == Decider.SOURCE and earlier.state == state
            else replace(earlier, state=state, by=Decider.USER)
        )

    def _tidied(self, mention: Mention) -> Mention:
        start, end = snapped(self._ledger.document(mention.document).text, mention.start, mention.end)
        if start >= end:
            raise AnnotatorError("No word is selected; select the name first.")
        return Mention(mention.document, start, end)

    def _commit(self, verb: str, names: list[Annotation], how: str = "", replaced: Sequence[Annotation] = ()) -> None:
        if names:
            self._ledger.commit(Change(self._describe(verb, names) + how, [*replaced, *names]))

    def _describe(self, verb: str, names: Sequence[Annotation]) -> str:
        written = " ".join(self._ledger.written(names[0].mention).split())
        return f"{verb} “{written[:60]}”" + (f" and {len(names) - 1} more" if len(names) > 1 else "")
