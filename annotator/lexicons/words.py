"""The shipped word lists."""

import gzip
import re
from collections.abc import Mapping
from functools import cache

from annotator.errors import AnnotatorError
from annotator.files import resource
from annotator.text import fold

KINDS = ("place", "given_name", "surname", "role", "org", "place_head")

_WORD = re.compile(r"\w+")


def name_key(name: str) -> str:
    """A name as the lexicons hold it: its folded words, without punctuation, joined by one space."""
    return " ".join(_WORD.findall(fold(name)))


def read_rows(*path: str) -> list[str]:
    return gzip.decompress(resource(*path).read_bytes()).decode().split("\n")


def _table(name: str) -> list[list[str]]:
    return [row.split("\t") for row in read_rows("lexicons", f"{name}.tsv.gz")]


@cache
def lexicon(kind: str) -> Mapping[str, float]:
    """How strongly, from 0 to 1, each `name_key` speaks for a kind of name."""
    if kind not in KINDS:
        raise AnnotatorError(f"There is no lexicon {kind!r}; choose one of {', '.join(KINDS)}.")
    strengths: dict[str, float] = {}
    for strength, *keys in _table(kind):
        strengths.update(dict.fromkeys(keys, float(strength)))
    return strengths


@cache
def stop_words(language: str) -> frozenset[str]:
    """The folded function words of a language, old spellings included; none for an unknown language."""
    return frozenset(word for code, *words in _table("stop_words") if code == language for word in words)


@cache
def given_name_roots() -> Mapping[str, str]:
    """For each folded form of a given name, the form that stands for all: Hans and Jean lead to Johannes."""
    return {form: forms[0] for forms in reversed(_table("given_name_forms")) for form in forms}
