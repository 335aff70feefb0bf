"""Where this edition lets a name begin and end: with its title or without, with its "of Ely" or without.

That a name stands somewhere and where its edges lie are two questions. The first guess answers the first; the
accepted names show how far its edges have to move.
"""

import numpy as np
from scipy.special import log_softmax, softmax

from annotator.classifiers.fitting import fit, narrowed
from annotator.classifiers.task import Task
from annotator.features.arrays import Floats, Ints, ranges, rank_in_group, scrambled
from annotator.features.corpus import Spans

_MOVES = np.arange(-3, 7)  # tokens that an edge moves outward
_MOVED = _MOVES != 0
_BEFORE_LEARNING = -3.5 * _MOVED - 0.7 * np.abs(_MOVES)
# Moves × places: 1 for each token that a move takes in, and -1 for each that it lets go.
_PASSED = (_MOVES[:, None] >= _MOVES).astype(np.float32) - (_MOVES <= 0)
_SCALE = 0.8
_MOVABLE, _LEAST = 0.1, 0.01
_EXAMPLES_A_SPELLING = 3


def _chances(task: Task, guesses: Spans, outward: int, examples: Ints, made: Ints, counts: Floats) -> Floats:
    """Guesses × moves of one edge. A move is seen through the tokens at the edge, beyond it, and passed on the way."""
    corpus, word = task.corpus, task.features.word
    edge = guesses.first if outward < 0 else guesses.stop - 1
    tokens = (edge[:, None] + outward * _MOVES).clip(0, corpus.size - 1)
    possible = (corpus.paragraph[tokens] == corpus.paragraph[edge, None]) & (
        (guesses.stop - guesses.first)[:, None] > -_MOVES
    )
    tokens = tokens.clip(1, corpus.size - 2)
    truth = (made.clip(_MOVES[0], _MOVES[-1])[:, None] == _MOVES) & possible[examples]
    counts = counts * truth.any(axis=1)
    seen = tokens[examples].ravel()
    rows, columns = narrowed(word[np.r_[seen, seen + outward]] * _SCALE)
    at, beyond = rows[: len(seen)], rows[len(seen) :]

    def logits(which: Ints | slice, moving: float, at_edge: Floats, beyond_edge: Floats, passed: Floats) -> Floats:
        learned = moving * _MOVED + at_edge + beyond_edge + passed @ _PASSED.T
        return np.where(possible[which], _BEFORE_LEARNING + learned, -1e4)

    def loss(weights: Floats) -> tuple[float, Floats]:
        parts = zip((at, beyond, at), weights[1:].reshape(3, -1), strict=True)
        logs = log_softmax(logits(examples, weights[0], *((m @ w).reshape(truth.shape) for m, w in parts)), axis=1)
        errors = (counts[:, None] * (np.exp(logs) - truth)).astype(np.float32)
        gradient = (
            errors[:, _MOVED].sum(),
            errors.ravel() @ at,
            errors.ravel() @ beyond,
            (errors @ _PASSED).ravel() @ at,
        )
        return -counts @ (logs * truth).sum(axis=1), np.hstack(gradient)

    fitted = fit(loss, 1 + 3 * len(columns), steps=20)
    weights = np.zeros((task.features.width, 3), np.float32)
    weights[columns] = fitted[1:].reshape(3, -1).T * _SCALE
    at_edge, beyond_edge, passed = (word @ weights).T
    return softmax(
        logits(slice(None), fitted[0], at_edge[tokens], beyond_edge[tokens + outward], passed[tokens]), axis=1
    )


def moved(task: Task, spans: Spans, probabilities: Floats) -> tuple[Spans, Floats]:
    """The guesses with each one's probability spread over the edges that it may have. A span may come up twice."""
    movable = probabilities > _MOVABLE
    guesses, weights = spans.take(movable), probabilities[movable]
    name_at = np.full(task.corpus.size, -1)
    owners, tokens = ranges(*task.accepted)
    name_at[tokens] = owners
    name = np.maximum(name_at[guesses.first], name_at[guesses.stop - 1])
    met = np.flatnonzero(name >= 0)
    if not len(met):
        return spans, probabilities
    ranks = rank_in_group(task.corpus.spelling_keys(guesses.take(met)), scrambled(guesses.take(met).codes()))
    met = met[ranks < _EXAMPLES_A_SPELLING]
    true = task.accepted.take(name[met])
    counts = weights[met] ** 2  # that an unlikely guess had wrong edges teaches little
    begins = _chances(task, guesses, -1, met, guesses.first[met] - true.first, counts)
    ends = _chances(task, guesses, 1, met, true.stop - guesses.stop[met], counts)
    joint = begins[:, :, None] * ends[:, None, :]
    # The guess has doubted its own edges once already, so the likeliest keep most of its probability.
    joint *= (weights / joint.max(axis=(1, 2)) ** 0.6)[:, None, None]
    guess, earlier, later = np.nonzero(joint > _LEAST)
    new = Spans(guesses.first[guess] - _MOVES[earlier], guesses.stop[guess] + _MOVES[later])
    whole = new.first < new.stop
    chances = np.r_[probabilities[~movable], joint[guess, earlier, later][whole]]
    return Spans.chain([spans.take(~movable), new.take(whole)]), chances
