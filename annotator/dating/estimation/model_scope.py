"""Which model suits a text, or why none does: its language, its years, its length."""

from functools import cache

import numpy as np

from annotator.dating.models.dating_model import SHIPPED_LANGUAGES, DatingModel, shipped_model
from annotator.dating.models.style_model import Vocabulary
from annotator.dating.text_features.cues import OPENING, Cue, traits
from annotator.dating.text_features.terms import MIN_WORDS, Terms, count_terms
from annotator.text.language import LANGUAGES, detect_language

# No text in another language has this share of its pairs of words in a model's vocabulary.
_SURE_SHARE = 0.25
_LEAST_FAMILIARITY = 0.15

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
    known = own.languages if own else SHIPPED_LANGUAGES
    if language and language not in known:
        raise CannotTell(f"the text is in {_name(language)}, which is not {_name(*known)}")
    familiarities = {}
    for model in [own] if own else map(shipped_model, [language] if language else known):
        familiarities[model] = model.familiarity(terms)
        if _surely_suits(model, terms, familiarities[model]):
            return model, familiarities[model]
    # Only a doubtful text needs the detection of language, which takes half a second to load.
    for model, familiarity in familiarities.items():
        if familiarity >= _LEAST_FAMILIARITY and (language or detect_language(text)) in model.languages:
            return model, familiarity
    raise CannotTell(f"too little of the text reads like printed {_name(*([language] if language else known))}")


def _surely_suits(model: DatingModel, terms: Terms, familiarity: float) -> bool:
    if familiarity * model.usual_share > _SURE_SHARE:
        return True
    # Neighbours such as Spanish and French have a few very common pairs alike, so each pair counts once.
    # In other languages the share then falls with the root of the length, and stays under this bound.
    distinct = count_terms(terms.pairs)[0]
    return model.style.vocabulary.known_share(distinct) > 0.025 + 1.5 / len(distinct) ** 0.5


def _name(*languages: str) -> str:
    *others, last = (LANGUAGES.get(language, language) for language in languages)
    return f"{', '.join(others)} or {last}" if others else last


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
