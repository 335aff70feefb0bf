"""Which model suits a text, or why none does: its language, its years, its length."""

from functools import cache

import numpy as np

from annotator.dating.models.dating_model import SHIPPED_LANGUAGES, DatingModel, shipped_model
from annotator.dating.models.style_model import TermIndex
from annotator.dating.text_features.cues import OPENING, Cue, cue_context
from annotator.dating.text_features.terms import MIN_WORDS, HashedTerms, distinct_terms
from annotator.text.language import LANGUAGES, detect_language

# These bounds were set by hand.
# A text is surely in a model's language if the model knows this share of its word pairs,
_SURE_SHARE = 0.25
# or, of its distinct pairs, this share plus this margin over the root of their number.
_SURE_DISTINCT_SHARE, _SURE_MARGIN = 0.025, 1.5
# Below this a text is not dated, whatever its language.
_MIN_FAMILIARITY = 0.15
# A text of so many openings' length is a whole book, whose first and last leaves may bear a library's stamps.
_BOOK_OPENINGS = 10
# A text with so many different words of the list below is modern.
_MIN_MODERN_WORDS = 3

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
    """A text cannot be dated. The argument is a clause that says why, and `str` makes a sentence of it."""

    def __str__(self) -> str:
        return f"Cannot tell: {self.args[0]}."


def choose_model(
    text: str, terms: HashedTerms, language: str | None, own: DatingModel | None
) -> tuple[DatingModel, float]:
    """The user's `own` model or the shipped one that suits the text, with the text's familiarity to it.

    Raises `CannotTell` if the text is too short, or in no language of the models.
    """
    if len(terms.words) < MIN_WORDS:
        raise CannotTell(f"the text has {len(terms.words)} words, and dating needs {MIN_WORDS}")
    known = own.languages if own else SHIPPED_LANGUAGES
    if language and language not in known:
        raise CannotTell(f"the text is in {_language_names(language)}, which is not {_language_names(*known)}")
    familiarities = {}
    for model in [own] if own else map(shipped_model, [language] if language else known):
        familiarities[model] = model.familiarity(terms)
        if _surely_suits(model, terms, familiarities[model]):
            return model, familiarities[model]
    # Only a doubtful text needs the detection of language, which takes half a second to load.
    for model, familiarity in familiarities.items():
        if familiarity >= _MIN_FAMILIARITY and (language or detect_language(text)) in model.languages:
            return model, familiarity
    raise CannotTell(
        f"too little of the text reads like printed {_language_names(*([language] if language else known))}"
    )


def _surely_suits(model: DatingModel, terms: HashedTerms, familiarity: float) -> bool:
    """Whether the model knows so many of the word pairs that the language need not be detected."""
    if familiarity * model.usual_share > _SURE_SHARE:
        return True
    # Neighbours such as Spanish and French have a few very common pairs alike, so each pair counts once.
    # In other languages the share then falls with the root of the length, and stays under this bound.
    distinct = distinct_terms(terms.pairs)
    return model.style.index.known_share(distinct) > _SURE_DISTINCT_SHARE + _SURE_MARGIN / len(distinct) ** 0.5


def _language_names(*languages: str) -> str:
    *others, last = (LANGUAGES.get(language, language) for language in languages)
    return f"{', '.join(others)} or {last}" if others else last


def outside_years(model: DatingModel, reason: str) -> CannotTell:
    """The refusal of a text that `reason` places outside the model's years."""
    return CannotTell(f"{reason}, and the model knows only the years {model.grid.first} to {model.grid.last}")


def check_years(model: DatingModel, text: str, terms: HashedTerms, cues: list[Cue]) -> None:
    """Raise `CannotTell` if modern words, the imprint or the years named place the text outside the model's years.

    The style model cannot notice this, as it always finds one of its own years.
    """
    first, last = model.grid.first, model.grid.last
    if last < _MODERN_YEAR and _is_modern(terms):
        raise outside_years(model, f"the text has words from after {_MODERN_YEAR}")
    sure = [cue for cue in cues if cue.form in ("digits", "roman")]
    if all(first <= cue.year <= last for cue in sure):
        return
    imprints = [cue.year for cue in sure if cue.start < OPENING and cue_context(text, cue).is_imprint]
    if imprints and not any(first <= year <= last for year in imprints):
        raise outside_years(model, f"the imprint seems to say {imprints[0]}")
    edge = OPENING if len(text) > _BOOK_OPENINGS * OPENING else 0
    inner = [cue.year for cue in sure if edge <= cue.start < len(text) - edge]
    later = [year for year in inner if year > last]
    if not imprints and len(set(later)) > 1 and 2 * len(later) > len(inner):
        raise outside_years(model, f"the text names years up to {max(later)}")


def _is_modern(terms: HashedTerms) -> bool:
    rows, known = _modern_words().find(terms.words)
    return len(set(rows[np.flatnonzero(known)].tolist())) >= _MIN_MODERN_WORDS


@cache
def _modern_words() -> TermIndex:
    return TermIndex(HashedTerms(_MODERN_WORDS).words)
