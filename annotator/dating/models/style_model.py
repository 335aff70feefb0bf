"""What spelling, words and punctuation say of a text's time: a linear model from terms to a score for each period."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from annotator.dating.text_features.terms import Hashes

Floats = NDArray[np.float32]

# The lowest bits of a hash that do not choose its slot in the table.
SLOT_SHIFT = 12
# The weight of words, pairs and trigrams in the likeness of two texts.
_SHARES = np.array([0.45, 0.17, 0.38])


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """No two of the `hashes` share a slot, and there are fewer than 65,536."""

    hashes: Hashes

    @cached_property
    def _slots(self) -> NDArray[np.uint16]:
        """Small enough to stay in the processor's cache."""
        slots = np.zeros(1 << 32 - SLOT_SHIFT, np.uint16)
        slots[self.hashes >> SLOT_SHIFT] = np.arange(len(self.hashes))
        return slots

    def find(self, hashes: Hashes) -> tuple[NDArray[np.uint16], NDArray[np.bool_]]:
        """The row of each term, and whether the term is known at all."""
        rows = self._slots.take(hashes >> SLOT_SHIFT)
        return rows, self.hashes.take(rows) == hashes

    def known_share(self, hashes: Hashes) -> float:
        return int(np.count_nonzero(self.find(hashes)[1])) / max(1, len(hashes))

    def vector(self, hashes: Hashes) -> tuple[NDArray[np.intp], Floats]:
        """Rows and values of the text's vector of damped counts, in which each kind of term has a fixed length."""
        found, is_known = self.find(hashes)
        counts = np.bincount((found + 1) * is_known)[1:]
        rows = np.flatnonzero(counts > 0)
        kinds = (self.hashes.take(rows) & 3).astype(np.intp)
        values = 1 + np.log(counts.take(rows).astype(np.float32))
        lengths = np.bincount(kinds, values * values, len(_SHARES))
        return rows, values * np.sqrt(_SHARES / np.maximum(lengths, 1e-9)).astype(np.float32).take(kinds)


@dataclass(frozen=True, eq=False)
class Style:
    """A term's weights, one a period, are its row of `levels` times its `scale`.

    `noise` is how much a usual text's score for each period varies by the chance of its terms. It is small, and so is
    the score, for a period of which little was learned.
    """

    vocabulary: Vocabulary
    levels: NDArray[np.int8]
    scale: Floats
    bias: Floats
    noise: Floats

    @cached_property
    def _squared_lengths(self) -> Floats:
        return np.einsum("tp,tp->t", self.levels, self.levels, dtype=np.float32)

    def scores(self, hashes: Hashes) -> tuple[Floats, float]:
        """Also how telling the terms are, which is about 1 for a usual text."""
        rows, values = self.vocabulary.vector(hashes)
        values *= self.scale.take(rows)
        scores = values @ self.levels.take(rows, axis=0).astype(np.float32) + self.bias
        return scores, float(values * values @ self._squared_lengths.take(rows) / self.noise.sum())

    def leanings(self, hashes: Hashes, towards: Floats) -> Floats:
        """How far each term speaks for the periods that are positive in `towards`, and against the others."""
        rows, known = self.vocabulary.find(hashes)
        return (self.levels[rows] @ towards) * self.scale[rows] * known
