"""The date of one text: a year, a range and the evidence, or why there is none."""

from dataclasses import dataclass, field

import numpy as np

from annotator.dating.chronons import Chronons
from annotator.dating.estimation import date_evidence as evidence
from annotator.dating.estimation.date_evidence import Evidence
from annotator.dating.estimation.model_scope import CannotTell, check_years, choose_model, outside
from annotator.dating.models.dating_model import DatingModel
from annotator.dating.models.year_model import LEVELS, probabilities, quantiles, signs
from annotator.dating.text_features.boilerplate import book_span
from annotator.dating.text_features.cues import find_years
from annotator.dating.text_features.terms import Terms, tidy

_YOUNGEST_AUTHOR = 10
_WIDEST_RANGE = 200


@dataclass(frozen=True)
class Estimate:
    """When a text was printed. Four in five lie from `earliest` to `latest`. With no year, `problem` says why.

    `spread` is the probability of each chronon in the model's years, in order of time.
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
    """With no `model`, the shipped one of the text's language is used. With no `chronons`, the model's own are."""
    try:
        dating = YearDistribution(text, language, model)
    except CannotTell as reason:
        return Estimate(problem=str(reason))
    chronons = chronons or dating.model.chronons
    return Estimate(
        dating.year,
        dating.earliest,
        dating.latest,
        chronons.label(dating.year),
        dating.spread(chronons),
        dating.years_named() + dating.spellings(),
        language=dating.language,
    )


class YearDistribution:
    """The `shares` of probability of a model's `years` for one text. `born` is the author's year of birth."""

    def __init__(self, text: str, language: str | None, model: DatingModel | None, born: int | None = None) -> None:
        self._start, end = book_span(text)
        self._book = text[self._start : end]
        book = tidy(self._book)
        terms, cues = Terms(book), find_years(book)
        self.model, familiarity = choose_model(book, terms, language, model)
        check_years(self.model, book, terms, cues)
        self._cues = cues if book == self._book else find_years(self._book)
        self.language = ", ".join(self.model.languages)
        self.years = self.model.timeline.years
        found = signs(self.model.timeline, self.model.style, terms, familiarity, book, cues)
        self.shares = probabilities(self.model.weights, found)
        if born is not None:
            self._bound_by_birth(born)
        self.earliest, self.year, self.latest = quantiles(self.years, self.shares, LEVELS)
        if self.latest - self.earliest > _WIDEST_RANGE:
            raise CannotTell(f"the text says so little that any year from {self.earliest} to {self.latest} would fit")

    def _bound_by_birth(self, born: int) -> None:
        """Death is no bound: books are reprinted."""
        self.shares[self.years < born + _YOUNGEST_AUTHOR] = 0
        if not self.shares.any():
            raise outside(self.model, f"the author was born in {born}")
        self.shares /= self.shares.sum()

    def spread(self, chronons: Chronons) -> dict[str, float]:
        places = chronons.index(self.years)
        shares = np.bincount(places, self.shares).tolist()
        return {chronons.labels[place]: shares[place] for place in range(places[0], places[-1] + 1)}

    def years_named(self) -> list[Evidence]:
        imprint = evidence.imprint(self._book, self._cues, self.year)
        return self._in_whole_text(imprint + evidence.latest_year(self._cues, self.latest))

    def spellings(self) -> list[Evidence]:
        return self._in_whole_text(evidence.spellings(self._book, self.model, self.year))

    def _in_whole_text(self, found: list[Evidence]) -> list[Evidence]:
        return [Evidence(self._start + start, self._start + end, what) for start, end, what in found]
