"""The features and the classifiers of Guo et al. (2015), under stratified cross-validation."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import StratifiedKFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from annotator.dating import Chronons
from annotator.dating.training.training_volume import TrainingVolume
from annotator.errors import AnnotatorError
from annotator.experiments.dating_profiles import (
    TERM_TYPES,
    ChrononProfiles,
    Float64s,
    chronon_counts,
    count_terms,
    similarities_by_fold,
)

# The paper's folds, and the forms and the last of the years that it reads.
FOLDS = 10
PAPER_FORMS = ("digits", "repaired")
_LAST_YEAR = 2000
# These were set by hand.
_TERMS_SHOWN = 5
_MAX_GENRES = 50
_MIN_LEAF = 5
_TOLERANCE = 1e-3


class Setup(NamedTuple):
    """A classifier and its features. `cues` may hold "FD", "DD", "catalogue", and "numerals" to widen the first two."""

    classifier: str = "LR"
    cues: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    metric: str = "NLLR"
    weighted: bool = True
    smoothing: str = "Jelinek-Mercer"
    scaled: bool = True


class ChrononScores(NamedTuple):
    """Percentages, weighted by the size of the chronons unless macro, and an error in years."""

    f_score: float
    precision: float
    recall: float
    macro_f: float
    error: float


class CrossValidation:
    """Works out the volumes' folds and features once, and scores any `Setup` on them.

    Chronons that hold no volume are left out. Raises `AnnotatorError` if fewer than two hold a volume for each fold.
    """

    def __init__(self, volumes: Sequence[TrainingVolume], chronons: Chronons, step: Callable[[], None]) -> None:
        self.volumes, self._chronons = volumes, chronons
        self.years = np.array([volume.year for volume in volumes], int)
        self._used, self.labels, self.sizes = np.unique(
            chronons.index(self.years), return_inverse=True, return_counts=True
        )
        if len(self._used) < 2 or np.sort(self.sizes)[-2] < FOLDS:
            raise AnnotatorError(
                f"Fewer than two chronons hold {FOLDS} of the {len(volumes)} dated volumes; "
                "give more volumes, or choose other chronons."
            )
        self.names = [chronons.labels[chronon] for chronon in self._used]
        self._middles = np.array([np.median(self.years[self.labels == label]) for label in range(len(self._used))])
        self.folds = _stratified_folds(self.labels)
        self.similarities, self.ranked_terms = {}, {}
        for kind, terms in zip(TERM_TYPES, count_terms([volume.text for volume in volumes]), strict=True):
            self.similarities[kind] = similarities_by_fold(terms.counts, self.labels, self.folds, step)
            ranked = ChrononProfiles(chronon_counts(terms.counts, self.labels, len(self._used))).distinctive()
            self.ranked_terms[kind] = (
                [terms.name(term) for term in ranked[:_TERMS_SHOWN]],
                [terms.name(term) for term in ranked[::-1][:_TERMS_SHOWN]],
            )

    def _temporal_cues(self, numerals: bool) -> dict[str, Float64s]:
        """First date (FD) and date distribution (DD), each with a row for a volume and a column for a chronon."""
        first, spread = np.zeros((2, len(self.volumes), len(self._chronons)))
        for row, volume in enumerate(self.volumes):
            years = [
                cue.year for cue in volume.cues if cue.year <= _LAST_YEAR and (numerals or cue.form in PAPER_FORMS)
            ]
            if years:
                first[row, self._chronons.index(years[0])] = 1
                spread[row] = np.bincount(self._chronons.index(years), minlength=len(self._chronons)) / len(years)
        return {"FD": first, "DD": spread}

    def catalogue_features(self) -> Float64s:
        """Columns for the genre, the chronons of the author's birth and death, and those before the birth."""
        records = [volume.record for volume in self.volumes]
        genres = np.array([record.genre.casefold() if record else "" for record in records])
        lives = [(record.birth, record.death) if record else (None, None) for record in records]
        births, deaths = np.array(lives, float).T
        chronons = np.arange(len(self._chronons))
        born, died = (np.where(np.isnan(years), -1, self._chronons.index(years))[:, None] for years in (births, deaths))
        names, counts = np.unique(genres[genres != ""], return_counts=True)
        common = names[np.argsort(-counts)[:_MAX_GENRES]]
        return np.hstack([genres[:, None] == common, born == chronons, died == chronons, born > chronons], dtype=float)

    def score(self, setup: Setup) -> ChrononScores:
        """Classify each fold after training on the others, and score all the answers together."""
        cues = self._temporal_cues("numerals" in setup.cues) if setup.cues else {}
        if "catalogue" in setup.cues:
            cues["catalogue"] = self.catalogue_features()
        found = np.zeros_like(self.labels)
        for fold in range(FOLDS):
            key = setup.metric, setup.weighted, setup.smoothing
            columns = [cues[cue] for cue in setup.cues if cue in cues]
            features = np.hstack(columns + [self.similarities[kind][key][fold] for kind in setup.terms])
            train, test = self.folds != fold, self.folds == fold
            if setup.scaled and setup.classifier != "BL":
                features = StandardScaler().fit(features[train]).transform(features)
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                found[test] = self._classify(setup.classifier, features, train, features[test])
        precision, recall, f_scores, _ = precision_recall_fscore_support(self.labels, found, zero_division=0)
        weighted = [100 * np.average(each, weights=self.sizes) for each in (f_scores, precision, recall)]
        error = np.abs(self._middles[found] - self.years).mean()
        return ChrononScores._make(map(float, (*weighted, 100 * f_scores.mean(), error)))

    def _classify(
        self, classifier: str, features: Float64s, train: NDArray[np.bool_], tested: Float64s
    ) -> NDArray[np.intp]:
        seen, labels = features[train], self.labels[train]
        match classifier:
            case "BL":
                first = tested[:, : len(self._chronons)]
                return np.where(first.any(1), self._nearest_label(first.argmax(1)), np.bincount(labels).argmax())
            case "ordinal":
                return _ordinal(seen, labels, tested)
            case "regression tree":
                tree = DecisionTreeRegressor(min_samples_leaf=_MIN_LEAF, random_state=0).fit(seen, self.years[train])
                return self._nearest_label(self._chronons.index(tree.predict(tested)))
        return _CLASSIFIERS[classifier]().fit(seen, labels).predict(tested)

    def _nearest_label(self, chronons: NDArray[np.intp]) -> NDArray[np.intp]:
        """For each chronon, the label of the nearest one that holds volumes."""
        return np.abs(chronons[:, None] - self._used).argmin(1)


def _stratified_folds(labels: NDArray[np.intp]) -> NDArray[np.intp]:
    folds, splitter = np.zeros_like(labels), StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    # It warns of chronons that have fewer volumes than there are folds.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        for fold, (_, test) in enumerate(splitter.split(labels, labels)):
            folds[test] = fold
    return folds


def _logistic() -> Any:
    return LogisticRegression(solver="liblinear", tol=_TOLERANCE, random_state=0)


_CLASSIFIERS: dict[str, Callable[[], Any]] = {
    "LR": lambda: OneVsRestClassifier(_logistic()),
    "DT": lambda: DecisionTreeClassifier(random_state=0),
    "SVM": lambda: LinearSVC(dual=False, tol=_TOLERANCE),
}


def _ordinal(seen: Float64s, labels: NDArray[np.intp], tested: Float64s) -> NDArray[np.intp]:
    """One logistic regression for each border between chronons; a volume lies after as many as say so."""
    found = np.full(len(tested), labels.min())
    for border in range(labels.min(), labels.max()):
        found += _logistic().fit(seen, labels > border).predict(tested)
    return found
