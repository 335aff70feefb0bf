"""The card in the user's hand: its ticks and edges, none of which is a decision yet."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from annotator.text import Change, Ledger, Mention, State, spelling
from annotator.text.ledger import REVIEWED

if TYPE_CHECKING:
    from annotator.review import Card

_REACH = 80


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
        """Move its start or its end by one word or sign, and that of every line that reads the same after it."""

        def move(mention: Mention) -> tuple[str, str]:
            return self._reading(mention), self._reading(self._moved(mention, end, step))

        wanted = move(line.mention)
        for alike in [each for each in self.lines if move(each.mention) == wanted]:
            alike.mention = self._moved(alike.mention, end, step)

    def _reading(self, mention: Mention) -> str:
        return spelling(self._ledger.written(mention))

    def _moved(self, mention: Mention, end: bool, step: int) -> Mention:
        from annotator.text.tokens import tokenize

        name, first, last = mention
        origin = max(0, first - _REACH)
        _, starts, ends = tokenize(self._ledger.documents[name].text[origin : last + _REACH])
        edges, edge = ((ends if end else starts) + origin).tolist(), last if end else first
        beyond = [each for each in edges[::step] if (each - edge) * step > 0]
        moved = mention._replace(**{"end" if end else "start": beyond[0]}) if beyond else mention
        return moved if moved.start < moved.end else mention
