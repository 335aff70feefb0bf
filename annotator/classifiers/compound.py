"""From a task to a probability for each candidate: the classifiers in their order."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from annotator.classifiers import crf, edges, prior, ranker, vectors
from annotator.classifiers.boosting import boost
from annotator.classifiers.candidates import Candidates
from annotator.classifiers.task import Task
from annotator.features.arrays import Floats, Ints, logit, rank_in_group, scrambled, sigmoid, sums
from annotator.features.corpus import Spans

# Each classifier's say before boosting, for a label that the prior knows and for any other.
_SAY = {"prior": 1.0, "vectors": 0.1, "crf": 0.3}
_SAY_WITHOUT_HEAD = _SAY | {"crf": 1.0}
_SIMILAR_SAY, _POOLED_SAY = 2.5, 0.3
_EXAMPLES_A_SPELLING, _THINNING = 5, 3
_MOST_A_SPELLING = 3
_ONLY_DISPLACED = 0.2  # an accepted York says little against York Castle, and nothing against Great Britain
_IN_DATE = 0.1  # the August or the St Martin of a date is seldom meant as a person
_STUBBORNNESS = 1.5  # as how many answers the classifiers' view of a spelling counts
_ACCEPTED_ELSEWHERE = 0.75
_VOUCHES_FOR = 40  # other mentions of its spelling, for each accepted one


class Verdict(NamedTuple):
    candidates: Candidates
    probabilities: Floats
    opinions: dict[str, Floats]
    weights: dict[str, float]


def _candidates(task: Task, guesses: Spans, likely: Spans, chains: list[crf.Chain]) -> Candidates:
    repeats = task.corpus.repeats(Spans.union([task.accepted, task.rejected, likely]))
    spans = Spans.chain([guesses, repeats, *(chain.names(0.05) for chain in chains)])
    # Stop words and marks alone are never proposed: one "the", accepted by a slip, must not flood the book.
    possible = task.corpus.unbroken(spans) & (sums(task.corpus.content, *spans) > 0)
    return Candidates(task, Spans.union([spans.take(possible), task.accepted, task.rejected]))


def _examples(c: Candidates, guess: Floats) -> tuple[Ints, Floats]:
    """The decided candidates to learn from, and how much each counts. Forty mentions are not forty lessons."""
    decided = np.flatnonzero(c.decided)
    alike = c.group[decided] * 2 + c.accepted[decided]
    chance = scrambled(c.spans.take(decided).codes())
    kept = rank_in_group(alike, chance) < _EXAMPLES_A_SPELLING
    counts = np.maximum(1, np.bincount(alike)[alike] / _EXAMPLES_A_SPELLING) / np.sqrt(c.group_sum(c.decided)[decided])
    counts *= np.minimum(1, _MOST_A_SPELLING / np.sqrt(c.group_sum(c.decided)[decided]))
    counts = np.maximum(counts, c.two_senses[decided])
    counts *= np.where((c.displaced & ~c.rejected)[decided], _ONLY_DISPLACED, 1)
    # Most of the spans that are wrong without having been rejected are plainly so: a few stand for all.
    plain = (~c.accepted & (guess < -5) & (c.displaced | c.task.reviewed[c.first]))[decided]
    kept &= ~plain | (chance % np.uint64(_THINNING) == 0)
    return decided[kept], np.where(plain, _THINNING * counts, counts)[kept]


def _remembered(c: Candidates, logits: Floats) -> Floats:
    """The logits, moved by what was decided of the same spelling, under this label or another."""
    is_answer = c.accepted | c.rejected | c.among(c.task.others)
    accepted, answered = c.group_sum(c.accepted), c.group_sum(is_answer)
    expected = (c.group_sum(sigmoid(logits) * is_answer) + 1e-3) / (answered + 2e-3)
    logits = logits + logit((accepted + _STUBBORNNESS * expected) / (answered + _STUBBORNNESS)) - logit(expected)
    undisputed = (np.bincount(c.cased_group, c.accepted)[c.cased_group] > 0) & (accepted == answered)
    vouched = np.minimum(1, _VOUCHES_FOR * accepted / np.bincount(c.group)[c.group])
    floor = logit(_ACCEPTED_ELSEWHERE * vouched * (1 - c.inside_longer(sigmoid(logits))))
    return np.where(undisputed, np.maximum(logits, floor), logits)


def judge(task: Task, used: Collection[str], profiles: csr_array | None, delta: float | None, similar: bool) -> Verdict:
    """`used` names the classifiers. `similar` lets a decision count for similar spellings too."""
    guesses, chances = prior.first_guess(task)
    if "ranker" in used:
        guesses, chances = edges.moved(task, guesses, chances)
    likely = guesses.take(chances > 0.5)
    chains = crf.train(task, likely) if "crf" in used else []
    candidates = _candidates(task, guesses, likely, chains)
    if not candidates.size:
        return Verdict(candidates, np.zeros(0), {}, {})
    guess = logit(candidates.totals(guesses, chances).clip(max=1))
    heard = {
        "prior": guess if "prior" in used else None,
        "vectors": None if profiles is None else vectors.opinion(candidates, likely, profiles, delta),
        "crf": crf.opinion(candidates, chains),
    }
    opinions = {name: logits for name, logits in heard.items() if logits is not None} or {"prior": guess}
    examples, counts = _examples(candidates, guess)
    stacked = np.array(list(opinions.values()))
    say = np.array([(_SAY_WITHOUT_HEAD if task.head is None else _SAY)[name] for name in opinions])
    weights = boost(stacked[:, examples], say / say.sum(), candidates.accepted[examples], counts)
    logits = weights @ stacked
    if task.head is None:  # a dictionary's hit stays a proposal while the learners know little
        logits = np.where(guess > -2, np.maximum(logits, guess - 0.5), logits)
    if similar:
        logits += _SIMILAR_SAY * ranker.kinship(candidates, candidates.skeleton)
    if "ranker" in used and len(examples):
        logits += ranker.correction(candidates, logits, examples, counts)
    believed = sigmoid(logits)
    logits = np.where(candidates.two_senses, logits, candidates.pooled(believed, believed, _POOLED_SAY))
    probabilities = sigmoid(_remembered(candidates, logits))
    probabilities[task.in_date[candidates.first]] *= _IN_DATE
    # Rivals for one word share one probability between them.
    probabilities /= np.where(candidates.decided, 1, candidates.claims(probabilities * ~candidates.decided).clip(1))
    return Verdict(candidates, probabilities, opinions, dict(zip(opinions, weights.tolist(), strict=True)))
