"""The review of one label: cards out, decisions in."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from operator import index

from annotator.review.cards import Card
from annotator.review.cycle import Alike, alike, learn
from annotator.review.queue import Queue
from annotator.review.rounds import Standing, rounds_of
from annotator.review.scores import Scores
from annotator.review.settings import ReviewSettings
from annotator.review.snapshot import REFERENCES, SETTINGS, Snapshot, settings_of, stamps_of, take_snapshot
from annotator.text import Annotation, Change, Decider, Ledger, Mention, State, spelling


def _plain(document: str, start: int, end: int) -> Mention:
    """Offsets from NumPy or pandas could not be stored as they are."""
    return Mention(document, index(start), index(end))


class Review:
    """Whatever needs scores runs a first cycle if `ready` is false. After that only `retrain` and `more_like` wait."""

    def __init__(self, ledger: Ledger, label: str) -> None:
        self.ledger, self.label = ledger, label
        self._queue: Queue | None = None
        self._skipped: set[Mention] = set()
        self._spellings: dict[Mention, str] = {}
        ledger.subscribe(self._changed)

    def _changed(self, change: Change) -> None:
        if change.documents:
            self._spellings.clear()
            if self._queue and self._queue.scores.stamps != stamps_of(self.ledger):
                self._queue = None
                self._skipped = {mention for mention in self._skipped if mention.document not in change.documents}
        if self._queue:
            self._queue.update(change)

    @property
    def ready(self) -> bool:
        """Whether there are scores for the texts as they now are."""
        return self._queue is not None

    def _scored(self) -> Queue:
        if self._queue is None:
            self._queue = Queue(self.ledger, self.label, learn(self.snapshot()))
        return self._queue

    def snapshot(self) -> Snapshot:
        return take_snapshot(self.ledger, self.label)

    def adopt(self, scores: Scores) -> None:
        """Use the outcome of `learn`, unless a text was added, changed or removed since its snapshot."""
        if scores.stamps == stamps_of(self.ledger):
            self._queue = Queue(self.ledger, self.label, scores)

    def retrain(self) -> None:
        self.adopt(learn(self.snapshot()))

    def next_card(self) -> Card | None:
        """The same card until something is decided, skipped or learned."""
        queue = self._scored()
        rows = queue.best(self._skipped)
        return queue.card(rows) if len(rows) else None

    def cards(self) -> Iterator[Card]:
        """All cards as they stand now, skipped ones too, the most promising first. Each is made when it is reached."""
        queue = self._scored()
        return map(queue.card, queue.by_spelling())

    def card_for(self, written: str) -> Card | None:
        return self._scored().card_for(written)

    def skip(self, card: Card) -> None:
        lines = card.mentions + card.unticked  # whose document may have been removed since
        self._skipped.update(mention for mention in lines if mention.document in self.ledger.documents)

    def unskip(self) -> None:
        self._skipped.clear()

    def decide(self, accept: Iterable[Mention] = (), reject: Iterable[Mention] = ()) -> None:
        """One undo step. What already stands so is left as it is, with its attributes and its author."""
        states = dict.fromkeys(reject, State.REJECTED) | dict.fromkeys(accept, State.ACCEPTED)
        earlier = self.ledger.decisions(self.label)
        decisions = [
            replace(earlier[mention], state=state, by=Decider.USER)
            if mention in earlier
            else Annotation(_plain(*mention), self.label, state)
            for mention, state in states.items()
            if mention not in earlier or earlier[mention].state != state
        ]
        if decisions:
            last = decisions[-1]
            count = sum(decision.state == last.state for decision in decisions)
            verb = "Accept" if last.state == State.ACCEPTED else "Reject"
            written = " ".join(self.ledger.written(last.mention).split())
            self.ledger.commit(Change(f"{verb} “{written[:60]}”" + f" ({count})" * (count > 1), decide=decisions))

    def proposals(self, document: str | None = None, start: int = 0, end: int | None = None) -> list[Annotation]:
        """The undecided mentions that are more likely than not: all, or those that overlap a range of a document."""
        queue = self._scored()
        rows = queue.likely(document, start, end)
        return [
            Annotation(mention, self.label, State.PROPOSED, Decider.PROGRAM, confidence=confidence)
            for mention, confidence in zip(queue.mentions(rows), queue.scores.probabilities[rows].tolist(), strict=True)
        ]

    def count_proposed(self, document: str) -> int:
        return len(self._scored().likely(document, 0, None))

    def _spelt_decisions(self) -> list[tuple[str, Annotation]]:
        decisions = self.ledger.decisions(self.label)
        for mention in decisions.keys() - self._spellings.keys():
            self._spellings[mention] = spelling(self.ledger.written(mention))
        return [(self._spellings[mention], annotation) for mention, annotation in decisions.items()]

    def progress(self) -> Standing:
        decisions = self._spelt_decisions()
        rounds = rounds_of(decisions)
        queue = self._queue
        return Standing(
            confirmed=sum(annotation.state == State.ACCEPTED for _, annotation in decisions),
            proposed=len(queue.likely(None, 0, None)) if queue else 0,
            rounds=rounds,
            below_threshold=bool(rounds) and rounds[-1].mentions < self.settings.stop_below,
            unfound=queue.unfound() if queue else None,
        )

    @property
    def weights(self) -> Mapping[str, float]:
        """The say that boosting gave each classifier in the last cycle."""
        return self._queue.scores.weights if self._queue else {}

    @property
    def settings(self) -> ReviewSettings:
        return settings_of(self.ledger, self.label)

    @settings.setter
    def settings(self, settings: ReviewSettings) -> None:
        stored = None if settings == ReviewSettings() else settings.to_json()
        self.ledger.commit(Change(f"Change the settings for {self.label}", records={(SETTINGS, self.label): stored}))

    def _accepted_spellings(self) -> set[str]:
        return {written for written, annotation in self._spelt_decisions() if annotation.state == State.ACCEPTED}

    @property
    def reference_terms(self) -> list[str]:
        """The spellings that the context vectors compare with: the accepted ones, as edited by the user."""
        edits = self.ledger.records(REFERENCES).get(self.label, {})
        return sorted(self._accepted_spellings().union(edits.get("added", ())).difference(edits.get("removed", ())))

    @reference_terms.setter
    def reference_terms(self, terms: Iterable[str]) -> None:
        wanted, accepted = set(map(spelling, terms)) - {""}, self._accepted_spellings()
        edits = {"added": sorted(wanted - accepted), "removed": sorted(accepted - wanted)}
        self.ledger.commit(Change("Edit the reference terms", records={(REFERENCES, self.label): edits}))

    def more_like(self, word: str) -> list[Alike]:
        return alike(self.snapshot(), word)
