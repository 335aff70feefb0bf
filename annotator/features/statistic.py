"""The modules that need to know nothing of a language."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from annotator.features.contexters import Neighbour
from annotator.features.corpus import Corpus
from annotator.features.module import Module, Trait

_WORD_WEIGHT, _PAIR_WEIGHT = 0.5, 0.7  # set by hand


def composition(corpus: Corpus, window: list[Neighbour]) -> Iterator[Trait]:
    for neighbour in window:
        yield Trait("near", neighbour.of(corpus.word), neighbour.side, _WORD_WEIGHT)


def cooccurrence(corpus: Corpus, window: list[Neighbour]) -> Iterator[Trait]:
    for near, far in pairwise(window):
        if near.side == far.side:
            pairs = near.of(corpus.word).astype(np.int64) * len(corpus.words) + far.of(corpus.word)
            yield Trait(f"pair{near.step}", np.where(far.present, pairs, -1), near.side, _PAIR_WEIGHT)


def distance(corpus: Corpus, window: list[Neighbour]) -> Iterator[Trait]:
    for neighbour in window:
        yield Trait(f"word{neighbour.step}", neighbour.of(corpus.word), neighbour.side, 1 / abs(neighbour.step))


MODULES = {
    "composition": Module("Context composition: which words stand nearby", composition),
    "cooccurrence": Module("Co-occurrence: which words stand together nearby", cooccurrence),
    "distance": Module("Distance: how far off each nearby word stands", distance),
}
