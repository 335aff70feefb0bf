"""The first guess, before any decision: the shipped network's where it knows the label, and the dictionaries'."""

from collections.abc import Iterator

import numpy as np

from annotator.classifiers.candidates import Candidates
from annotator.classifiers.network import HEADS, predict
from annotator.classifiers.scorer import FirstGuess, Model
from annotator.classifiers.task import LearningTask
from annotator.features import Corpus, Trait
from annotator.features.arrays import Flags, sigmoid
from annotator.features.corpus import Spans
from annotator.features.dictionaries import hyphens, particles

_LEAST_LOGIT = -5.0  # of a span that becomes a candidate
_TRAIT_LOGITS = (-2, 0, 2)  # the steps in which the other classifiers see the network's confidence
_POOLED_WEIGHT = 0.6  # the share of a spelling's other mentions in its logit
_NESTED_DOUBT = 0.4  # editions differ on whether a name counts that is part of a longer one
_SEAT_PROBABILITY = 0.8
# The first guess for a label that the network does not know.
_ANY_NAME, _CAPITALISED_WORD, _OTHER_WORD = 0.02, 0.005, 0.002


def traits(corpus: Corpus) -> Iterator[Trait]:
    """The network's predictions as features, so that the other classifiers can build on them."""
    output = corpus.derived(predict)
    for head, label in enumerate(HEADS):
        begins, goes_on = np.zeros((2, corpus.size), np.int8)
        for least in _TRAIT_LOGITS:
            names = output.names(head, least)
            begins[names.first] += 1
            goes_on += Spans(names.first + 1, names.stop).cover(corpus.size)
        yield Trait(f"prior {label}", np.where(begins >= goes_on, begins - 1, goes_on + 2))


def _network_names(corpus: Corpus) -> Spans:
    names = Spans.union(corpus.derived(predict).names(head, _LEAST_LOGIT) for head in range(len(HEADS)))
    return names.take(corpus.unbroken(names))


def _possible_names(task: LearningTask) -> Spans:
    corpus = task.corpus
    words = np.flatnonzero(corpus.content if task.head is None else corpus.content & corpus.capital)
    return Spans.union(
        [Spans(words, words + 1), task.seeds, *([corpus.derived(_network_names)] if task.network else [])]
    )


def _seats(c: Candidates) -> Flags:
    """Which candidates end a name of another label after a particle: the Wertheim of "Graf Georg von Wertheim"."""
    corpus, others = c.task.corpus, c.task.others
    ends_other = np.isin(c.stop, others.stop[others.stop - others.first > 1]) & ~c.task.reviewed[c.first]
    return ends_other & (c.length == 1) & corpus.capital[c.first] & corpus.derived(particles)[c.first - 1]


def first_guess(task: LearningTask) -> FirstGuess:
    """Return spans with their probabilities. For a label that the network does not know, any word has a slight one."""
    corpus, c = task.corpus, Candidates(task, _possible_names(task))
    if task.head is None:
        guess = _ANY_NAME * c.any_name + (c.length == 1) * np.where(
            corpus.capital[c.first], _CAPITALISED_WORD, _OTHER_WORD
        )
    else:
        guess = sigmoid(c.pooled(c.heads[task.head], c.any_name, _POOLED_WEIGHT))
        guess *= 1 - _NESTED_DOUBT * np.maximum(c.inside_longer(c.any_name), c.beside(corpus.derived(hyphens)))
    if task.label == "place":
        guess = np.maximum(guess, _SEAT_PROBABILITY * _seats(c))
    return FirstGuess(c.spans, np.maximum(guess, sigmoid(c.greatest(task.seeds, task.seed_logits))))


def fit(task: LearningTask, guess: FirstGuess) -> Model:
    """Return the first guess as a scorer's model."""
    return Model(guess.logits, "" if task.head is None else "looks like such names in other books")
