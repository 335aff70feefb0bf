"""From a task to a probability for each candidate: the classifiers in their order."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from annotator.classifiers import crf, prior, ranker, vectors
from annotator.classifiers.boosting import boost
from annotator.classifiers.candidates import Candidates
from annotator.classifiers.task import Task
from annotator.classifiers.tune import T
from annotator.features.arrays import Floats, Ints, ranges, rank_in_group, scrambled, sigmoid
from annotator.features.corpus import Spans


class Verdict(NamedTuple):
    candidates: Candidates
    probabilities: Floats
    opinions: dict[str, Floats]
    weights: dict[str, float]


def _other_edges(task: Task, names: Spans) -> Spans:
    """The names with up to three more tokens at one end, or fewer: an edition may count titles as part of a name."""
    corpus = task.corpus
    edge = corpus.capital & ~corpus.stop_word
    begins = edge | np.isin(corpus.word, corpus.word[task.accepted.first], kind="table")
    ends = edge | np.isin(corpus.word, corpus.word[task.accepted.stop - 1], kind="table")
    owners, first = ranges((names.first - 3).clip(0), names.stop)
    earlier = Spans(first, names.stop[owners]).take(begins[first])
    owners, last = ranges(names.first, (names.stop + 2).clip(max=corpus.size))
    return Spans.union([earlier, Spans(names.first[owners], last + 1).take(ends[last])])


def _candidates(task: Task, likely: Spans, chains: list[crf.Chain]) -> Candidates:
    found = [chain.names(0.05) for chain in chains]
    known = Spans.union([task.accepted, task.rejected, likely])
    edges = _other_edges(task, Spans.union([task.accepted, likely, *(chain.names(0.4) for chain in chains)]))
    spans = Spans.union([*prior.possible_names(task), *found, edges, task.corpus.repeats(known)])
    return Candidates(task, Spans.union([spans.take(task.corpus.unbroken(spans)), task.accepted, task.rejected]))


def _examples(candidates: Candidates, guess: Floats) -> tuple[Ints, Floats]:
    """The decided candidates to learn from, and how much each counts. Forty mentions are not forty lessons."""
    decided = np.flatnonzero(candidates.decided)
    groups = candidates.group[decided] * 2 + candidates.accepted[decided]
    chance = scrambled(candidates.spans.take(decided).codes())
    kept = rank_in_group(groups, chance) < T("each", 5)
    sizes = np.bincount(groups)[groups]
    counts = sizes ** T("power", 0.3) / np.minimum(sizes, T("each", 5))
    # Most wrong spans are plainly wrong: a few of those stand for all.
    plain = (
        ~candidates.accepted[decided]
        & (guess[decided] < -5)
        & (candidates.displaced | candidates.task.reviewed[candidates.first])[decided]
    )
    kept &= ~plain | (chance % np.uint64(T("thin", 3)) == 0)
    return decided[kept], np.where(plain, T("thin", 3) * counts, counts)[kept]


def _remembered(candidates: Candidates, logits: Floats) -> Floats:
    """The logits, moved by what was decided of the same spelling and of spellings much like it."""
    c = candidates
    accepted, rejected = c.group_sum(c.accepted), c.group_sum(c.rejected & ~c.displaced)
    elsewhere = c.group_sum(c.among(c.task.others))
    logits = logits + T("mem", 1.5) * np.log((accepted + 0.3) / (rejected + elsewhere + 0.3)).clip(-3, 1.5)
    capital = c.task.corpus.capital[c.first]
    same_case = np.where(capital, c.group_sum(c.accepted & capital), c.group_sum(c.accepted & ~capital)) > 0
    floor = prior.logit(T("floor", 0.75) * (1 - c.inside_longer(sigmoid(logits))))
    return np.where(same_case & (rejected + elsewhere == 0), np.maximum(logits, floor), logits)


def judge(task: Task, used: Collection[str], profiles: csr_array | None, delta: float | None, similar: bool) -> Verdict:
    likely = prior.likely_names(task)
    chains = crf.train(task, likely) if "crf" in used else []
    candidates = _candidates(task, likely, chains)
    if not candidates.size:
        return Verdict(candidates, np.zeros(0), {}, {})
    heads = prior.head_probabilities(task, candidates)
    guess = prior.opinion(task, candidates, heads)
    heard = {
        "prior": guess if "prior" in used else None,
        "vectors": None if profiles is None else vectors.opinion(task, candidates, likely, profiles, delta),
        "crf": crf.opinion(task, candidates, chains),
    }
    opinions = {name: logits for name, logits in heard.items() if logits is not None} or {"prior": guess}
    examples, counts = _examples(candidates, guess)
    stacked = np.array(list(opinions.values()))
    say = {
        "prior": 1.0,
        "vectors": T("w_vec", 0.1),
        "crf": T("w_crf", 0.3) if task.head is not None else T("w_crf0", 1.0),
    }
    start = np.array([say[name] for name in opinions])
    weights = boost(stacked[:, examples], start / start.sum(), candidates.accepted[examples], counts)
    logits = weights @ stacked
    if task.head is None or "prior" not in used:
        logits = np.maximum(logits, candidates.values(task.seeds, task.seed_logits, -np.inf) - 0.5)
    if similar:
        logits = logits + T("similar", 2.5) * ranker.kinship(candidates, candidates.skeleton)
    if "ranker" in used and len(examples):
        figures = ranker.describe(task, candidates, logits, heads)
        logits = logits + ranker.correction(task, candidates, figures, logits, examples, counts)
    probabilities = sigmoid(_remembered(candidates, logits) + T("shift", 0.0))
    rivals = np.where(candidates.decided, 0, probabilities)
    probabilities /= np.where(candidates.decided, 1, candidates.claims(rivals).clip(1))
    return Verdict(candidates, probabilities, opinions, dict(zip(opinions, weights.tolist(), strict=True)))
