"""The ranker: a logistic correction to the compound, learned from decided spans alone."""

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, hstack

from annotator.classifiers.candidates import Candidates
from annotator.classifiers.task import Task
from annotator.classifiers.tune import T
from annotator.features.arrays import Floats, Ints, sigmoid
from annotator.features.corpus import MARK


def kinship(candidates: Candidates, kinds: Ints) -> Floats:
    """From -1 to 1: how the other spellings of the same kind were decided."""
    accepted = np.bincount(candidates.group, candidates.accepted)
    rejected = np.bincount(candidates.group, candidates.rejected & ~candidates.displaced)
    decided = (accepted + rejected > 0).astype(float)
    verdict = (accepted - rejected) / np.maximum(accepted + rejected, 1)
    kind = np.unique(kinds[candidates.example_of_group], return_inverse=True)[1]
    others = np.bincount(kind, decided)[kind] - decided
    return ((np.bincount(kind, verdict)[kind] - verdict) / (others + 1))[candidates.group]


def describe(task: Task, candidates: Candidates, compound: Floats, heads: Floats) -> Floats:
    """Candidates × figures about the span as a whole."""
    corpus, c = task.corpus, candidates
    any_name = heads.sum(axis=0).clip(max=1)
    mentions = c.group_sum(np.ones(c.size))
    in_other = c.count(task.others.cover(corpus.size)) / c.length
    columns = [
        np.full(c.size, T("bias", 1.0)),
        compound * T("slope", 0.2),
        *heads,
        *(c.group_sum(head) / mentions for head in heads),
        c.inside_longer(any_name),
        c.inside_longer(sigmoid(compound)),
        c.claims(sigmoid(compound)).clip(max=1) - sigmoid(compound),
        np.log(mentions) * T("freq", 0.1),
        c.length == 1,
        c.length == 2,
        np.log(c.length),
        c.count(corpus.shape == MARK) > 0,
        c.count(corpus.capital) == c.length,
        2 * (in_other == 1),
        2 * ((in_other > 0) & (in_other < 1)),
        kinship(c, corpus.word[c.first]) * T("kin", 1.0),
        kinship(c, corpus.word[c.last]) * T("kin", 1.0),
    ]
    return np.array(columns, np.float32).T


def correction(
    task: Task, candidates: Candidates, figures: Floats, compound: Floats, examples: Ints, counts: Floats
) -> Floats:
    """What to add to each candidate's logit. A span is seen through its first and its last word."""
    left, word, right = task.features
    first, last = candidates.first[examples], candidates.last[examples]
    rows = hstack([left[first] + word[first], word[last] + right[last]], "csr")
    columns, numbers = np.unique(rows.indices, return_inverse=True)
    sparse = csr_array((rows.data * np.float32(T("sparse", 0.6)), numbers, rows.indptr), (len(examples), len(columns)))
    states = task.reading.states if task.reading else np.zeros((task.corpus.size, 0), np.float32)
    scale = np.float32(T("states", 0.1))
    centre = states[np.r_[first, last]].mean(axis=0)
    dense = np.hstack(
        [
            figures[examples] * np.float32(T("dense", 1.0)),
            (states[first] - centre) * scale,
            (states[last] - centre) * scale,
        ]
    )
    truth, offset = candidates.accepted[examples], compound[examples]

    def loss(weights: Floats) -> tuple[float, Floats]:
        of_sparse, of_dense = np.split(weights.astype(np.float32), [len(columns)])
        logits = offset + sparse @ of_sparse + dense @ of_dense
        errors = (counts * (sigmoid(logits) - truth)).astype(np.float32)
        value = counts @ (np.logaddexp(0, logits) - truth * logits) + weights @ weights / 2
        return value, np.r_[errors @ sparse, errors @ dense] + weights

    start = np.zeros(len(columns) + dense.shape[1])
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": T("it", 30), "maxcor": 5}).x
    of_sparse, of_figures, of_states = np.split(
        fitted.astype(np.float32), [len(columns), len(columns) + figures.shape[1]]
    )
    weights = np.zeros(2 * task.features.width, np.float32)
    weights[columns] = of_sparse * T("sparse", 0.6)
    at_first, at_last = np.split(weights, 2)
    state_first, state_last = np.split(of_states * scale, 2)
    begins = left @ at_first + word @ at_first + states @ state_first - centre @ state_first
    ends = word @ at_last + right @ at_last + states @ state_last - centre @ state_last
    return begins[candidates.first] + ends[candidates.last] + figures @ of_figures * T("dense", 1.0)
