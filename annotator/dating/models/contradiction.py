"""How strongly the probabilities of the years speak against a date that a record gives."""

import numpy as np
from numpy.typing import NDArray

from annotator.dating.models.style_model import Floats
from annotator.dating.models.year_model import LEVELS, quantiles

# The share of right records that may be contradicted.
_FALSE_ALARMS = 0.015
# A record that is off by no more years is a mere slip.
_SLIP = 5


def doubt_of(years: NDArray[np.int64], shares: Floats, earliest: float, latest: float) -> float:
    """The probability of all years that are likelier than any from `earliest` to `latest`."""
    allowed = (earliest <= years) & (years <= latest)
    return float(shares[shares > shares[allowed].max(initial=0)].sum())


def is_near(years: NDArray[np.int64], shares: Floats, earliest: float, latest: float) -> bool:
    """A date in the range that is shown, or a slip from the estimate, is never contradicted."""
    first, year, last = quantiles(years, shares, LEVELS)
    return earliest <= max(last, year + _SLIP) and min(first, year - _SLIP) <= latest


def doubt_limit(years: NDArray[np.int64], shares: Floats, true_years: NDArray[np.int64]) -> float:
    """Above which a record is contradicted, from the `shares` of texts that were left out.

    It is measured because a model of few volumes is surer of itself than it should be.
    """
    doubts = [
        0 if is_near(years, share, year, year) else doubt_of(years, share, year, year)
        for share, year in zip(shares, true_years, strict=True)
    ]
    # Under 1, so that a year which the model rules out is still contradicted.
    return float(np.clip(np.quantile(doubts, 1 - _FALSE_ALARMS), 1 - _FALSE_ALARMS, 0.9999))
