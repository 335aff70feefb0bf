"""The card in the user's hand: its ticks and edges, none of which is a decision yet."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from annotator.text import Change, Ledger, Mention, State, fold
from annotator.text.ledger import REVIEWED

if TYPE_CHECKING:
    from annotator.review import Card

_REACH = 40
_ALIKE = 85  # per cent: street goes with streete, but der not with den


@dataclass(eq=False)
class Line:
    proposed: Mention
    mention: Mention
    ticked: bool


class Hand:
    def __init__(self, ledger: Ledger, label: str, card: "Card") -> None:
        self.card, self.label = card, label
        self.lines = [Line(mention, mention, True) for mention in card.mentions]
        self.lines += [Line(mention, mention, False) for mention in card.unticked]
        self._ledger = ledger

    @property
    def ticked(self) -> list[Line]:
        return [line for line in self.lines if line.ticked]

    def follow(self, change: Change) -> None:
        """Lose the lines that the change has settled, on the card or elsewhere."""
        decided = {name.mention for name in change.decide if name.label == self.label or name.state == State.ACCEPTED}
        closed = {
            *change.documents,
            *(name for (topic, name), value in change.records.items() if topic == REVIEWED and value),
        }
        self.lines = [
            line
            for line in self.lines
            if line.proposed not in decided and line.mention not in decided and line.proposed.document not in closed
        ]

    def move_edge(self, line: Line, end: bool, step: int) -> None:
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
        from annotator.text.tokens import tokenize

        name, first, last = mention
        origin = max(0, first - _REACH)
        _, starts, ends = tokenize(self._ledger.documents[name].text[origin : last + _REACH])
        edges, edge = ((ends if end else starts) + origin).tolist(), last if end else first
        beyond = [each for each in edges[::step] if (each - edge) * step > 0]
        moved = mention._replace(**{"end" if end else "start": beyond[0]}) if beyond else mention
        return moved if moved.start < moved.end else mention
