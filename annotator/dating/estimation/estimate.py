"""The date of one text: a year, a range and the evidence, or why there is none."""

from dataclasses import dataclass, field

import numpy as np

from annotator.dating.chronons import Chronons
from annotator.dating.estimation.date_evidence import (
    Evidence,
    imprint_evidence,
    latest_year_evidence,
    spelling_evidence,
)
from annotator.dating.estimation.model_scope import CannotTell, check_years, choose_model, outside_years
from annotator.dating.models.dating_model import DatingModel
from annotator.dating.models.year_features import year_features
from annotator.dating.models.year_model import RANGE_QUANTILES, predict_proba, quantile_years
from annotator.dating.text_features.boilerplate import book_span
from annotator.dating.text_features.cues import find_years
from annotator.dating.text_features.terms import HashedTerms, normalise_text

# Both are in years, and were set by hand.
_MIN_AUTHOR_AGE = 10
_MAX_RANGE = 200


@dataclass(frozen=True)
class Estimate:
    """When a text was printed. If `year` is None, `problem` says why and the other fields are empty.

    Four in five true years lie from `earliest` to `latest`. `chronon` is the label of the year's chronon, and `spread`
    the probability of each chronon in the model's years, in order of time. `language` is that of the model used.
    """

    year: int | None = None
    earliest: int | None = None
    latest: int | None = None
    chronon: str = ""
    spread: dict[str, float] = field(default_factory=dict)
    evidence: list[Evidence] = field(default_factory=list)
    problem: str = ""
    language: str = ""


def date_text(
    text: str, language: str | None = None, model: DatingModel | None = None, chronons: Chronons | None = None
) -> Estimate:
    """Estimate when `text` was printed.

    `language` is a code such as "de", and None detects it. `model` comes from `load_model`, and None takes the shipped
    one of that language. `chronons` come from `read_chronons`, and None takes the model's own.

    Returns an `Estimate`. A text that cannot be dated raises nothing: its estimate has no year, and a `problem`.
    """
    try:
        distribution = YearDistribution(text, language, model)
    except CannotTell as reason:
        return Estimate(problem=str(reason))
    chronons = chronons or distribution.model.chronons
    return Estimate(
        distribution.year,
        distribution.earliest,
        distribution.latest,
        chronons.label(distribution.year),
        distribution.by_chronon(chronons),
        distribution.evidence_of_years() + distribution.evidence_of_spelling(),
        language=distribution.language,
    )


class YearDistribution:
    """The `probabilities` of a model's `years` for one text, with their median `year` and their range.

    `born` is the author's year of birth. Raises `CannotTell` if the text cannot be dated.
    """

    def __init__(self, text: str, language: str | None, model: DatingModel | None, born: int | None = None) -> None:
        self._start, end = book_span(text)
        self._book = text[self._start : end]
        normalised = normalise_text(self._book)
        terms, cues = HashedTerms(normalised), find_years(normalised)
        self.model, familiarity = choose_model(normalised, terms, language, model)
        check_years(self.model, normalised, terms, cues)
        # Evidence points into the text as it was given.
        self._cues = cues if normalised == self._book else find_years(self._book)
        self.language = ", ".join(self.model.languages)
        self.years = self.model.grid.years
        features = year_features(self.model.grid, self.model.style, terms, familiarity, normalised, cues)
        self.probabilities = predict_proba(self.model.weights, features)
        if born is not None:
            self._bound_by_birth(born)
        self.earliest, self.year, self.latest = quantile_years(self.years, self.probabilities, RANGE_QUANTILES)
        if self.latest - self.earliest > _MAX_RANGE:
            raise CannotTell(f"the text says so little that any year from {self.earliest} to {self.latest} would fit")

    def _bound_by_birth(self, born: int) -> None:
        """Rule out the years before the author could write. Death rules out none, as books are reprinted."""
        self.probabilities[self.years < born + _MIN_AUTHOR_AGE] = 0
        if not self.probabilities.any():
            raise outside_years(self.model, f"the author was born in {born}")
        self.probabilities /= self.probabilities.sum()

    def by_chronon(self, chronons: Chronons) -> dict[str, float]:
        """The probability of each chronon that holds one of the model's years, by its label."""
        indices = chronons.index(self.years)
        sums = np.bincount(indices, self.probabilities).tolist()
        return {chronons.labels[index]: sums[index] for index in range(indices[0], indices[-1] + 1)}

    def evidence_of_years(self) -> list[Evidence]:
        """The imprint and the latest year mentioned, where the text has them."""
        imprint = imprint_evidence(self._book, self._cues, self.year)
        return self._in_whole_text(imprint + latest_year_evidence(self._cues, self.latest))

    def evidence_of_spelling(self) -> list[Evidence]:
        """The words that speak most for the estimated year."""
        return self._in_whole_text(spelling_evidence(self._book, self.model, self.year))

    def _in_whole_text(self, found: list[Evidence]) -> list[Evidence]:
        return [Evidence(self._start + start, self._start + end, what) for start, end, what in found]
