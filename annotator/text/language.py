"""The language of a text."""

import re
from collections import Counter
from functools import cache
from typing import Any

from annotator.errors import AnnotatorError

# Only those that early European print and manuscript used widely: among all that the model knows, old
# spelling is taken for a small neighbour, such as Luxembourgish or Afrikaans.
LANGUAGES = {
    "cs": "Czech",
    "da": "Danish",
    "nl": "Dutch",
    "en": "English",
    "fi": "Finnish",
    "fr": "French",
    "de": "German",
    "el": "Greek",
    "hu": "Hungarian",
    "it": "Italian",
    "la": "Latin",
    "pl": "Polish",
    "pt": "Portuguese",
    "ru": "Russian",
    "es": "Spanish",
    "sv": "Swedish",
}

_OTHER_NAMES = {name.lower(): code for code, name in LANGUAGES.items()}
_OTHER_NAMES |= {"deu": "de", "ger": "de", "gmh": "de", "eng": "en", "enm": "en", "fra": "fr", "fre": "fr", "frm": "fr"}
_OTHER_NAMES |= {"lat": "la", "nld": "nl", "dut": "nl", "dum": "nl", "ita": "it", "spa": "es"}

# Common words that none of the other languages uses much, in old spellings too.
_STOP_WORDS = {
    "de": "und vnd vnnd ist nicht auch auf auff sich mit von ein eine einen zu ich wir sie das daß dass nach oder",
    "en": "the and that with which this from have haue they their was were not but you his it",
    "fr": "les dans pour une vne pas sur vous nous aux avec auec cette ceste ont sont au plus",
    "la": "quod quae cum ut vt sed atque esse sunt etiam enim autem quam hoc quibus",
    "nl": "het een ende van zijn sijn niet met dat voor aan aen ook oock uit uyt naar",
    "it": "che di della delle gli nel nella sono questo più",
    "es": "el los las y pero muy",
}
_WORD = re.compile(r"[\w\u0300-\u036f]+")
# What the stop words of a language must reach: a number, a share of all words, and a multiple of the runner-up's.
# These and the size of the excerpt were set by hand.
_LEAST_COUNT, _LEAST_SHARE, _LEAD = 8, 0.05, 3

_PASSAGES = 8
_PASSAGE_LENGTH = 400  # characters


def code_of(language: str) -> str:
    """Return the code for a language's name or tag: German, deu and de-AT all give de."""
    first = language.strip().lower().replace("_", "-").partition("-")[0]
    return _OTHER_NAMES.get(first, first)


def checked_code(language: str) -> str:
    """Return `code_of` a language. Raises `AnnotatorError` if that is no code, as for a misspelt name."""
    code = code_of(language)
    if not (code.isalpha() and len(code) in (2, 3)):
        raise AnnotatorError(f"The language {language!r} is unknown; give its code, such as de or en.")
    return code


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(list(LANGUAGES))
    return identifier


def detect_language(text: str) -> str:
    """Return the ISO 639-1 code, judged on passages from all over the text, since a preface may be in Latin."""
    stride = max(_PASSAGE_LENGTH, len(text) // _PASSAGES)
    excerpt = " ".join(text[start : start + _PASSAGE_LENGTH] for start in range(0, len(text), stride))
    excerpt = excerpt.replace("ſ", "s").replace("\u0364", "\u0308")
    return _by_stop_words(excerpt) or _identifier().classify(excerpt)[0]


def _by_stop_words(text: str) -> str:
    """Return the language whose stop words clearly lead, or "". It is asked first, as py3langid takes 0.9 s to load."""
    words = Counter(_WORD.findall(text.lower()))
    counts = Counter({code: sum(words[word] for word in common.split()) for code, common in _STOP_WORDS.items()})
    (code, most), (_, second) = counts.most_common(2)
    return code if most >= max(_LEAST_COUNT, _LEAST_SHARE * words.total(), _LEAD * second) else ""
