"""Work on many pairs of spellings at once."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from annotator.register.spellings.usage import Usage

Pairs = NDArray[np.int64]  # two rows of numbers of spellings
Measure = NDArray[Any]  # a value for each pair

_BATCH = 8192
_LONG_LIST = 10_000


def compare(views: Any, scorer: Any = Levenshtein.normalized_similarity) -> Any:
    return process.cpdist(*views, scorer=scorer, dtype=np.float32)


def in_batches(measure: Callable[[Usage, Pairs], Measure], usage: Usage, pairs: Pairs) -> Measure:
    """A batch fits in the processor's cache, so that a pair costs no more in a long list than in a short one."""
    batches = np.array_split(pairs, pairs.shape[1] // _BATCH + 1, axis=1)
    return np.concatenate([measure(usage, batch) for batch in batches])


def best(allowed: Measure, likeness: Measure, for_each: int, spellings: int) -> Measure:
    """Which pairs to keep. A long list has ever more that are alike by chance, so there only the most alike stay."""
    kept, most = np.flatnonzero(allowed), for_each * max(spellings, _LONG_LIST)
    if len(kept) <= most:
        return kept
    values = likeness[kept]
    least = np.partition(values, -most)[-most]
    above = values > least
    above[np.flatnonzero(values == least)[: most - above.sum()]] = True
    return kept[above]
