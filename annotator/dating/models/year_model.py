"""Style and the years named, weighed against each other: a log-linear model of the probability of every year."""

from dataclasses import dataclass
from functools import cached_property
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.dating.models.style_model import Floats, Style
from annotator.dating.text_features.cues import OPENING, Cue, Traits, traits
from annotator.dating.text_features.terms import Terms

# The quantiles that are given as the earliest year, the year, and the latest.
LEVELS = (0.1, 0.5, 0.9)

# Stored models hold a weight for each doubt and sign: any change to these needs a new version of their format.
# How widely, in periods, the scores of style are smoothed.
_BLURS = (0.6, 1.5, 3.2)
# Mentions are counted within so many years before each year, and within so many after it.
_LAGS, _LEAD = (1, 3, 10, 30), 10
_FULL_WORDS = 6000
_OPENING_CUES = 40

_DOUBTS, _SHAPES = 10, 2 * len(_BLURS) + 4
_MENTIONS = 5 + len(_LAGS)
_IMPRINT = len(Traits._fields) + 8
WEIGHTS = (_DOUBTS, _SHAPES + 2 * _MENTIONS + _IMPRINT + 2)
# The weights that are learned. The opening counts alike whatever the doubts: a leaflet has an imprint too.
IS_LEARNED = np.ones(WEIGHTS, bool)
IS_LEARNED[1:, _SHAPES + _MENTIONS :] = False


class Signs(NamedTuple):
    """Of one text, or of a stack of them. Each of the `rows` speaks for some years, and has a column for every year.

    The `doubts` set how much each row counts, so that style can yield to the years named in a short, a strange or an
    unclear text.
    """

    doubts: Floats
    rows: Floats


@dataclass(frozen=True, eq=False)
class Timeline:
    """The years that a model can answer with, and the evenly spaced periods for which it scores style."""

    first: int
    last: int
    periods: int

    @cached_property
    def years(self) -> NDArray[np.int64]:
        return np.arange(self.first, self.last + 1)

    @property
    def step(self) -> float:
        return (self.last - self.first) / (self.periods - 1)

    def nearness(self, years: NDArray[np.int64], blur: float) -> Floats:
        """For each of `years`, a bell over the periods that is `blur` periods wide."""
        distances = (years[:, None] - self.first) / self.step - np.arange(self.periods)
        return np.exp(-0.5 * np.minimum((distances / blur) ** 2, 60)).astype(np.float32)

    @cached_property
    def smoothing(self) -> Floats:
        return np.stack([self.nearness(self.years, blur) for blur in _BLURS])


def signs(timeline: Timeline, style: Style, terms: Terms, familiarity: float, text: str, cues: list[Cue]) -> Signs:
    named = [cue for cue in cues if timeline.first <= cue.year <= timeline.last and cue.form != "century"]
    opening = [cue for cue in named[:_OPENING_CUES] if cue.start < OPENING]
    doubts, shapes = _style_signs(timeline, style, terms, familiarity)
    rows = [
        shapes,
        _mention_signs(timeline, named[len(opening) :]),
        _mention_signs(timeline, opening),
        _imprint_signs(timeline, text, opening),
    ]
    # The last doubt is whether style has to decide alone.
    return Signs(np.append(doubts, np.float32(not named)), np.concatenate(rows))


def probabilities(weights: Floats, signs: Signs) -> Floats:
    logits = ((signs.doubts @ weights)[..., None, :] @ signs.rows)[..., 0, :]
    odds = np.exp(np.maximum(logits - logits.max(-1, keepdims=True), -60))
    return odds / odds.sum(-1, keepdims=True)


def quantiles(years: NDArray[np.int64], shares: Floats, levels: tuple[float, ...]) -> list[int]:
    total = np.cumsum(shares)
    return years[np.searchsorted(total, np.multiply(levels, total[-1]))].tolist()


