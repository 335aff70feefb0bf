"""Which model suits a text, or why none does: its language, its years, its length."""

from functools import cache

import numpy as np

from annotator.dating.cues import OPENING, Cue, traits
from annotator.dating.model import SHIPPED_LANGUAGES, DatingModel, shipped_model
from annotator.dating.style import Vocabulary
from annotator.dating.terms import MIN_WORDS, Terms, count_terms
from annotator.text.language import LANGUAGES, detect_language

# No text in another language has this share of its pairs of words in a model's vocabulary.
_SURE_SHARE = 0.2
# Nor, if it is long, this share of its distinct pairs: Spanish and French have just a few common ones alike.
_SURE_DISTINCT_SHARE, _LONG = 0.07, 1000
_LEAST_FAMILIARITY = 0.1

# Model-written: words that were hardly printed before 1950.
_MODERN_YEAR = 1950
_MODERN_WORDS = """
software computers internet Internet online website websites email emails blog database databases dataset
datasets smartphone smartphones laptop apps download downloaded videos television DNA lifestyle teenager
teenagers workplace globalization globalisation sustainability feedback interface mainstream healthcare spokesperson
Facebook Twitter YouTube Wikipedia COVID Covid NATO CEO implemented runtime browser supermarket airport
Software Computer Computern Online Webseite Website Datenbank Smartphone Fernsehen Fernseher Videos DDR CDU
Bundesrepublik Bundesregierung Globalisierung Klimawandel Digitalisierung Supermarkt Flughafen
logiciel logiciels ordinateurs informatique télévision télé vidéo vidéos mondialisation supermarché aéroport médias
"""


class CannotTell(Exception):
    """The text is none for the model. It is made from a clause that says why, and reads as a sentence."""

    def __str__(self) -> str:
        return f"Cannot tell: {self.args[0]}."


def choose_model(text: str, terms: Terms, language: str | None, own: DatingModel | None) -> tuple[DatingModel, float]:
    """The model, and how familiar the text is to it."""
    if len(terms.words) < MIN_WORDS:
        raise CannotTell(f"the text has {len(terms.words)} words, and dating needs {MIN_WORDS}")
    if not language:
        # Most texts are spared the detection of language, which takes half a second to load.
        for model in [own] if own else map(shipped_model, SHIPPED_LANGUAGES):
            if _surely_suits(model, terms, familiarity := model.familiarity(terms)):
                return model, familiarity
        language = detect_language(text)
    known = own.languages if own else SHIPPED_LANGUAGES
    if language not in known:
        raise CannotTell(f"the text seems to be in {_name(language)}, and only {_name(*known)} can be dated")
    model = own or shipped_model(language)
    if (familiarity := model.familiarity(terms)) < _LEAST_FAMILIARITY:
        raise CannotTell(f"too little of the text reads like the {_name(language)} that the model knows")
    return model, familiarity


def _surely_suits(model: DatingModel, terms: Terms, familiarity: float) -> bool:
    share = familiarity * model.usual_share
    if not _SURE_DISTINCT_SHARE < share <= _SURE_SHARE or len(terms.words) < _LONG:
        return share > _SURE_SHARE
    return model.style.vocabulary.known_share(count_terms(terms.pairs)[0]) > _SURE_DISTINCT_SHARE


def _name(*languages: str) -> str:
    *others, last = (LANGUAGES.get(language, language) for language in languages)
    return f"{', '.join(others)} and {last}" if others else last


def outside(model: DatingModel, reason: str) -> CannotTell:
    return CannotTell(f"{reason}, and the model knows only the years {model.timeline.first} to {model.timeline.last}")


def check_years(model: DatingModel, text: str, terms: Terms, cues: list[Cue]) -> None:
    """Style alone always finds one of the model's years, so a text from outside them has to show it otherwise."""
    first, last = model.timeline.first, model.timeline.last
    if last < _MODERN_YEAR and _is_modern(terms):
        raise outside(model, f"the text has words from after {_MODERN_YEAR}")
    sure = [cue for cue in cues if cue.form in ("digits", "roman")]
    if all(first <= cue.year <= last for cue in sure):
        return
    imprints = [cue.year for cue in sure if cue.start < OPENING and traits(text, cue).is_imprint]
    if imprints and not any(first <= year <= last for year in imprints):
        raise outside(model, f"the imprint seems to say {imprints[0]}")
    # Libraries stamp their dates on the first and the last leaves of a book.
    edge = OPENING if len(text) > 10 * OPENING else 0
    inner = [cue.year for cue in sure if edge <= cue.start < len(text) - edge]
    later = [year for year in inner if year > last]
    if not imprints and len(set(later)) > 1 and 2 * len(later) > len(inner):
        raise outside(model, f"the text names years up to {max(later)}")


def _is_modern(terms: Terms) -> bool:
    rows, known = _modern_words().find(terms.words)
    return len(set(rows[np.flatnonzero(known)].tolist())) >= 3


@cache
def _modern_words() -> Vocabulary:
    return Vocabulary(Terms(_MODERN_WORDS).words)
