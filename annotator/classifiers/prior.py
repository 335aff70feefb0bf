"""The first guess, before any decision: the shipped network's where it knows the label, and the dictionaries'."""

from collections.abc import Iterator

import numpy as np

from annotator.classifiers.candidates import Candidates
from annotator.classifiers.network import HEADS, read
from annotator.classifiers.task import Task
from annotator.classifiers.tune import T
from annotator.features import Corpus, Trait
from annotator.features.arrays import Floats, sigmoid
from annotator.features.corpus import LOWER, MARK, Spans

UNLIKELY = -7.0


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


def _network_names(corpus: Corpus, least: float) -> Spans:
    names = Spans.union(corpus.derived(read).names(head, least) for head in range(len(HEADS)))
    return names.take(corpus.unbroken(names))


def likely_names(task: Task) -> Spans:
    """What is more likely than not a name of this label, before any decision."""
    seeds = task.seeds.take(task.seed_logits > 0)
    if task.reading is None or task.head is None:
        return seeds
    return Spans.union([seeds, task.reading.names(task.head, 0)])


def possible_names(task: Task) -> list[Spans]:
    corpus = task.corpus
    single = corpus.capital if task.head is not None else (corpus.shape != MARK)
    words = np.flatnonzero(single & (~corpus.stop_word | (corpus.shape != LOWER) & ~corpus.new_sentence))
    found = [Spans(words, words + 1), task.seeds]
    if task.reading:
        found.append(corpus.derived(_network_names, T("least", -5.0)))
    return found


def head_probabilities(task: Task, candidates: Candidates) -> Floats:
    """Heads × candidates; zeros without the network."""
    if task.reading is None:
        return np.zeros((len(HEADS), candidates.size))
    return np.array([sigmoid(task.reading.logits(head, candidates.spans)) for head in range(len(HEADS))])


def logit(probabilities: Floats) -> Floats:
    return np.log(probabilities + np.exp(UNLIKELY)) - np.log(1 - probabilities + np.exp(UNLIKELY))


def opinion(task: Task, candidates: Candidates, heads: Floats) -> Floats:
    """A logit for each candidate. All mentions of a spelling have a say in what each of them is."""
    any_name = heads.sum(axis=0).clip(max=1)
    if task.head is None:
        guess = np.maximum(
            logit(0.02 * any_name), -6 + task.corpus.capital[candidates.first] - candidates.length.clip(max=2) + 1
        )
    else:
        own = heads[task.head]
        free = 1.01 - candidates.inside_longer(any_name)
        pooled = (candidates.group_sum(own) / candidates.group_sum(free) * free).clip(max=1)
        guess = (1 - T("pool", 0.6)) * logit(own) + T("pool", 0.6) * logit(pooled)
    return np.maximum(guess, candidates.values(task.seeds, task.seed_logits, UNLIKELY))
