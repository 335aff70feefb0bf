"""What the classifiers are given, in tokens."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotator.classifiers.network import HEADS, Reading
from annotator.features.arrays import Flags, Floats, Ints, scrambled
from annotator.features.corpus import Corpus, Spans
from annotator.features.matrix import Features


@dataclass(frozen=True)
class Task:
    """`others` were accepted under other labels; `in_date` flags the tokens of those that are dates.

    `reviewed` flags the tokens where all that is unmarked is no name.

    `seeds` come from dictionaries, each with a logit. `added` and `removed` are the mentions of the words
    that the user put among the reference terms, or took out.
    """

    corpus: Corpus
    label: str
    features: Features
    reading: Reading | None
    accepted: Spans
    rejected: Spans
    others: Spans
    in_date: Flags
    reviewed: Flags
    seeds: Spans
    seed_logits: Floats
    added: Spans
    removed: Spans

    @property
    def head(self) -> int | None:
        """Which of the prior's outputs knows this label."""
        return HEADS.index(self.label) if self.reading and self.label in HEADS else None

    @cached_property
    def taken(self) -> Flags:
        return self.accepted.cover(self.corpus.size)

    def half(self, spans: Spans) -> Ints:
        """Splits the names in two, so that a classifier can be judged on names that it did not learn."""
        return (scrambled(self.corpus.word[spans.stop - 1]) & np.uint64(1)).astype(np.int8)
