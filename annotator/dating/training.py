"""Training a model on dated volumes, and measuring it on those left out."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from annotator.dating.chronons import DEFAULT_CHRONONS, Chronons
from annotator.dating.cues import OPENING, find_years
from annotator.dating.estimate import LEVELS, MIN_WORDS
from annotator.dating.model import DatingModel, Quality
from annotator.dating.noise import misread
from annotator.dating.regression import Ridge, choose_vocabulary, quantised, vectors
from annotator.dating.style import Floats
from annotator.dating.terms import Terms
from annotator.dating.volume import Volume
from annotator.dating.weighing import Timeline, probabilities, quantiles, signs
from annotator.errors import AnnotatorError
from annotator.progress import Progress, unwatched
from annotator.text.language import detect_language

MIN_VOLUMES = 20
_FOLDS = 10
_MAX_PERIODS = 48
# Years before the first volume and after the last that a model may still answer with.
_MARGIN = 5
_MAX_TRIALS = 7000


class _Trial(NamedTuple):
    """A text dated by a style that has not seen its volume. It `counts` if it is that volume, whole."""

    signs: Floats
    year: int
    fold: int
    counts: bool


def fit(
    volumes: Sequence[Volume],
    prior: Floats,
    chronons: Chronons = DEFAULT_CHRONONS,
    portable: bool = False,
    progress: Progress = unwatched,
) -> DatingModel:
    """A `portable` model also learns each volume as OCR might have misread it, and is blind to ſ and line breaks.

    `prior` has the weights of the signs from which a few volumes will not move it far.
    """
    years = np.array([volume.year for volume in volumes])
    if len(volumes) < MIN_VOLUMES or len(set(years)) < 2:
        raise AnnotatorError(
            f"There are {len(volumes)} dated volumes of {len(set(years))} different years to learn from; "
            f"training needs {MIN_VOLUMES}, and not all of one year."
        )
    first, last = int(years.min()) - _MARGIN, int(years.max()) + _MARGIN
    timeline = Timeline(first, last, min(_MAX_PERIODS, (last - first) // 3 + 2))
    texts = [volume.text for volume in volumes]
    random = Random(0)
    copies = [texts]
    if portable:
        copies.append([misread(text, year, random) for text, year in zip(texts, years.tolist(), strict=True)])
    progress(0, _FOLDS + 3)
    vocabulary = choose_vocabulary(
        [np.unique(np.concatenate([Terms(text).all(portable) for text in same])) for same in zip(*copies, strict=True)]
    )
    usual_share = float(np.median([vocabulary.known_share(Terms(text).pairs) for text in texts]))
    if not usual_share:
        raise AnnotatorError("The volumes have too few words in common to learn from; give longer texts.")
    progress(1, _FOLDS + 3)
    targets = timeline.nearness(years, 0.5)
    ridge = Ridge(
        vectors(vocabulary, (Terms(text).all(portable) for copy in copies for text in copy)),
        np.tile(targets / targets.sum(1, keepdims=True), (len(copies), 1)),
    )
    folds = _folds(volumes)
    trials = []
    share = _MAX_TRIALS / (len(volumes) * (2 + portable))
    for step, (left_out, tried) in enumerate(_splits(volumes, years, folds)):
        progress(2 + min(step, _FOLDS), _FOLDS + 3)
        weights, bias = ridge.weights(np.flatnonzero(np.tile(left_out, len(copies))))
        for index in np.flatnonzero(tried):
            excerpt = _excerpt(random.choice(copies)[index], random)
            cases = [(texts[index], volumes[index].cues, step < _FOLDS), (excerpt, find_years(excerpt), False)]
            for text, cues, counts in cases:
                if random.random() < share and len((terms := Terms(text)).words) >= MIN_WORDS:
                    rows, values = vocabulary.vector(terms.all(portable))
                    familiarity = vocabulary.known_share(terms.pairs) / usual_share
                    scores = values @ weights[rows] + bias
                    found = signs(timeline, scores, len(terms.words), familiarity, text, cues)
                    trials.append(_Trial(found, years[index], folds[index], counts))
    weights, quality = _weigh(trials, timeline, prior)
    style = quantised(vocabulary, *ridge.weights(np.array([], np.intp)))
    progress(_FOLDS + 3, _FOLDS + 3)
    return DatingModel(_languages(texts), timeline, chronons, portable, usual_share, style, weights, quality)


def _folds(volumes: Sequence[Volume]) -> NDArray[np.intp]:
    """By author, unless there are too few of them. Copies of one text stay together."""
    enough = len({volume.author for volume in volumes}) >= _FOLDS
    groups = [zlib.crc32(((enough and volume.author) or volume.text).encode(errors="replace")) for volume in volumes]
    return np.unique(groups, return_inverse=True)[1] % _FOLDS


def _splits(
    volumes: Sequence[Volume], years: NDArray[np.int64], folds: NDArray[np.intp]
) -> Iterator[tuple[NDArray[np.bool_], NDArray[np.bool_]]]:
    """Which volumes are left out, and which of those are dated: of an archive, those whose time others cover."""
    for fold in range(_FOLDS):
        yield folds == fold, folds == fold
    archives = np.array([volume.archive for volume in volumes])
    for archive in sorted(set(archives) - {""}):
        inside = archives == archive
        covered = (np.abs(years[:, None] - years[~inside]) <= 10).sum(1) >= 20
        yield inside, inside & covered


def _excerpt(text: str, random: Random) -> str:
    """A letter's or a chapter's worth, or all but the title page."""
    body = text[min(OPENING, len(text) // 2) :]
    length = min(len(body), int(400 * 300 ** random.random()))
    start = random.randint(0, len(body) - length)
    return body[start : start + length]


def _weigh(trials: list[_Trial], timeline: Timeline, prior: Floats) -> tuple[Floats, Quality]:
    """The weights of the signs, and the quality of weights that were fitted to the other half of the folds."""
    found, years, folds, counts = map(np.array, zip(*trials, strict=True))
    places = years - timeline.first
    estimates = np.zeros((len(trials), len(LEVELS)))
    for half in (folds % 2 == 0, folds % 2 == 1):
        weights = _fit_weights(found[~half], places[~half], prior)
        for index in np.flatnonzero(half & counts):
            estimates[index] = quantiles(timeline.years, probabilities(weights, found[index]), LEVELS)
    (earliest, guesses, latest), true = estimates[counts].T, years[counts]
    errors = np.abs(guesses - true)
    quality = Quality(
        len(true),
        float(errors.mean()),
        float(np.median(errors)),
        float(np.mean(errors <= 10)),
        float(np.mean((earliest <= true) & (true <= latest))),
        float(np.abs(true - np.median(true)).mean()),
    )
    return _fit_weights(found, places, prior), quality


def _fit_weights(found: Floats, places: NDArray[np.intp], prior: Floats) -> Floats:
    """Those that make the true years likeliest, drawn towards `prior`."""
    trials = np.arange(len(places))
    observed = found[trials, :, places].sum(0, dtype=float)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        shares = probabilities(weights.astype(np.float32), found)
        expected = (found @ shares[:, :, None]).sum((0, 2), dtype=float)
        drift = weights - prior
        return drift @ drift / 2 - np.log(shares[trials, places]).sum(dtype=float), expected - observed + drift

    return minimize(loss, prior, jac=True, method="L-BFGS-B", options={"ftol": 1e-6, "maxcor": 30}).x.astype(np.float32)


def _languages(texts: list[str]) -> tuple[str, ...]:
    found = Counter(map(detect_language, texts[:: max(1, len(texts) // 200)]))
    return tuple(language for language, count in found.most_common() if count >= 0.1 * found.total())
