"""Learning the weights of the signs from texts that style has not seen, and how well they then date."""

from collections.abc import Callable
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from annotator.dating.model import Quality
from annotator.dating.style import Floats
from annotator.dating.weighing import LEVELS, Timeline, probabilities, quantiles


class Trial(NamedTuple):
    """A text's signs, by a style that has not seen its volume. It `counts` for the quality if it is that volume."""

    signs: Floats
    year: int
    fold: int
    counts: bool


def calibrate(
    trials: list[Trial], timeline: Timeline, prior: Floats, alive: Callable[[], None]
) -> tuple[Floats, Quality]:
    """The weights, and the quality of weights that were fitted to the other half of the folds. `alive` may raise."""
    # Sorted so that each half is a slice: the signs are too large to copy.
    signs, years, folds, counts = map(np.array, zip(*sorted(trials, key=lambda trial: trial.fold % 2), strict=True))
    places, border = years - timeline.first, np.count_nonzero(folds % 2 == 0)
    estimates = np.zeros((len(trials), len(LEVELS)))
    for seen, unseen in permutations([slice(border), slice(border, None)]):
        weights = _fit(signs[seen], places[seen], prior, alive)
        for estimate, shares in zip(estimates[unseen], probabilities(weights, signs[unseen]), strict=True):
            estimate[:] = quantiles(timeline.years, shares, LEVELS)
    return _fit(signs, places, prior, alive), _quality(estimates[counts], years[counts])


def _fit(signs: Floats, places: NDArray[np.intp], prior: Floats, alive: Callable[[], None]) -> Floats:
    """The weights that make the true years likeliest, drawn towards `prior`."""
    trials = np.arange(len(places))
    observed = signs[trials, :, places].sum(0, dtype=float)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        alive()
        shares = probabilities(weights.astype(np.float32), signs)
        expected = (signs @ shares[:, :, None]).sum((0, 2), dtype=float)
        drift = weights - prior
        return drift @ drift / 2 - np.log(shares[trials, places]).sum(dtype=float), expected - observed + drift

    return minimize(loss, prior, jac=True, method="L-BFGS-B", options={"ftol": 1e-6, "maxcor": 30}).x.astype(np.float32)


def _quality(estimates: NDArray[np.float64], years: NDArray[np.int64]) -> Quality:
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
