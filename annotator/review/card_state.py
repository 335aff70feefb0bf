"""The card that the user is answering: its ticks and edges, and the decisions that they become."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotator.review.cards import Card
from annotator.review.undecided import accepted_under, undecided
from annotator.text import Change, Ledger, Mention, State, fold
from annotator.text.decisions import decision, record
from annotator.text.tokens import tokenize

_REACH = 40  # characters on either side in which the next word is looked for
_ALIKE = 85  # per cent, set by hand: street goes with streete, but der not with den


@dataclass(eq=False)
class CardLine:
    """`mention` is the `proposed` span with its edges as the user has moved them."""

    proposed: Mention
    mention: Mention
    ticked: bool


class CardState:
    """`lines` are those of the card that still want an answer, as of the last call of `follow`."""

    def __init__(self, ledger: Ledger, label: str, card: Card) -> None:
        self.card, self.label = card, label
        self.lines = [CardLine(mention, mention, True) for mention in card.mentions]
        self.lines += [CardLine(mention, mention, False) for mention in card.unticked]
        self._ledger, self._all_lines = ledger, self.lines
        # A card that the user asked for may hold names of other labels, and keeps them.
        self._other_names = accepted_under(ledger, ledger.labels(), {line.proposed for line in self.lines})

    @property
    def ticked(self) -> list[CardLine]:
        return [line for line in self.lines if line.ticked]

    def follow(self, change: Change) -> None:
        """Drop the lines that are now settled, on the card or elsewhere, and take back those that no longer are."""
        ledger, replaced = self._ledger, set(change.documents)
        self._all_lines = [line for line in self._all_lines if line.proposed.document not in replaced]
        left = undecided(ledger, self.label, (line.proposed for line in self._all_lines))
        left -= accepted_under(ledger, ledger.labels(), left - self._other_names)
        self.lines = [line for line in self._all_lines if line.proposed in left]

    def accept(self, lines: Sequence[CardLine], label: str) -> None:
        """Accept the lines under a label, as one step. A span that was proposed otherwise is rejected."""
        ledger, is_same = self._ledger, label == self.label
        accepted = [decision(ledger, line.mention, label, State.ACCEPTED) for line in lines]
        wrong = [line.proposed for line in lines if not is_same or line.mention != line.proposed]
        if not is_same:
            wrong += [line.mention for line in lines]
        rejected = [decision(ledger, mention, self.label, State.REJECTED) for mention in wrong]
        record(ledger, "Accept", accepted, "" if is_same else f" as {label}", rejected)

    def reject(self, lines: Sequence[CardLine]) -> None:
        """Reject the spans that were proposed, as one step."""
        ledger = self._ledger
        record(ledger, "Reject", [decision(ledger, line.proposed, self.label, State.REJECTED) for line in lines])

    def move_edge(self, line: CardLine, end: bool, step: int) -> None:
        """Move its start or its end by one word or sign, and that of every line with much the same word there."""
        from rapidfuzz.fuzz import ratio

        def passed(mention: Mention) -> str:
            edges = (each.end if end else each.start for each in (mention, self._moved(mention, end, step)))
            return fold(self._ledger.written(Mention(mention.document, *sorted(edges))))

        name, word = fold(self._ledger.written(line.mention)), passed(line.mention)
        for each in self.lines:
            likenesses = ratio(fold(self._ledger.written(each.mention)), name), ratio(passed(each.mention), word)
            if min(likenesses) >= _ALIKE:
                each.mention = self._moved(each.mention, end, step)

    def _moved(self, mention: Mention, end: bool, step: int) -> Mention:
        name, first, last = mention
        origin = max(0, first - _REACH)
        document = self._ledger.documents[name]
        _, starts, ends = tokenize(document.text[origin : last + _REACH], document.language)
        edges, edge = ((ends if end else starts) + origin).tolist(), last if end else first
        beyond = [each for each in edges[::step] if (each - edge) * step > 0]
        moved = mention._replace(**{"end" if end else "start": beyond[0]}) if beyond else mention
        return moved if moved.start < moved.end else mention
