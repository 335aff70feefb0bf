"""The year model: a log-linear model that weighs style and the years named into a probability for every year."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.dating.models.periods import Float32s

# The quantiles that are given as the earliest year, the year, and the latest.
RANGE_QUANTILES = (0.1, 0.5, 0.9)
# Keeps the probabilities away from zero and from denormal numbers.
_MIN_LOGIT = -60


class YearFeatures(NamedTuple):
    """The year model's input for one text, or for a stack of texts.

    `by_year` has a row for each feature and a column for each year. The `gates` describe the text as a whole, and set
    how much each row counts, so that style can yield to the years named in a short, a strange or an unclear text.
    """

    gates: Float32s
    by_year: Float32s


def predict_proba(weights: Float32s, features: YearFeatures) -> Float32s:
    """The probability of each year. `weights` has a row for each gate and a column for each row of `by_year`."""
    row_weights = features.gates @ weights
    logits = (row_weights[..., None, :] @ features.by_year)[..., 0, :]
    odds = np.exp(np.maximum(logits - logits.max(-1, keepdims=True), _MIN_LOGIT))
    return odds / odds.sum(-1, keepdims=True)


def quantile_years(years: NDArray[np.int64], mass: Float32s, quantiles: tuple[float, ...]) -> list[int]:
    """The year at each of the `quantiles` of the years' `mass`, which need not sum to 1."""
    cumulative = np.cumsum(mass)
    return years[np.searchsorted(cumulative, np.multiply(quantiles, cumulative[-1]))].tolist()