def _style_signs(timeline: Timeline, style: Style, terms: Terms, familiarity: float) -> Signs:
    years, step = timeline.years, timeline.step
    scores, telling = style.scores(terms.all())
    curves, noises = timeline.smoothing @ scores, timeline.smoothing[1:] @ style.noise
    peak = max(float(curves[-1].max()), 0.05)
    (middle,) = quantiles(years, np.maximum(curves[-1], 1e-3) ** 3, (0.5,))
    early, late = quantiles(years, np.maximum(curves[1], 1e-3) ** 2, (0.1, 0.9))
    # What a plain regression on the year would say. It parts from the middle where subject and spelling disagree.
    mean = timeline.first + step * float(scores @ np.arange(len(scores))) / max(float(scores.sum()), 0.3)
    offsets = (years - middle).astype(np.float32) / step
    # A thinly covered time never scores high, so it is also judged by how far it rises above its own noise.
    rises = curves[1:] / np.sqrt(noises)
    shapes = [
        *curves / peak,
        *np.maximum(rises / rises.max(1, keepdims=True, initial=1e-3), -3),
        np.log(noises[0] / noises[0].mean() + 0.05),
        -np.log(1 + offsets**2 / 2),
        -np.log(1 + offsets**2 / 30),
        np.tanh(offsets / 2),
        -np.log(1 + (offsets + (middle - mean) / step) ** 2 / 20),
    ]
    # Spelling settles with time, and near either end of the years a text can be misdated in one direction only.
    lateness = 2 * (middle - timeline.first) / (timeline.last - timeline.first) - 1
    doubts = [
        1,
        log(_FULL_WORDS / min(len(terms.words), _FULL_WORDS)) / 3,
        1 - min(familiarity, 1.2),
        1 - min(peak, 1.2),
        log(((late - early) / step + 1) / 6),
        log(1 + abs(mean - middle) / step / 2),
        log(min(max(telling, 0.5), 2)),
        lateness,
        lateness**2,
    ]
    return Signs(np.array(doubts, np.float32), np.array(shapes, np.float32))


def _mention_signs(timeline: Timeline, cues: list[Cue]) -> Floats:
    """A book seldom names a year after its own, and often those just before."""
    size = len(timeline.years)
    rows = np.zeros((_MENTIONS, size), np.float32)
    if cues:
        counts = np.bincount([cue.year - timeline.first for cue in cues], minlength=size)
        so_far = np.cumsum(counts > 0)
        later = so_far[-1] - so_far
        rows[:3] = later > 0, later / so_far[-1], later
        rows[3], rows[4] = later, counts
        rows[3, :-_LEAD] -= later[_LEAD:]
        rows[5:, 1:] = so_far[:-1]
        for row, lag in zip(rows[5:], _LAGS, strict=True):
            row[lag + 1 :] -= so_far[: -lag - 1]
        # `log` is several times as quick as `log1p`.
        np.log(1 + rows[2:], out=rows[2:])
    return rows


def _imprint_signs(timeline: Timeline, text: str, opening: list[Cue]) -> Floats:
    """The traits of each year in the opening. The last two rows are for a book printed soon after the latest."""
    rows = np.zeros((_IMPRINT + 2, len(timeline.years)), np.float32)
    latest = max((cue.year for cue in opening), default=0)
    for place, cue in enumerate(opening):
        marks = traits(text, cue)
        column = rows[:_IMPRINT, cue.year - timeline.first]
        is_latest = cue.year == latest
        rank = (1, marks.is_imprint, is_latest, is_latest and not marks.in_prose, 1 / len(opening))
        position = (place == 0, 1 - cue.start / OPENING, np.exp(-cue.start / 400))
        np.maximum(column, (*marks, *rank, *position), out=column)
    if opening:
        since = timeline.years - latest
        rows[-2:] = since == 1, (since >= 0) * np.exp(-np.abs(since) / 4)
    return rows
