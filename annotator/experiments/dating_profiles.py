"""The text cues of Guo et al. (2015): how similar a volume's terms are to those of each chronon."""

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

Float64s = NDArray[np.float64]
# A metric, whether terms are weighted by entropy, and the smoothing.
MetricVariant = tuple[str, bool, str]

TERM_TYPES = ("characters", "unigrams", "bigrams", "trigrams")
METRICS = ("CS", "KLD", "NLLR")
# Both are the paper's (section 4.2): the rarest term that is kept, and the frequency of a term that a chronon lacks.
MIN_COUNT = 5
DEFAULT_FREQUENCY = 0.0001
# The share of the whole corpus in a chronon's frequencies under Jelinek-Mercer smoothing. Set by hand.
CORPUS_SHARE = 0.1

_WORD = re.compile(r"[\w\u0300-\u036f]+")


@dataclass(frozen=True)
class TermCounts:
    """A row of counts for each volume and a column for each term, whose written form `name` gives."""

    counts: sparse.csr_array
    name: Callable[[int], str]


def count_terms(texts: Sequence[str]) -> Iterator[TermCounts]:
    """For each of the `TERM_TYPES`, the counts of the terms that occur `MIN_COUNT` times or more."""
    yield _count_codes(
        [np.frombuffer("".join(text.split()).encode("utf-32-le", "replace"), "<u4") for text in texts], chr
    )
    numbers: dict[str, int] = defaultdict(count().__next__)
    words = [np.fromiter(map(numbers.__getitem__, _WORD.findall(text.lower())), np.int64) for text in texts]
    # No n-gram is commoner than its words. Rare words all become the number 0, which keeps the n-grams' numbers small.
    is_common = np.bincount(np.concatenate(words), minlength=len(numbers)) >= MIN_COUNT
    renumbered, names = np.where(is_common, np.cumsum(is_common), 0), ["", *compress(numbers, is_common)]
    for length in (1, 2, 3):
        yield _count_ngrams([renumbered[text] for text in words], names, length)


def _count_ngrams(texts: list[NDArray[np.int64]], words: list[str], length: int) -> TermCounts:
    """Count the runs of `length` common words. Each run is coded as a number whose digits are its words."""
    shape, codes = (len(words),) * length, []
    for text in texts:
        digits = np.array([text[at:][: max(0, len(text) - length + 1)] for at in range(length)])
        codes.append(np.ravel_multi_index(tuple(digits[:, digits.all(0)]), shape))
    return _count_codes(codes, lambda code: " ".join(words[word] for word in np.unravel_index(code, shape)))


def _count_codes(texts: list[NDArray[np.int64]], name: Callable[[int], str]) -> TermCounts:
    """Count the codes that occur `MIN_COUNT` times or more. `name` gives the written form of a code."""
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
    return TermCounts(table, lambda column: name(int(codes[column])))


def chronon_counts(counts: sparse.csr_array, labels: NDArray[np.intp], chronons: int) -> Float64s:
    """The volumes' counts summed by chronon, with a row for each term and a column for each chronon."""
    return counts.T @ np.eye(chronons)[labels]


class ChrononProfiles:
    """The chronons' frequencies of terms, from `chronon_counts`. Terms that they saw too seldom play no part."""

    def __init__(self, table: Float64s) -> None:
        self.totals = table.sum(1)
        self._kept = self.totals >= MIN_COUNT
        self._table = table[self._kept]
        self._frequencies = self._table / np.maximum(self._table.sum(0), 1)
        self._corpus_frequencies = self.totals[self._kept, None] / self._table.sum()

    @cached_property
    def entropy(self) -> Float64s:
        """Temporal entropy (equation 4): 0 for a term that is even over the chronons, 1 for one that is in one."""
        shares = self._table / self.totals[self._kept, None]
        return 1 + xlogy(shares, shares).sum(1) / np.log(shares.shape[1])

    def distinctive(self) -> NDArray[np.intp]:
        """The terms from the most distinctive to the least: by log frequency times temporal entropy."""
        return np.flatnonzero(self._kept)[np.argsort(-np.log(self.totals[self._kept]) * self.entropy, kind="stable")]

    @cached_property
    def _log_frequencies(self) -> dict[str, Float64s]:
        return {
            "default": np.log(np.where(self._table > 0, self._frequencies, DEFAULT_FREQUENCY)),
            "Jelinek-Mercer": np.log((1 - CORPUS_SHARE) * self._frequencies + CORPUS_SHARE * self._corpus_frequencies),
        }

    def similarities(self, counts: sparse.csr_array) -> dict[MetricVariant, Float64s]:
        """For each variant of each metric, a table with a row for each volume and a column for each chronon.

        These are equations 1 to 3 and 5 to 7. "root CS" is the cosine of the frequencies' square roots.
        """
        kept = counts[:, np.flatnonzero(self._kept)]
        volumes = (sparse.diags_array(1 / np.maximum(kept.sum(1), 1)) @ kept).tocsr()
        found: dict[MetricVariant, Float64s] = {}
        for weighted in (False, True):
            weights = self.entropy if weighted else np.ones(len(self._table))
            weighted_volumes, weighted_chronons = volumes.copy(), self._frequencies * weights[:, None]
            weighted_volumes.data *= weights[weighted_volumes.indices]
            own_terms = weighted_volumes.copy()
            own_terms.data *= np.log(volumes.data)
            # The log-likelihood of each volume under its own frequencies, the corpus's, and below each chronon's.
            under_own = own_terms.sum(1)[:, None]
            under_corpus = weighted_volumes @ np.log(self._corpus_frequencies)
            # Cosine takes no logarithm, and so needs no smoothing.
            cosines = {
                "CS": _cosine(weighted_volumes, weighted_chronons),
                "root CS": _cosine(abs(weighted_volumes).sqrt(), np.sqrt(abs(weighted_chronons))),
            }
            for smoothing, logs in self._log_frequencies.items():
                under_chronons = weighted_volumes @ logs
                scores = {"KLD": under_own - under_chronons, "NLLR": under_chronons - under_corpus}
                found |= {(metric, weighted, smoothing): value for metric, value in (cosines | scores).items()}
        return found


def _cosine(volumes: sparse.csr_array, chronons: Float64s) -> Float64s:
    lengths = np.outer(np.sqrt((volumes * volumes).sum(1)), np.linalg.norm(chronons, axis=0))
    return volumes @ chronons / np.maximum(lengths, 1e-300)


def similarities_by_fold(
    counts: sparse.csr_array, labels: NDArray[np.intp], folds: NDArray[np.intp], step: Callable[[], None]
) -> dict[MetricVariant, Float64s]:
    """For each test fold, every volume's similarities to profiles that hold neither that fold nor the volume's own.

    `step` is called for each pair of folds.
    """
    chronons, members = labels.max() + 1, [np.flatnonzero(folds == fold) for fold in range(folds.max() + 1)]
    whole = chronon_counts(counts, labels, chronons)
    found: dict[MetricVariant, Float64s] = defaultdict(lambda: np.zeros((len(members), len(labels), chronons)))
    for one in range(len(members)):
        for other in range(one + 1):
            step()
            left_out = np.union1d(members[one], members[other])
            unseen = counts[left_out]
            profiles = ChrononProfiles(whole - chronon_counts(unseen, labels[left_out], chronons))
            # These profiles serve the volumes of either fold when the other one is tested.
            tested = np.where(folds[left_out] == one, other, one)
            for key, scores in profiles.similarities(unseen).items():
                found[key][tested, left_out] = scores
    return found
