import numpy as np
import pytest

from annotator.dating.models.contradiction import doubt_limit, doubt_of
from annotator.dating.models.year_model import IS_LEARNED, WEIGHTS, Signs, Timeline, probabilities
from annotator.dating.training.calibration import Trial, calibrate

TIMELINE = Timeline(1600, 1629, 10)


def test_it_finds_the_weights_by_which_the_years_were_drawn():
    random = np.random.default_rng(0)
    weights = (random.normal(0, 0.1, WEIGHTS) * IS_LEARNED).astype(np.float32)
    trials = []
    for fold in range(2000):
        doubts = np.append(1, random.normal(size=WEIGHTS[0] - 1)).astype(np.float32)
        signs = Signs(doubts, random.standard_normal((WEIGHTS[1], len(TIMELINE.years)), np.float32))
        trials.append(Trial(signs, random.choice(TIMELINE.years, p=probabilities(weights, signs)), fold, True))
    found, quality, _ = calibrate(trials, TIMELINE, np.zeros(WEIGHTS, np.float32), lambda: None)
    assert np.abs(found - weights).mean() < 0.03
    assert not found[~IS_LEARNED].any()
    assert 0.75 < quality.in_range < 0.92


@pytest.mark.parametrize("spread", [10, 13])
def test_few_right_years_pass_the_limit_even_of_a_model_that_is_too_sure(spread):
    years = np.arange(1500, 1700)
    shares = np.exp(-0.5 * ((years - 1600) / 10) ** 2)
    shares /= shares.sum()
    true_years = np.random.default_rng(0).normal(1600, spread, 2000).round()
    limit = doubt_limit(years, np.tile(shares, (2000, 1)), true_years)
    assert 0.005 < np.mean([doubt_of(years, shares, year, year) > limit for year in true_years]) < 0.02
