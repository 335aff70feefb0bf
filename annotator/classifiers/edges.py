"""Where this edition lets a name begin and end: with its title or without, with its "of Ely" or without.

That a name stands somewhere and where its edges lie are two questions. The first guess answers the first; the
accepted names show how far its edges have to move.
"""

import numpy as np
from scipy.special import log_softmax, softmax

from annotator.classifiers.fitting import minimize_with_l2, without_empty_columns
from annotator.classifiers.scorer import FirstGuess
from annotator.classifiers.task import LearningTask
from annotator.features.arrays import Floats, Ints, hashed, ranges, rank_in_group
from annotator.features.corpus import Spans

_MOVES = np.arange(-3, 7)  # tokens that an edge moves outward
_MOVED = _MOVES != 0
_COST_OF_MOVING, _COST_A_TOKEN = 3.5, 0.7  # logits, before anything is learned
_BEFORE_LEARNING = -_COST_OF_MOVING * _MOVED - _COST_A_TOKEN * np.abs(_MOVES)
# Moves × places: 1 for each token that a move takes in, and -1 for each that it lets go.
_PASSED = (_MOVES[:, None] >= _MOVES).astype(np.float32) - (_MOVES <= 0)
_IMPOSSIBLE = -1e4
_SCALE = 0.8  # of the features; the larger, the weaker their L2 penalty
_STEPS = 20
_MOVABLE = 0.1  # the least probability of a guess whose edges are moved
_LEAST = 0.01  # the least probability of a moved span that is kept
_KEPT_BY_LIKELIEST = 0.6  # the guess has doubted its own edges already, so the likeliest keep most of its probability
_EXAMPLES_A_SPELLING = 3


def _move_probabilities(
    task: LearningTask, guesses: Spans, outward: int, examples: Ints, made: Ints, sample_weight: Floats
) -> Floats:
    """Return guesses × moves of probabilities for one edge, by a softmax regression on the moves `made` in `examples`.

    `outward` is -1 for the start and 1 for the end. A move's features are those of the tokens at the new edge, beyond
    it, and passed on the way.
    """
    corpus, word = task.corpus, task.features.word
    edge = guesses.first if outward < 0 else guesses.stop - 1
    tokens = (edge[:, None] + outward * _MOVES).clip(0, corpus.size - 1)
    in_paragraph = corpus.paragraph[tokens] == corpus.paragraph[edge, None]
    leaves_a_token = (guesses.stop - guesses.first)[:, None] > -_MOVES
    possible = in_paragraph & leaves_a_token
    tokens = tokens.clip(1, corpus.size - 2)
    truth = (made.clip(_MOVES[0], _MOVES[-1])[:, None] == _MOVES) & possible[examples]
    sample_weight = sample_weight * truth.any(axis=1)
    seen = tokens[examples].ravel()
    rows, columns = without_empty_columns(word[np.r_[seen, seen + outward]] * _SCALE)
    at, beyond = rows[: len(seen)], rows[len(seen) :]

    def logits(which: Ints | slice, moving: float, at_edge: Floats, beyond_edge: Floats, passed: Floats) -> Floats:
        learned = moving * _MOVED + at_edge + beyond_edge + passed @ _PASSED.T
        return np.where(possible[which], _BEFORE_LEARNING + learned, _IMPOSSIBLE)

    def loss(weights: Floats) -> tuple[float, Floats]:
        parts = zip((at, beyond, at), weights[1:].reshape(3, -1), strict=True)
        logs = log_softmax(logits(examples, weights[0], *((m @ w).reshape(truth.shape) for m, w in parts)), axis=1)
        errors = (sample_weight[:, None] * (np.exp(logs) - truth)).astype(np.float32)
        gradient = (
            errors[:, _MOVED].sum(),
            errors.ravel() @ at,
            errors.ravel() @ beyond,
            (errors @ _PASSED).ravel() @ at,
        )
        return -sample_weight @ (logs * truth).sum(axis=1), np.hstack(gradient)

    fitted = minimize_with_l2(loss, 1 + 3 * len(columns), _STEPS)
    weights = np.zeros((task.features.width, 3), np.float32)
    weights[columns] = fitted[1:].reshape(3, -1).T * _SCALE
    at_edge, beyond_edge, passed = (word @ weights).T
    return softmax(
        logits(slice(None), fitted[0], at_edge[tokens], beyond_edge[tokens + outward], passed[tokens]), axis=1
    )


def _accepted_name_of(task: LearningTask, guesses: Spans) -> Ints:
    """Return for each guess the index of the accepted name at one of its edges, or -1."""
    name_at = np.full(task.corpus.size, -1)
    owners, tokens = ranges(*task.accepted)
    name_at[tokens] = owners
    return np.maximum(name_at[guesses.first], name_at[guesses.stop - 1])


def move_edges(task: LearningTask, guess: FirstGuess) -> FirstGuess:
    """Return the first guess with each span's probability spread over the edges that it may have."""
    spans, probabilities = guess
    movable = probabilities > _MOVABLE
    guesses, before = spans.take(movable), probabilities[movable]

    name = _accepted_name_of(task, guesses)
    examples = np.flatnonzero(name >= 0)
    if not len(examples):
        return guess
    met = guesses.take(examples)
    examples = examples[rank_in_group(task.corpus.spelling_keys(met), hashed(met.codes())) < _EXAMPLES_A_SPELLING]
    guessed, true = guesses.take(examples), task.accepted.take(name[examples])
    sample_weight = before[examples] ** 2  # that an unlikely guess had wrong edges teaches little

    begins = _move_probabilities(task, guesses, -1, examples, guessed.first - true.first, sample_weight)
    ends = _move_probabilities(task, guesses, 1, examples, true.stop - guessed.stop, sample_weight)
    joint = begins[:, :, None] * ends[:, None, :]  # guesses × moves of the start × moves of the end
    joint *= (before / joint.max(axis=(1, 2)) ** _KEPT_BY_LIKELIEST)[:, None, None]

    row, earlier, later = np.nonzero(joint > _LEAST)
    moved = Spans(guesses.first[row] - _MOVES[earlier], guesses.stop[row] + _MOVES[later])
    not_empty = moved.first < moved.stop
    return FirstGuess(
        Spans.chain([spans.take(~movable), moved.take(not_empty)]),
        np.r_[probabilities[~movable], joint[row, earlier, later][not_empty]],
    )
