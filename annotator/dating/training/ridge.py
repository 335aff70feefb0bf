"""Learning style: ridge regression from terms to periods, solved in the dual."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from annotator.dating.models.style_model import SLOT_SHIFT, Floats, Style, Vocabulary
from annotator.dating.text_features.terms import KINDS, Hashes, count_terms

# The most words, pairs and trigrams that are kept.
_SIZES = (27_000, 24_000, 14_000)
_BIAS = 0.3
_DENSE_COLUMNS = 4096


def choose_vocabulary(volumes: Iterable[list[Hashes]], min_volumes: float) -> Vocabulary:
    """From the terms of each volume's copies."""
    hashes, counts = np.unique(
        np.concatenate([count_terms(np.concatenate(copies))[0] for copies in volumes]), return_counts=True
    )
    common = np.flatnonzero(counts >= min(min_volumes, counts.max()))
    common = common[np.argsort(-counts[common], kind="stable")]
    kept = np.concatenate([common[hashes[common] & 3 == kind][:size] for kind, size in zip(KINDS, _SIZES, strict=True)])
    kept = kept[np.argsort(-counts[kept], kind="stable")]
    kept = kept[np.unique(hashes[kept] >> SLOT_SHIFT, return_index=True)[1]]
    return Vocabulary(hashes[kept])


def vectors(vocabulary: Vocabulary, texts: Iterable[Hashes]) -> sparse.csr_array:
    rows, values = zip(*map(vocabulary.vector, texts), strict=True)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.concatenate(rows, dtype=np.int32)
    return sparse.csr_array((np.concatenate(values), columns, starts), (len(rows), len(vocabulary.hashes)))


class Ridge:
    """One inverse serves the whole model and every model that leaves some texts out.

    The higher a text's penalty, the less closely it is fitted.
    """

    def __init__(self, texts: sparse.csr_array, targets: Floats, penalties: NDArray[np.float64]) -> None:
        self._terms = texts.T.tocsr()
        likeness = _gram(self._terms) + _BIAS
        likeness[np.diag_indices_from(likeness)] += penalties
        self._inverse = linalg.inv(likeness, overwrite_a=True, assume_a="pos")
        self._duals = self._inverse @ targets

    def weights(self, without: NDArray[np.intp]) -> tuple[Floats, Floats]:
        """The terms' weights and the bias, as if the texts `without` had never been seen."""
        duals = self._duals
        if len(without):
            block = self._inverse[np.ix_(without, without)]
            duals = duals - self._inverse[:, without] @ linalg.solve(block, duals[without], assume_a="pos")
        return self._terms @ duals.astype(np.float32), (_BIAS * duals.sum(0)).astype(np.float32)

    def kinship(self, count: int) -> NDArray[np.intp]:
        """Groups of the first `count` texts, two in each on average, that are more alike than the rest explains.

        The inverse holds their partial correlations, which are high for one author or one series.
        """
        inverse = self._inverse[:count, :count]
        scale = np.sqrt(inverse.diagonal())
        distances = squareform(1 + inverse / scale / scale[:, None], checks=False).clip(0)
        return hierarchy.fcluster(hierarchy.linkage(distances, "average"), count // 2, "maxclust")


def _gram(terms: sparse.csr_array) -> NDArray[np.float64]:
    """Common terms go through BLAS, which is far quicker for them than a sparse product."""
    count = terms.shape[1]
    is_common = np.diff(terms.indptr) > count / 30
    rare, common = terms[np.flatnonzero(~is_common)], terms[np.flatnonzero(is_common)]
    gram = (rare.T @ rare).toarray().astype(np.float64)
    for start in range(0, common.shape[0], _DENSE_COLUMNS):
        block = common[start : start + _DENSE_COLUMNS].toarray()
        gram += block.T @ block
    return gram


def quantised(vocabulary: Vocabulary, weights: Floats, bias: Floats, mean_squares: Floats) -> Style:
    """Five bits a weight lose nothing that can be measured, and compress well.

    `mean_squares` are those of each term's value in the volumes' vectors.
    """
    scale = np.maximum(np.abs(weights).max(1) / 15, 1e-12).astype(np.float32)
    noise = np.maximum(mean_squares @ weights**2, 1e-12).astype(np.float32)
    return Style(vocabulary, np.rint(weights / scale[:, None]).astype(np.int8), scale, bias, noise)
