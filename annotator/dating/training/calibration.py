"""Learning the weights of the signs from texts that style has not seen, and how well they then date."""

from collections.abc import Callable
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from annotator.dating.models.contradiction import doubt_limit
from annotator.dating.models.dating_model import Quality
from annotator.dating.models.style_model import Floats
from annotator.dating.models.year_model import IS_LEARNED, LEVELS, Signs, Timeline, probabilities, quantiles

# How firmly the weights are drawn towards their prior.
_PULL = 2
_MOST_STEPS = 40
# Trials whose curvature is worked out at once, which bounds the memory.
_BATCH = 64


class Trial(NamedTuple):
    """A text's signs, by a style that has not seen its volume. It `counts` for the quality if it is that volume."""

    signs: Signs
    year: int
    fold: int
    counts: bool


def calibrate(
    trials: list[Trial], timeline: Timeline, prior: Floats, alive: Callable[[], None]
) -> tuple[Floats, Quality, float]:
    """The weights, and the quality and the limit of doubt of weights that were fitted to the other half of the folds.

    `alive` may raise.
    """
    # Sorted so that each half is a slice: the signs are too large to copy.
    found, *facts = zip(*sorted(trials, key=lambda trial: trial.fold % 2), strict=True)
    doubts, rows = map(np.array, zip(*found, strict=True))
    years, folds, counts = map(np.array, facts)
    places, border = years - timeline.first, np.count_nonzero(folds % 2 == 0)
    weights = _fit(Signs(doubts, rows), places, prior, prior, alive)
    shares = np.zeros((len(trials), len(timeline.years)), np.float32)
    for seen, unseen in permutations([slice(border), slice(border, None)]):
        # The loss has one minimum, so starting from the weights of all trials gives nothing away.
        half = _fit(Signs(doubts[seen], rows[seen]), places[seen], prior, weights, alive)
        shares[unseen] = probabilities(half, Signs(doubts[unseen], rows[unseen]))
    estimates = np.array([quantiles(timeline.years, share, LEVELS) for share in shares[counts]])
    return weights, _quality(estimates, years[counts]), doubt_limit(timeline.years, shares, years)


def _fit(signs: Signs, places: NDArray[np.intp], prior: Floats, weights: Floats, alive: Callable[[], None]) -> Floats:
    """From `weights` to those that make the true years likeliest, drawn towards `prior`.

    By Newton's method: the signs are so much alike that a descent would take hundreds of steps.
    """
    trials = np.arange(len(places))

    def loss(weights: Floats) -> float:
        alive()
        likelihoods = probabilities(weights, signs)[trials, places]
        return float(_PULL * np.square(weights - prior).sum() / 2 - np.log(likelihoods).sum(dtype=float))

    for _ in range(_MOST_STEPS):
        shares = probabilities(weights, signs)
        expected = (signs.rows @ shares[:, :, None])[:, :, 0]
        slope = signs.doubts.T @ (expected - signs.rows[trials, :, places]) + _PULL * (weights - prior)
        curvature = _curvature(signs, shares, expected) + _PULL * np.eye(weights.size)
        step = np.zeros_like(weights)
        step[IS_LEARNED] = linalg.solve(curvature[np.ix_(IS_LEARNED.ravel(), IS_LEARNED.ravel())], slope[IS_LEARNED])
        before = loss(weights)
        while (after := loss(weights - step)) > before:
            step /= 2
        weights = weights - step
        if before - after < 0.1:
            break
    return weights


def _curvature(signs: Signs, shares: Floats, expected: Floats) -> NDArray[np.float64]:
    """The Hessian: for each trial, the Kronecker product of its doubts' products and its rows' covariance."""
    doubts, rows = signs.doubts.shape[1], signs.rows.shape[1]
    total = np.zeros((doubts, doubts, rows, rows))
    for start in range(0, len(shares), _BATCH):
        batch = slice(start, start + _BATCH)
        # Shares near zero would give denormal numbers, which are very slow.
        spread = (signs.rows[batch] - expected[batch, :, None]) * np.sqrt(shares[batch, None] + 1e-10)
        products = signs.doubts[batch, :, None] * signs.doubts[batch, None]
        total += np.tensordot(products, spread @ spread.transpose(0, 2, 1), (0, 0))
    return total.transpose(0, 2, 1, 3).reshape(doubts * rows, -1)


def _quality(estimates: NDArray[np.int64], years: NDArray[np.int64]) -> Quality:
    earliest, guesses, latest = estimates.T
    errors = np.abs(guesses - years)
    return Quality(
        volumes=len(years),
        mean_error=float(errors.mean()),
        median_error=float(np.median(errors)),
        within_ten_years=float(np.mean(errors <= 10)),
        in_range=float(np.mean((earliest <= years) & (years <= latest))),
        blind_error=float(np.abs(years - np.median(years)).mean()),
    )
