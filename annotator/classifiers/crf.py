"""The conditional random field: trained by CRFsuite on short passages, and applied to whole books with NumPy."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from sklearn_crfsuite import CRF

from annotator.classifiers.candidates import Candidates
from annotator.classifiers.task import Task
from annotator.features.arrays import Floats, Ints, logit, ranges, rank_in_group, scrambled, sums
from annotator.features.corpus import Spans
from annotator.features.matrix import Features

TAGS = ("outside", "begin", "inside")
OUTSIDE, BEGIN, INSIDE = range(3)
LONGEST_NAME = 12
_MARGIN = 2  # tokens of a passage on either side of its name
_STRETCH, _OVERLAP = 48, 6


class Chain(NamedTuple):
    """For each token the log probability that a name begins there, and that it goes on after a begin or an inside."""

    begins: Floats
    on_from_begin: Floats
    on_from_inside: Floats

    def probabilities(self, spans: Spans) -> Floats:
        first, last = spans.first, spans.stop - 1
        longer = last > first
        through = self.on_from_begin[first] + sums(self.on_from_inside, first + longer, last)
        goes_on = np.where(longer, self.on_from_inside[last], self.on_from_begin[last])
        return np.exp(self.begins[first] + longer * through) * -np.expm1(goes_on)

    def names(self, least: float) -> Spans:
        first = np.flatnonzero(self.begins > np.log(least))
        owners, stop = ranges(first + 1, np.minimum(first + 1 + LONGEST_NAME, len(self.begins)))
        spans = Spans(first[owners], stop)
        return spans.take(self.probabilities(spans) > least)


def chain_of(scores: Floats, transitions: Floats) -> Chain:
    """Forward and backward over all stretches of the text at once. They overlap, so that no seam shows."""
    size = len(scores)
    places = (np.arange(-_OVERLAP, _STRETCH + _OVERLAP)[:, None] + np.arange(0, size, _STRETCH)).clip(0, size - 1)
    emitted = np.ascontiguousarray(np.exp(scores.T.clip(-20, 20))[:, places].transpose(1, 0, 2))
    moves = np.exp(transitions)
    forward, backward = emitted.copy(), np.ones_like(emitted)
    for step in range(1, len(places)):
        forward[step] *= moves.T @ (forward[step - 1] / forward[step - 1].sum(axis=0))
        ahead = emitted[-step] * backward[-step]
        backward[-step - 1] = moves @ (ahead / ahead.sum(axis=0))
    joint, ahead = forward * backward, np.roll(emitted * backward, -1, axis=0)
    goes_on = moves[:, INSIDE, None] * ahead[:, INSIDE, None] / (moves @ ahead)
    parts = joint[:, BEGIN] / joint.sum(axis=1), goes_on[:, BEGIN], goes_on[:, INSIDE]
    return Chain(*(np.log(part[_OVERLAP:-_OVERLAP].T.ravel()[:size].clip(1e-9, 1)) for part in parts))


def _fit(features: Features, tokens: Ints, tags: Ints, caution: float) -> tuple[Floats, Floats]:
    """Weights of features and of transitions. Each unbroken run of `tokens` is a passage."""
    rows = features.left[tokens] + features.word[tokens] + features.right[tokens]
    rows.data *= np.bincount(rows.indices)[rows.indices] > 1
    rows.eliminate_zeros()
    columns, numbers = np.unique(rows.indices, return_inverse=True)
    names = np.array([b"%d" % column for column in columns.tolist()], object)[numbers].tolist()
    items = [[b"-1", *names[start:end]] for start, end in pairwise(rows.indptr.tolist())]
    labels = [TAGS[tag] for tag in tags]
    passages = list(pairwise([0, *(np.flatnonzero(np.diff(tokens) > 1) + 1).tolist(), len(tokens)]))
    model = CRF(c1=0.3, c2=caution, max_iterations=20, all_possible_transitions=True)
    model.fit([items[start:end] for start, end in passages], [labels[start:end] for start, end in passages])
    weights = np.zeros((features.width, len(TAGS)), np.float32)  # the last column is no trait's: it holds the bias
    for (name, tag), weight in model.state_features_.items():
        weights[int(name), TAGS.index(tag)] = weight
    weights[-1, [tag not in model.classes_ for tag in TAGS]] = -20
    transitions = np.array([[model.transition_features_.get((a, b), 0) for b in TAGS] for a in TAGS], np.float32)
    transitions[OUTSIDE, INSIDE] = -20
    return weights, transitions


def _sample(task: Task, spans: Spans, each: int, most: int) -> Spans:
    """At most `each` mentions of a spelling and `most` in all, so that a cycle stays short."""
    chance = scrambled(spans.codes())
    ranks = rank_in_group(task.corpus.spelling_keys(spans), chance)
    order = np.lexsort((chance, ranks))
    return spans.take(order[ranks[order] < each][:most])


def train(task: Task, likely: Spans) -> list[Chain]:
    """One field for each half of the names. Undecided words in the passages are tagged as `likely` has them."""
    corpus = task.corpus
    doubted = task.taken | task.reviewed | task.rejected.cover(corpus.size) | task.others.cover(corpus.size)
    likely = likely.take(sums(doubted, *likely) == 0)
    tags = np.zeros(corpus.size, np.int8)
    for names in (likely, task.accepted):
        tags[names.first] = BEGIN
        tags[Spans(names.first + 1, names.stop).cover(corpus.size)] = INSIDE
    known = np.flatnonzero(task.reviewed & corpus.capital & ~task.taken)
    unknown = np.flatnonzero(corpus.capital & (tags == OUTSIDE))
    common = np.flatnonzero(corpus.content & ~corpus.capital & (tags == OUTSIDE))
    centres = Spans.union(
        [
            _sample(task, task.accepted, 4, 300 + task.reviewed.sum() // 50),
            _sample(task, task.rejected, 4, 150),
            _sample(task, likely, 1, 100),
            _sample(task, Spans(known, known + 1), 1, 2000),
            _sample(task, Spans(unknown, unknown + 1), 1, 100),
            _sample(task, Spans(common, common + 1), 1, min(150, len(task.accepted.first) // 4)),
        ]
    )
    caution = 0.3 if task.head is None else 2.0  # where the prior knows the label, there is less to learn
    chains = []
    for half in (0, 1):
        these = centres.take(task.half(centres) != half)
        around = Spans((these.first - _MARGIN).clip(0), (these.stop + _MARGIN).clip(max=corpus.size))
        name = (tags != INSIDE).cumsum()  # a passage takes in the whole of a name that it touches
        tokens = np.flatnonzero(np.isin(name, name[around.cover(corpus.size)], kind="table"))
        if BEGIN in tags[tokens]:
            weights, transitions = _fit(task.features, tokens, tags[tokens], caution)
            chains.append(chain_of(sum(side @ weights for side in task.features) + weights[-1], transitions))
    return chains


def opinion(candidates: Candidates, chains: list[Chain]) -> Floats | None:
    """A logit for each candidate. A decided one is judged by the field that did not learn from it."""
    if not chains:
        return None
    logits = np.array([logit(chain.probabilities(candidates.spans).clip(0, 1)) for chain in chains])
    unseen = logits[candidates.task.half(candidates.spans) % len(chains), np.arange(candidates.size)]
    return np.where(candidates.decided, unseen, logits.mean(axis=0))
