"""Which tokens are a word's context."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from annotator.errors import AnnotatorError
from annotator.features.arrays import Flags, Ints, shifted
from annotator.features.corpus import Corpus

CONTEXTERS = {"words": "A number of words", "characters": "The words within a number of characters"}
SIDES = {"both": "Before and after", "left": "Before", "right": "After"}
WIDEST = {"words": 10, "characters": 60}


class Neighbour(NamedTuple):
    """The token `step` places on (negative: before), for those tokens in whose context it is."""

    step: int
    present: Flags

    @property
    def side(self) -> str:
        return "left" if self.step < 0 else "right"

    def of(self, kinds: Ints | Flags) -> Ints:
        """Given a kind for each token, return that of its neighbour, and -1 where it has no such neighbour."""
        return np.where(self.present, shifted(kinds, self.step), -1)


@dataclass(frozen=True)
class Contexter:
    """The context of a word: `size` "words", or the words within `size` "characters", on the given `side`.

    Raises `AnnotatorError` for an unknown unit or side, and for a size outside 1 to 10 words or 1 to 60 characters.
    """

    unit: str = "words"
    side: str = "both"
    size: int = 2

    def __post_init__(self) -> None:
        if self.unit not in CONTEXTERS:
            raise AnnotatorError(f"There is no contexter {self.unit!r}; choose from {', '.join(CONTEXTERS)}.")
        if self.side not in SIDES:
            raise AnnotatorError(f"A context has no side {self.side!r}; choose from {', '.join(SIDES)}.")
        if not 1 <= self.size <= WIDEST[self.unit]:
            raise AnnotatorError(f"A context cannot span {self.size} {self.unit}; choose 1 to {WIDEST[self.unit]}.")

    def window(self, corpus: Corpus) -> list[Neighbour]:
        """Return a neighbour for each step away from a token, the nearest first. None reaches into another text."""
        neighbours = []
        for direction in {"both": (-1, 1), "left": (-1,), "right": (1,)}[self.side]:
            present = ~corpus.border
            for distance in range(1, min(self.size, WIDEST["words"]) + 1):
                step = direction * distance
                present = present & ~shifted(corpus.border, step - direction)
                if self.unit == "characters":
                    left, right = min(step, 0), max(step, 0)
                    present &= shifted(corpus.starts, right) - shifted(corpus.ends, left) < self.size
                neighbours.append(Neighbour(step, present))
        return neighbours
