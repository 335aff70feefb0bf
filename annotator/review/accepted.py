"""The spellings that are accepted under a label, kept in step with the ledger."""

from collections import Counter

from annotator.review.lessons import LESSONS
from annotator.text import Change, Ledger, Mention, State, spelling


class AcceptedSpellings:
    """`in` tells whether a spelling is accepted now, in the project's documents or in its loaded lessons."""

    def __init__(self, ledger: Ledger, label: str) -> None:
        self._ledger, self._label = ledger, label
        self._of_mention: dict[Mention, str] = {}
        self._counts: Counter[str] = Counter()
        self._read_lessons()
        for mention in ledger.decisions(label):
            self._read(mention)

    def __contains__(self, written: object) -> bool:
        return isinstance(written, str) and (self._counts[written] > 0 or written in self._in_lessons)

    def in_documents(self) -> set[str]:
        return set(self._of_mention.values())

    def update(self, change: Change) -> None:
        if any(topic == LESSONS for topic, _ in change.records):
            self._read_lessons()
        in_new_texts = (name for document in change.documents for name in self._ledger.decided_in(document))
        for name in (*change.forget, *change.decide, *in_new_texts):
            if name.label == self._label:
                self._read(name.mention)

    def _read(self, mention: Mention) -> None:
        if mention in self._of_mention:
            self._counts[self._of_mention.pop(mention)] -= 1
        name = self._ledger.decisions(self._label).get(mention)
        if name and name.state == State.ACCEPTED and mention.document in self._ledger.documents:
            self._of_mention[mention] = written = spelling(self._ledger.written(mention))
            self._counts[written] += 1

    def _read_lessons(self) -> None:
        self._in_lessons = {
            spelling(passage["name"])
            for loaded in self._ledger.records(LESSONS).values()
            for passage in loaded
            if (passage["label"], passage["state"]) == (self._label, State.ACCEPTED)
        }
