"""From a task to a probability for each candidate: the scorers, their weighted mean, and its corrections."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from annotator.classifiers import edges, prior, ranker, spellings
from annotator.classifiers.boosting import boost
from annotator.classifiers.candidates import Candidates
from annotator.classifiers.examples import Examples, sample_examples
from annotator.classifiers.registry import PRIOR, scorers
from annotator.classifiers.scorer import FirstGuess, Model, Scorer
from annotator.classifiers.task import LearningTask
from annotator.errors import AnnotatorError
from annotator.features.arrays import Flags, Floats, sigmoid, sums
from annotator.features.corpus import Spans

_SIMILAR_WEIGHT = 2.5  # logits, if all similar spellings were decided alike
_POOLED_WEIGHT = 0.3  # the share of a spelling's other mentions in a candidate's logit
_IN_DATE_FACTOR = 0.1  # the August or the St Martin of a date is seldom meant as a person
_SEED_LOGIT, _SEED_SLACK = -2, 0.5  # a first guess above the one falls by the other at most
_FAVOURED_LOGIT = -0.5  # above it, a card names the scorer's reason


class Prediction(NamedTuple):
    """`weights` are the scorers' after boosting. `favoured` flags the candidates that each scorer's reason fits."""

    candidates: Candidates
    probabilities: Floats
    weights: dict[str, float]
    favoured: dict[str, Flags]


def predict(task: LearningTask, chosen: Mapping[str, Scorer], with_ranker: bool, with_similar: bool) -> Prediction:
    """Fit the chosen scorers, and return the compound's probability for each candidate.

    `with_similar` lets a decision count for similar spellings too. Raises `AnnotatorError` for a faulty scorer.
    """
    guess = prior.first_guess(task)
    if with_ranker:
        guess = edges.move_edges(task, guess)
    models = {name: model for name, scorer in chosen.items() if (model := scorer.fit(task, guess))}
    if not models:
        chosen, models = scorers(), {PRIOR: prior.fit(task, guess)}
    candidates = _gather_candidates(task, guess, models.values())
    if not candidates.size:
        return Prediction(candidates, np.zeros(0), {}, {})

    guess_logits = guess.logits(candidates)
    examples = sample_examples(candidates, guess_logits)
    scored = {name: _logits_of(name, model, candidates) for name, model in models.items()}
    stacked = np.array(list(scored.values()))
    start = {name: chosen[name].weight_without_prior if task.head is None else chosen[name].weight for name in models}
    shares = np.array(list(start.values())) / np.sum(list(start.values()))
    weights = boost(stacked[:, examples.rows], shares, candidates.accepted[examples.rows], examples.weights)

    logits = _corrected(candidates, weights @ stacked, guess_logits, examples, with_ranker, with_similar)
    favoured = {models[name].reason: scored[name] > _FAVOURED_LOGIT for name in _by_weight(models, chosen)}
    favoured.pop("", None)
    return Prediction(
        candidates, _probabilities(candidates, logits), dict(zip(models, weights.tolist(), strict=True)), favoured
    )


def _by_weight(names: Iterable[str], chosen: Mapping[str, Scorer]) -> list[str]:
    return sorted(names, key=lambda name: -chosen[name].weight)


def _gather_candidates(task: LearningTask, guess: FirstGuess, models: Iterable[Model]) -> Candidates:
    """Return the guessed spans, the models' own, the decided ones, and all spelt like a decided or a likely one."""
    repeats = task.corpus.repeats(Spans.union([task.accepted, task.rejected, guess.likely]))
    spans = Spans.chain([guess.spans, repeats, *(model.spans for model in models if model.spans is not None)])
    # Stop words and marks alone are never proposed: one "the", accepted by a slip, must not flood the book.
    possible = task.corpus.unbroken(spans) & (sums(task.corpus.content, *spans) > 0)
    return Candidates(task, Spans.union([spans.take(possible), task.accepted, task.rejected]))


def _logits_of(name: str, model: Model, candidates: Candidates) -> Floats:
    logits = np.asarray(model.predict(candidates))
    if logits.shape != (candidates.size,) or not np.isfinite(logits).all():
        raise AnnotatorError(f"The scorer {name!r} did not give one finite number for each candidate; switch it off.")
    return logits


def _corrected(
    candidates: Candidates, logits: Floats, guess: Floats, examples: Examples, with_ranker: bool, with_similar: bool
) -> Floats:
    """Return the scorers' mean logits, corrected by the ranker and by what is known of each spelling."""
    if candidates.task.head is None:  # a dictionary's hit stays a proposal while the learners know little
        logits = np.where(guess > _SEED_LOGIT, np.maximum(logits, guess - _SEED_SLACK), logits)
    if with_similar:
        logits += _SIMILAR_WEIGHT * spellings.votes_of_others(candidates, candidates.skeleton)
    if with_ranker and len(examples.rows):
        logits += ranker.correction(candidates, logits, examples)
    probabilities = sigmoid(logits)
    pooled = candidates.pooled(probabilities, probabilities, _POOLED_WEIGHT)
    return spellings.moved_by_answers(candidates, np.where(candidates.two_senses, logits, pooled))


def _probabilities(candidates: Candidates, logits: Floats) -> Floats:
    probabilities = sigmoid(logits)
    probabilities[candidates.task.in_date[candidates.first]] *= _IN_DATE_FACTOR
    # Rivals for one word share one probability between them.
    rivals = candidates.overlap_total(probabilities * ~candidates.decided).clip(1)
    probabilities /= np.where(candidates.decided, 1, rivals)
    return probabilities
