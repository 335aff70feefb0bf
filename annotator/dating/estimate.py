"""The date of one text: a year, a range and the evidence, or why there is none."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from annotator.dating.chronons import Chronons
from annotator.dating.cues import OPENING, Cue, find_years, traits
from annotator.dating.model import SHIPPED_LANGUAGES, DatingModel, shipped_model
from annotator.dating.style import Floats
from annotator.dating.terms import Terms, passages, tidy
from annotator.dating.weighing import probabilities, quantiles, signs
from annotator.text.language import LANGUAGES, detect_language

MIN_WORDS = 50
# The quantiles that are given as the earliest year, the year, and the latest.
LEVELS = (0.1, 0.5, 0.9)

# Above the first familiarity a text is surely in the model's language, and below the second it is in none.
_FAMILIAR, _STRANGE = 0.5, 0.1
_YOUNGEST_AUTHOR = 10
_SPELLINGS = 6
_WORD = re.compile(r"(?<![\w\u0300-\u036f])(?<![-¬⸗]\n)(?:[^\W\d_][\u0300-\u036f]*){2,30}+(?![\w¬⸗]|-\s)")


class Evidence(NamedTuple):
    start: int
    end: int
    what: str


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


class CannotTell(Exception):
    """The text is none for the model. The message is a sentence that says why."""


def date_text(
    text: str, language: str | None = None, model: DatingModel | None = None, chronons: Chronons | None = None
) -> Estimate:
    """With no `model`, the shipped one of the text's language is used. With no `chronons`, the model's own are."""
    try:
        dating = Dating(text, language, model)
    except CannotTell as reason:
        return Estimate(problem=str(reason))
    return dating.estimate(chronons, dating.years_named() + dating.spellings())


class Dating:
    """The probability of each of a model's years for one text. `born` is the author's year of birth."""

    def __init__(self, text: str, language: str | None, model: DatingModel | None, born: int | None = None) -> None:
        self._text, self._tidy = text, tidy(text)
        terms = Terms(self._tidy)
        if len(terms.words) < MIN_WORDS:
            raise CannotTell(f"Cannot tell: the text has {len(terms.words)} words, and dating needs {MIN_WORDS}.")
        self.model, familiarity = _choose_model(self._tidy, terms, language, model)
        self.language = ", ".join(self.model.languages)
        self.years = self.model.timeline.years
        self._cues = find_years(self._tidy)
        self._check_years()
        scores = self.model.style.scores(terms.all(self.model.portable))
        found = signs(self.model.timeline, scores, len(terms.words), familiarity, self._tidy, self._cues)
        self.shares: Floats = probabilities(self.model.weights, found)
        # Death is no bound: books are reprinted.
        if born is not None:
            self.shares[self.years < born + _YOUNGEST_AUTHOR] = 0
            if not self.shares.any():
                raise CannotTell(f"Cannot tell: the author was born in {born}, and {self._limits}.")
            self.shares /= self.shares.sum()
        self.earliest, self.year, self.latest = quantiles(self.years, self.shares, LEVELS)

    @property
    def _limits(self) -> str:
        return f"the model knows only the years {self.years[0]} to {self.years[-1]}"

    def _check_years(self) -> None:
        first, last = self.model.timeline.first, self.model.timeline.last
        sure = [cue for cue in self._cues if cue.form in ("digits", "roman")]
        if all(first <= cue.year <= last for cue in sure):
            return
        imprints = [cue.year for cue in sure if cue.start < OPENING and traits(self._tidy, cue).is_imprint]
        if imprints and not any(first <= year <= last for year in imprints):
            raise CannotTell(f"Cannot tell: the imprint seems to say {imprints[0]}, and {self._limits}.")
        later = [cue.year for cue in sure if cue.year > last]
        if not imprints and len(set(later)) > 1 and 2 * len(later) > len(sure):
            raise CannotTell(f"Cannot tell: the text names years up to {max(later)}, and {self._limits}.")

    def estimate(self, chronons: Chronons | None, evidence: list[Evidence]) -> Estimate:
        chronons = chronons or self.model.chronons
        places = chronons.index(self.years)
        shares = np.bincount(places, self.shares).tolist()
        spread = {chronons.labels[place]: shares[place] for place in range(places[0], places[-1] + 1)}
        return Estimate(
            self.year, self.earliest, self.latest, chronons.label(self.year), spread, evidence, language=self.language
        )

    def years_named(self) -> list[Evidence]:
        """Offsets count in the text as it was given."""
        cues = self._cues if self._text == self._tidy else find_years(self._text)
        return self._imprint(cues) + self._latest_year(cues)

    def _imprint(self, cues: list[Cue]) -> list[Evidence]:
        """The imprint is shown even where the style overrules it."""
        opening = [(cue, traits(self._text, cue).is_imprint) for cue in cues if cue.start < OPENING]
        telling = [(cue, is_imprint) for cue, is_imprint in opening if is_imprint or cue.year == self.year]
        if not telling:
            return []
        cue, is_imprint = max(telling, key=lambda found: (found[0].year == self.year, found[1]))
        return [Evidence(cue.start, cue.end, f"{'imprint' if is_imprint else 'year in the opening'}: {cue.year}")]

    def _latest_year(self, cues: list[Cue]) -> list[Evidence]:
        """Numbers that lie far after the estimate are sums and counts."""
        named = [cue for cue in cues if cue.form != "century" and cue.year <= self.latest + 25]
        cue = max(named, key=lambda cue: (cue.year, cue.start), default=None)
        return [Evidence(cue.start, cue.end, f"latest year mentioned: {cue.year}")] if cue else []

    def spellings(self) -> list[Evidence]:
        """The words that speak most for the estimated time, and against the times around it."""
        places: dict[str, tuple[int, int]] = {}
        for start, end in passages(self._text):
            for word in _WORD.finditer(self._text, start, end + 30):
                if word.start() < end:
                    places.setdefault(word[0], word.span())
        # A word in a ligature or under a mark stays one word, so the hashes are in the order of `places`.
        hashes = np.concatenate([Terms(tidy(" ".join(batch))).words for batch in _batches(list(places))])
        near, around = (self.model.timeline.nearness(np.array([self.year]), blur)[0] for blur in (2.5, 8))
        leanings = self.model.style.leanings(hashes, near / near.sum() - around / around.sum())
        words = list(places)
        best = [words[index] for index in np.argsort(-leanings, kind="stable")[:_SPELLINGS] if leanings[index] > 0]
        return [Evidence(*places[word], f"telling spelling: {word}") for word in best]


def _batches(words: list[str]) -> list[list[str]]:
    return [words[start : start + 1000] for start in range(0, len(words) + 1, 1000)]


def _choose_model(text: str, terms: Terms, language: str | None, own: DatingModel | None) -> tuple[DatingModel, float]:
    """The model, and how familiar the text is to it. Most texts are spared the slower detection of language."""
    if not language:
        for model in [own] if own else map(shipped_model, SHIPPED_LANGUAGES):
            if (familiarity := model.familiarity(terms)) > _FAMILIAR:
                return model, familiarity
        language = detect_language(text)
    known = own.languages if own else SHIPPED_LANGUAGES
    if language not in known:
        raise CannotTell(
            f"Cannot tell: the text seems to be in {_name(language)}, and the model knows only "
            f"{', '.join(map(_name, known))}."
        )
    model = own or shipped_model(language)
    if (familiarity := model.familiarity(terms)) < _STRANGE:
        raise CannotTell(f"Cannot tell: too little of the text reads like the {_name(language)} that the model knows.")
    return model, familiarity


def _name(language: str) -> str:
    return LANGUAGES.get(language, language)
