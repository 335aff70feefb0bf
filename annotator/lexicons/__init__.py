"""Looking spellings up in the shipped and the user's dictionaries."""

from annotator.lexicons.gazetteer import Gazetteer, Place, shipped_gazetteer, user_gazetteer
from annotator.lexicons.words import DICTIONARY, KINDS, given_name_roots, lexicon, name_key, stop_words, user_lexicon

__all__ = [
    "DICTIONARY",
    "KINDS",
    "Gazetteer",
    "Place",
    "given_name_roots",
    "lexicon",
    "name_key",
    "shipped_gazetteer",
    "stop_words",
    "user_gazetteer",
    "user_lexicon",
]
