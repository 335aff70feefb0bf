"""The rules by which spellings are made alike, as far as `fold`, dates and names share them.

Each of the three adds a table of its own. Shipped models and word lists were made with their results, so a change
here or to a table means building those anew.
"""

import re
from collections.abc import Callable, Mapping
from functools import partial

Rule = Callable[[str], str]

# Letters that Unicode does not decompose.
LIGATURES = {"æ": "a", "œ": "o", "ø": "o", "ꝛ": "r", "ʒ": "z"}


def replacing(pattern: str, replacement: str) -> Rule:
    """Return a rule that replaces each match of a regular expression."""
    return partial(re.compile(pattern).sub, replacement)


def replacing_clusters(clusters: Mapping[str, str]) -> Rule:
    """Return a rule that replaces groups of letters in one pass. Where two match, the earlier in `clusters` wins."""
    return partial(re.compile("|".join(clusters)).sub, lambda found: clusters[found[0]])


def replacing_letters(letters: Mapping[str, str]) -> Rule:
    """Return a rule that replaces single letters."""
    table = str.maketrans(dict(letters))
    return lambda word: word.translate(table)


def in_turn(*rules: Rule) -> Rule:
    """Return a rule that applies each of these to the result of the one before."""

    def apply(word: str) -> str:
        for rule in rules:
            word = rule(word)
        return word

    return apply


without_accents = replacing(r"[\u0300-\u036f\u1dc0-\u1dff]", "")  # of a decomposed word
without_doubles = replacing(r"(.)\1+", r"\1")
