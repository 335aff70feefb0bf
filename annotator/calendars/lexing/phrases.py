"""Feasts whose names are made of everyday words, and so are known only as a whole: Low Sunday, jeudi saint."""

from collections.abc import Iterable
from functools import cache, lru_cache

from annotator.calendars import tables
from annotator.calendars.lexing.sounds import sound


@lru_cache(maxsize=1 << 16)
def begins_a_phrase(word: str) -> bool:
    return _key(word) in _first_words()


def phrase_name(words: Iterable[str]) -> str:
    """The name by which the table of feasts knows these words, or ""."""
    return _phrases().get(tuple(map(_key, words)), "")


@cache
def longest_phrase() -> int:
    return max(map(len, _phrases()))


@lru_cache(maxsize=1 << 16)
def _key(word: str) -> str:
    return _weekdays().get(sound(word)) or sound(word)


@cache
def _weekdays() -> dict[str, str]:
    """The first spelling of each stands for the others: Low Sonday."""
    days = (forms.split() for language in tables.LANGUAGES for forms in tables.words(language)["weekdays"])
    return {sound(form): forms[0] for forms in days for form in forms}


@cache
def _phrases() -> dict[tuple[str, ...], str]:
    return {tuple(map(_key, form.split("_"))): name for form, name in tables.names().items() if "_" in form}


@cache
def _first_words() -> set[str]:
    return {first for first, *_ in _phrases()}
