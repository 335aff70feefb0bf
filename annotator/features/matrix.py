"""The traits of all tokens as sparse matrices."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from annotator.features.arrays import hashed
from annotator.features.module import Trait

_CHUNK = 4096  # tokens at a time, to stay in the processor's cache
_MOST_KINDS = 1 << 17  # a trait with more is hashed


class Features(NamedTuple):
    """Tokens × features, for each side. The three share one range of columns, and no column."""

    left: csr_array
    word: csr_array
    right: csr_array

    @property
    def width(self) -> int:
        return self.word.shape[1]


def features_of(traits: Iterable[Trait], tokens: int) -> Features:
    """Return the traits one-hot encoded, with one more column that no trait uses, for a bias."""
    shared: defaultdict[tuple[str, str], list[Trait]] = defaultdict(list)
    for trait in traits:
        kinds = np.asarray(trait.kinds)
        if kinds.max() >= _MOST_KINDS:
            kinds = np.where(kinds < 0, -1, (hashed(kinds) % _MOST_KINDS).astype(np.int32))
        shared[trait.side, trait.name].append(trait._replace(kinds=kinds.astype(np.int32, copy=False)))
    widths = [1 + max(int(trait.kinds.max()) for trait in group) for group in shared.values()]
    offsets = dict(zip(shared, np.cumsum([0, *widths]).tolist(), strict=False))

    def matrix(side: str) -> csr_array:
        these = [trait for key, group in shared.items() if key[0] == side for trait in group]
        first_columns = np.array([offsets[side, trait.name] for trait in these], np.int32)
        weights = np.array([trait.weight for trait in these], np.float32)
        parts = []
        for start in range(0, tokens, _CHUNK):
            stop = min(tokens, start + _CHUNK)
            kinds = np.array([trait.kinds[start:stop] for trait in these], np.int32).reshape(-1, stop - start).T.copy()
            present = kinds >= 0
            values = np.broadcast_to(weights, kinds.shape)[present]
            parts.append((values, (kinds + first_columns)[present], present.sum(axis=1)))
        values, columns, counts = map(np.concatenate, zip(*parts, strict=True))
        return csr_array((values, columns, np.r_[0, counts.cumsum()].astype(np.int32)), (tokens, sum(widths) + 1))

    return Features(*map(matrix, Features._fields))
