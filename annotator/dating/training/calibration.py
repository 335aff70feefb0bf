"""Fitting the year model to out-of-fold predictions of the style model, and measuring how well the two then date."""

from collections.abc import Callable
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from annotator.dating.models.contradiction import fit_doubt_limit
from annotator.dating.models.dating_model import Quality
from annotator.dating.models.periods import Float32s, PeriodGrid
from annotator.dating.models.year_features import IS_LEARNED
from annotator.dating.models.year_model import RANGE_QUANTILES, YearFeatures, predict_proba, quantile_years

# The L2 penalty on the weights' distance from their prior. Set by hand.
_PRIOR_STRENGTH = 2
# Newton's method stops after so many steps, or at one that lowers the summed loss by less than this. Set by hand.
_MAX_STEPS, _MIN_GAIN = 40, 0.1
# The texts whose Hessian is worked out at once, which bounds the memory.
_BATCH = 64


class HeldOutText(NamedTuple):
    """A text's features, by a style model that has not seen its volume. `is_scored` counts it for the `Quality`."""

    features: YearFeatures
    year: int
    fold: int
    is_scored: bool


def calibrate(
    texts: list[HeldOutText], grid: PeriodGrid, prior: Float32s, check_cancelled: Callable[[], None]
) -> tuple[Float32s, Quality, float]:
    """Fit the year model to `texts`. Returns its weights, its quality and its limit of doubt.

    For the last two, the even folds are dated by weights fitted to the odd ones, and the other way round.
    `check_cancelled` is called often, and may raise.
    """
    # Sorted so that each half is a slice: the features are too large to copy.
    texts = sorted(texts, key=lambda text: text.fold % 2)
    border = sum(text.fold % 2 == 0 for text in texts)
    gates = np.array([text.features.gates for text in texts])
    by_year = np.array([text.features.by_year for text in texts])
    years, is_scored = np.array([text.year for text in texts]), np.array([text.is_scored for text in texts])
    targets = years - grid.first

    weights = _fit_weights(YearFeatures(gates, by_year), targets, prior, prior, check_cancelled)
    probabilities = np.zeros((len(texts), len(grid.years)), np.float32)
    for seen, unseen in permutations([slice(border), slice(border, None)]):
        # The loss has one minimum, so starting from the weights of all texts gives nothing away.
        half = _fit_weights(YearFeatures(gates[seen], by_year[seen]), targets[seen], prior, weights, check_cancelled)
        probabilities[unseen] = predict_proba(half, YearFeatures(gates[unseen], by_year[unseen]))
    estimates = np.array([quantile_years(grid.years, row, RANGE_QUANTILES) for row in probabilities[is_scored]])
    return weights, _quality(estimates, years[is_scored]), fit_doubt_limit(grid.years, probabilities, years)


def _fit_weights(
    features: YearFeatures,
    targets: NDArray[np.intp],
    prior: Float32s,
    start: Float32s,
    check_cancelled: Callable[[], None],
) -> Float32s:
    """The weights that make the `targets`, which index the years, likeliest under the penalty for leaving `prior`.

    Newton's method is used, as the features are so much alike that gradient descent would take hundreds of steps.
    """
    texts, weights = np.arange(len(targets)), start
    learned = np.ix_(IS_LEARNED.ravel(), IS_LEARNED.ravel())

    def loss(weights: Float32s) -> float:
        check_cancelled()
        likelihoods = predict_proba(weights, features)[texts, targets]
        penalty = _PRIOR_STRENGTH * np.square(weights - prior).sum() / 2
        return float(penalty - np.log(likelihoods).sum(dtype=float))

    for _ in range(_MAX_STEPS):
        probabilities = predict_proba(weights, features)
        expected = (features.by_year @ probabilities[:, :, None])[:, :, 0]
        observed = features.by_year[texts, :, targets]
        gradient = features.gates.T @ (expected - observed) + _PRIOR_STRENGTH * (weights - prior)
        hessian = _hessian(features, probabilities, expected) + _PRIOR_STRENGTH * np.eye(weights.size)
        step = np.zeros_like(weights)
        step[IS_LEARNED] = linalg.solve(hessian[learned], gradient[IS_LEARNED])
        before = loss(weights)
        while (after := loss(weights - step)) > before:
            step /= 2
        weights = weights - step
        if before - after < _MIN_GAIN:
            break
    return weights


def _hessian(features: YearFeatures, probabilities: Float32s, expected: Float32s) -> NDArray[np.float64]:
    """The sum, over the texts, of the Kronecker product of the gates' outer product and the rows' covariance."""
    gates, rows = features.gates.shape[1], features.by_year.shape[1]
    total = np.zeros((gates, gates, rows, rows))
    for start in range(0, len(probabilities), _BATCH):
        batch = slice(start, start + _BATCH)
        # Probabilities near zero would give denormal numbers, which are very slow.
        roots = np.sqrt(probabilities[batch, None] + 1e-10)
        deviations = (features.by_year[batch] - expected[batch, :, None]) * roots
        covariances = deviations @ deviations.transpose(0, 2, 1)
        outer_products = features.gates[batch, :, None] * features.gates[batch, None]
        total += np.tensordot(outer_products, covariances, (0, 0))
    return total.transpose(0, 2, 1, 3).reshape(gates * rows, -1)


def _quality(estimates: NDArray[np.int64], years: NDArray[np.int64]) -> Quality:
    earliest, estimated, latest = estimates.T
    errors = np.abs(estimated - years)
    return Quality(
        volumes=len(years),
        mean_error=float(errors.mean()),
        median_error=float(np.median(errors)),
        within_ten_years=float(np.mean(errors <= 10)),
        in_range=float(np.mean((earliest <= years) & (years <= latest))),
        blind_error=float(np.abs(years - np.median(years)).mean()),
    )
