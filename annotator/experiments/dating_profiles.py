"""The text cues of Guo et al. (2015): how near a volume's terms are to those of each chronon."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import xlogy

Array = NDArray[np.float64]
# A metric, whether terms are weighted by entropy, and the smoothing.
Measure = tuple[str, bool, str]

TERM_TYPES = ("characters", "unigrams", "bigrams", "trigrams")
METRICS = ("CS", "KLD", "NLLR")
MIN_COUNT = 5
DEFAULT_FREQUENCY = 0.0001
# The share of the whole corpus in a chronon's frequencies under Jelinek-Mercer smoothing.
CORPUS_SHARE = 0.1

_WORD = re.compile(r"[\w\u0300-\u036f]+")


@dataclass(frozen=True)
class Bags:
    """A row of counts for each volume and a column for each term, whose written form `name` gives."""

    counts: sparse.csr_array
    name: Callable[[int], str]


def bags_of_terms(texts: Sequence[str]) -> Iterator[Bags]:
    """For each of the `TERM_TYPES`, the terms that occur `MIN_COUNT` times or more."""
    yield _bags([np.frombuffer("".join(text.split()).encode("utf-32-le", "replace"), "<u4") for text in texts], chr)
    numbers: dict[str, int] = defaultdict(count().__next__)
    words = [np.fromiter(map(numbers.__getitem__, _WORD.findall(text.lower())), np.int64) for text in texts]
    # No n-gram is commoner than its words. Rare words all become the number 0, which keeps the n-grams' numbers small.
    is_common = np.bincount(np.concatenate(words), minlength=len(numbers)) >= MIN_COUNT
    renumbered, names = np.where(is_common, np.cumsum(is_common), 0), ["", *compress(numbers, is_common)]
    for length in (1, 2, 3):
        yield _ngrams([renumbered[text] for text in words], names, length)


def _ngrams(texts: list[NDArray[np.int64]], words: list[str], length: int) -> Bags:
    """An n-gram is a number whose digits are its words."""
    shape, codes = (len(words),) * length, []
    for text in texts:
        digits = np.array([text[at:][: max(0, len(text) - length + 1)] for at in range(length)])
        codes.append(np.ravel_multi_index(tuple(digits[:, digits.all(0)]), shape))
    return _bags(codes, lambda code: " ".join(words[word] for word in np.unravel_index(code, shape)))


def _bags(texts: list[NDArray[np.int64]], name: Callable[[int], str]) -> Bags:
    codes, totals = np.unique(np.concatenate(texts), return_counts=True)
    codes = codes[totals >= MIN_COUNT]
    columns, values = [], []
    for text in texts:
        own, counts = np.unique(text, return_counts=True)
        places = np.searchsorted(codes, own)
        is_kept = np.searchsorted(codes, own, side="right") > places
        columns.append(places[is_kept])
        values.append(counts[is_kept])
    starts = np.cumsum([0, *map(len, columns)])
    table = sparse.csr_array((np.concatenate(values), np.concatenate(columns), starts), (len(texts), len(codes)), float)
    return Bags(table, lambda column: name(int(codes[column])))


def chronon_counts(counts: sparse.csr_array, labels: NDArray[np.intp], chronons: int) -> Array:
    """A row for each term and a column for each chronon."""
    return counts.T @ np.eye(chronons)[labels]


class Profiles:
    """The chronons' frequencies of terms, from `chronon_counts`. Terms that they saw too seldom play no part."""

    def __init__(self, table: Array) -> None:
        self.totals = table.sum(1)
        self._kept = self.totals >= MIN_COUNT
        self._table = table[self._kept]
        self._frequencies = self._table / np.maximum(self._table.sum(0), 1)
        self._corpus = self.totals[self._kept, None] / self._table.sum()

    @cached_property
    def entropy(self) -> Array:
        """Temporal entropy (equation 4): 0 for a term that is even over the chronons, 1 for one that is in one."""
        shares = self._table / self.totals[self._kept, None]
        return 1 + xlogy(shares, shares).sum(1) / np.log(shares.shape[1])

    def distinctive(self) -> NDArray[np.intp]:
        """The terms from the most distinctive to the least: by log frequency times temporal entropy."""
        return np.flatnonzero(self._kept)[np.argsort(-np.log(self.totals[self._kept]) * self.entropy, kind="stable")]

    @cached_property
    def _logs(self) -> dict[str, Array]:
        return {
            "default": np.log(np.where(self._table > 0, self._frequencies, DEFAULT_FREQUENCY)),
            "Jelinek-Mercer": np.log((1 - CORPUS_SHARE) * self._frequencies + CORPUS_SHARE * self._corpus),
        }

    def nearness(self, counts: sparse.csr_array) -> dict[Measure, Array]:
        """A row for each volume and a column for each chronon.

        These are equations 1 to 3 and 5 to 7. "root CS" is the cosine of the frequencies' square roots.
        """
        kept = counts[:, np.flatnonzero(self._kept)]
        volumes = (sparse.diags_array(1 / np.maximum(kept.sum(1), 1)) @ kept).tocsr()
        found: dict[Measure, Array] = {}
        for weighted in (False, True):
            weights = self.entropy if weighted else np.ones(len(self._table))
            own, theirs = volumes.copy(), self._frequencies * weights[:, None]
            own.data *= weights[own.indices]
            own_logs = own.copy()
            own_logs.data *= np.log(volumes.data)
            # Cosine takes no logarithm, and so needs no smoothing.
            cosines = {"CS": _cosine(own, theirs), "root CS": _cosine(abs(own).sqrt(), np.sqrt(abs(theirs)))}
            for smoothing, logs in self._logs.items():
                likelihood = own @ logs
                scores = {"KLD": own_logs.sum(1)[:, None] - likelihood, "NLLR": likelihood - own @ np.log(self._corpus)}
                found |= {(metric, weighted, smoothing): value for metric, value in (cosines | scores).items()}
        return found


def _cosine(volumes: sparse.csr_array, chronons: Array) -> Array:
    lengths = np.outer(np.sqrt((volumes * volumes).sum(1)), np.linalg.norm(chronons, axis=0))
    return volumes @ chronons / np.maximum(lengths, 1e-300)


def nearness_by_fold(
    counts: sparse.csr_array, labels: NDArray[np.intp], folds: NDArray[np.intp], step: Callable[[], None]
) -> dict[Measure, Array]:
    """For each test fold, the nearness of every volume to profiles that hold neither that fold nor the volume's own."""
    chronons, members = labels.max() + 1, [np.flatnonzero(folds == fold) for fold in range(folds.max() + 1)]
    whole = chronon_counts(counts, labels, chronons)
    found: dict[Measure, Array] = defaultdict(lambda: np.zeros((len(members), len(labels), chronons)))
    for one in range(len(members)):
        for other in range(one + 1):
            step()
            left_out = np.union1d(members[one], members[other])
            unseen = counts[left_out]
            profiles = Profiles(whole - chronon_counts(unseen, labels[left_out], chronons))
            tested = np.where(folds[left_out] == one, other, one)
            for key, scores in profiles.nearness(unseen).items():
                found[key][tested, left_out] = scores
    return found
