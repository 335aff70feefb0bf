"""The first guess, before any decision: the shipped network's where it knows the label, and the dictionaries'."""

from collections.abc import Iterator

import numpy as np

from annotator.classifiers.candidates import Candidates
from annotator.classifiers.network import HEADS, read
from annotator.classifiers.task import Task
from annotator.features import Corpus, Trait
from annotator.features.arrays import Flags, Floats, sigmoid
from annotator.features.corpus import Spans
from annotator.features.dictionaries import hyphens, particles

_LEAST_LOGIT = -5.0
_POOLED_SAY = 0.6


def traits(corpus: Corpus) -> Iterator[Trait]:
    """The network's opinions as features, so that the other classifiers can build on them."""
    reading = corpus.derived(read)
    for head, label in enumerate(HEADS):
        begins, goes_on = np.zeros((2, corpus.size), np.int8)
        for least in (-2, 0, 2):
            names = reading.names(head, least)
            begins[names.first] += 1
            goes_on += Spans(names.first + 1, names.stop).cover(corpus.size)
        yield Trait(f"prior {label}", np.where(begins >= goes_on, begins - 1, goes_on + 2))


def _network_names(corpus: Corpus) -> Spans:
    names = Spans.union(corpus.derived(read).names(head, _LEAST_LOGIT) for head in range(len(HEADS)))
    return names.take(corpus.unbroken(names))


def _possible_names(task: Task) -> Spans:
    corpus = task.corpus
    words = np.flatnonzero(corpus.content if task.head is None else corpus.content & corpus.capital)
    return Spans.union(
        [Spans(words, words + 1), task.seeds, *([corpus.derived(_network_names)] if task.reading else [])]
    )


def _seats(c: Candidates) -> Flags:
    """The Wertheim of an accepted "Graf Georg von Wertheim"."""
    corpus, others = c.task.corpus, c.task.others
    ends_other = np.isin(c.stop, others.stop[others.stop - others.first > 1]) & ~c.task.reviewed[c.first]
    return ends_other & (c.length == 1) & corpus.capital[c.first] & corpus.derived(particles)[c.first - 1]


def first_guess(task: Task) -> tuple[Spans, Floats]:
    """Spans with their probabilities. For a label that the network does not know, any word has a slight one."""
    corpus, c = task.corpus, Candidates(task, _possible_names(task))
    if task.head is None:
        guess = 0.02 * c.any_name + (c.length == 1) * np.where(corpus.capital[c.first], 0.005, 0.002)
    else:
        guess = sigmoid(c.pooled(c.heads[task.head], c.any_name, _POOLED_SAY))
        # Editions differ on whether a name counts that is part of a longer one.
        guess *= 1 - 0.4 * np.maximum(c.inside_longer(c.any_name), c.beside(corpus.derived(hyphens)))
    if task.label == "place":
        guess = np.maximum(guess, 0.8 * _seats(c))
    return c.spans, np.maximum(guess, sigmoid(c.greatest(task.seeds, task.seed_logits)))
