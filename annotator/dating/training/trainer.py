"""Training a model on dated volumes: first their style, then, on volumes left out, how far to trust it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from annotator.dating.chronons import DEFAULT_CHRONONS, Chronons
from annotator.dating.models.dating_model import DatingModel
from annotator.dating.models.style_model import Floats, Style
from annotator.dating.models.year_model import Signs, Timeline, signs
from annotator.dating.text_features.cues import OPENING, Cue, find_years
from annotator.dating.text_features.terms import MIN_WORDS, Terms
from annotator.dating.training.calibration import Trial, calibrate
from annotator.dating.training.ocr_noise import misread
from annotator.dating.training.ridge import Ridge, choose_vocabulary, quantised, vectors
from annotator.dating.training.training_volume import TrainingVolume
from annotator.errors import AnnotatorError
from annotator.progress import Progress, unwatched
from annotator.text.language import detect_language

MIN_VOLUMES = 20
_FOLDS = 10
_MAX_PERIODS = 48
# Years before the first volume and after the last that a model may still answer with.
_MARGIN = 5
# A portable model is also tried on each of so many stretches of its years, as if it had no volume of that time.
_GAPS = 10
# The most volumes of a fold, of an archive and of such a gap that are dated when it is left out.
_TRIED_OF_FOLD, _TRIED_OF_ARCHIVE, _TRIED_OF_GAP = 120, 250, 18
# The share of volumes that must have a term. Rarer ones tell the subject rather than the time, most of all elsewhere.
_MIN_SHARE, _MIN_PORTABLE_SHARE = 0.005, 0.025
_EXCERPTS = 2000
_PENALTY, _EXCERPT_PENALTY = 0.02, 1.0
_STEPS = 3 * _FOLDS

Mask = NDArray[np.bool_]


def fit(
    volumes: Sequence[TrainingVolume],
    prior: Floats,
    chronons: Chronons = DEFAULT_CHRONONS,
    portable: bool = False,
    progress: Progress = unwatched,
) -> DatingModel:
    """A `portable` model keeps to common terms, also learns each volume as OCR might misread it, and allows for gaps.

    `prior` has the weights of the signs, from which a few volumes will not move it far.
    """
    progress(0, _STEPS)
    learner = _Learner(volumes, portable)
    trials: list[Trial] = []
    for fold in range(_FOLDS):
        progress(_FOLDS + fold, _STEPS)
        trials += learner.try_fold(fold)
    for archive in learner.archives:
        trials += learner.try_archive(archive)
    if portable:
        trials += learner.try_gaps()
    weights, quality, limit = calibrate(trials, learner.timeline, prior, lambda: progress(2 * _FOLDS, _STEPS))
    style = learner.style(without=np.zeros(len(volumes), bool))
    progress(_STEPS, _STEPS)
    languages = _languages(volumes)
    return DatingModel(languages, learner.timeline, chronons, learner.usual_share, style, weights, quality, limit)


class _Learner:
    def __init__(self, volumes: Sequence[TrainingVolume], portable: bool) -> None:
        self._volumes, self._random = volumes, Random(0)
        self._years = np.array([volume.year for volume in volumes])
        if len(volumes) < MIN_VOLUMES or not np.ptp(self._years):
            raise AnnotatorError(
                f"There are {len(volumes)} dated volumes of {len(set(self._years))} different years to learn from; "
                f"training needs {MIN_VOLUMES}, and not all of one year."
            )
        self.archives = sorted({volume.archive for volume in volumes} - {""})
        first, last = int(self._years.min()) - _MARGIN, int(self._years.max()) + _MARGIN
        self.timeline = Timeline(first, last, min(_MAX_PERIODS, (last - first) // 3 + 2))
        # The ways in which each volume is learned: as it is, and perhaps misread.
        self._copies = [
            [volume.text, *([misread(volume.text, volume.year, self._random)] if portable else [])]
            for volume in volumes
        ]
        self._vocabulary = choose_vocabulary(
            ([Terms(text).all() for text in copies] for copies in self._copies),
            max(3, len(volumes) * (_MIN_PORTABLE_SHARE if portable else _MIN_SHARE)),
        )
        shares = [self._vocabulary.known_share(Terms(volume.text).pairs) for volume in volumes]
        self.usual_share = max(float(np.median(shares)), 0.01)
        self._owners, texts, penalties = map(list, zip(*self._lessons(), strict=True))
        lessons = vectors(self._vocabulary, (Terms(text).all() for text in texts))
        self._mean_squares = lessons[: len(volumes)].power(2).mean(0)
        self._ridge = Ridge(lessons, self._targets()[self._owners], np.array(penalties))
        self._folds = np.unique(self._groups(), return_inverse=True)[1] % _FOLDS

    def _lessons(self) -> Iterator[tuple[int, str, float]]:
        """Each text that is learned, with its volume and its penalty. The volumes themselves come first.

        Without the excerpts, shortness itself would be taken for a sign of whichever time has the shortest volumes.
        """
        for copy in zip(*self._copies, strict=True):
            yield from ((index, text, _PENALTY) for index, text in enumerate(copy))
        indices = list(range(len(self._volumes))) * 3
        for index in self._random.sample(indices, min(len(indices), _EXCERPTS)):
            yield index, self._excerpt(self._random.choice(self._copies[index])), _EXCERPT_PENALTY

    def _targets(self) -> Floats:
        """Volumes of thinly covered times count for more, or every strange text would be drawn to the crowded ones."""
        targets = self.timeline.nearness(self._years, 0.5)
        targets /= targets.sum(1, keepdims=True)
        crowding = self.timeline.nearness(self._years, 2.5) @ targets.sum(0)
        return targets / np.sqrt(crowding / crowding.max() + 0.05)[:, None]

    def _groups(self) -> list[str] | NDArray[np.intp]:
        """The volumes that are left out together, as one of them would give away the others."""
        authors = [volume.author for volume in self._volumes]
        if 2 * authors.count("") < len(authors) and len(set(authors)) > _FOLDS:
            return [author or f"\0{index}" for index, author in enumerate(authors)]
        return self._ridge.kinship(len(authors))

    def style(self, without: Mask) -> Style:
        weights, bias = self._ridge.weights(np.flatnonzero(without[self._owners]))
        return quantised(self._vocabulary, weights, bias, self._mean_squares)

    def try_fold(self, fold: int) -> Iterator[Trial]:
        return self._try(self._folds == fold, self._folds == fold, _TRIED_OF_FOLD, counts=True)

    def try_archive(self, archive: str) -> Iterator[Trial]:
        """Only those of its volumes are dated whose time the other archives cover."""
        inside = np.array([volume.archive == archive for volume in self._volumes])
        neighbours = (np.abs(self._years[:, None] - self._years[~inside]) <= 10).sum(1)
        return self._try(inside, inside & (neighbours >= len(self._years) / 150), _TRIED_OF_ARCHIVE, counts=False)

    def try_gaps(self) -> Iterator[Trial]:
        """Texts of a time that the volumes hardly cover are drawn to the times around it, which ranges allow for."""
        stretches = (self._years - self.timeline.first) * _GAPS // len(self.timeline.years)
        for stretch in np.unique(stretches)[1:-1]:
            yield from self._try(stretches == stretch, stretches == stretch, _TRIED_OF_GAP, counts=False)

    def _try(self, left_out: Mask, tried: Mask, most: int, counts: bool) -> Iterator[Trial]:
        """Each volume whole, as if it named no year, without its opening, and in an excerpt: ranges must suit all."""
        if not tried.any():
            return
        style, indices = self.style(left_out), np.flatnonzero(tried).tolist()
        for index in self._random.sample(indices, min(len(indices), most)):
            volume, fold = self._volumes[index], self._folds[index]
            yield Trial(self._signs(style, volume.text, volume.cues), volume.year, fold, counts)
            if volume.cues:
                yield Trial(self._signs(style, volume.text, []), volume.year, fold, False)
            copy = self._random.choice(self._copies[index])
            body = copy[min(OPENING, len(copy) // 2) :]
            for part in (body, self._excerpt(body)):
                if len(Terms(part).words) >= MIN_WORDS:
                    yield Trial(self._signs(style, part, find_years(part)), volume.year, fold, False)

    def _signs(self, style: Style, text: str, cues: list[Cue]) -> Signs:
        terms = Terms(text)
        familiarity = self._vocabulary.known_share(terms.pairs) / self.usual_share
        return signs(self.timeline, style, terms, familiarity, text, cues)

    def _excerpt(self, text: str) -> str:
        """From a note's length to a chapter's."""
        length = min(len(text), int(300 * 50 ** self._random.random()))
        start = self._random.randint(0, len(text) - length)
        return text[start : start + length]


def _languages(volumes: Sequence[TrainingVolume]) -> tuple[str, ...]:
    found = Counter(detect_language(volume.text) for volume in volumes[:: max(1, len(volumes) // 200)])
    return tuple(language for language, count in found.most_common() if count >= 0.1 * found.total())
