"""What one cycle keeps for the next: the corpus and its features, which may take hundreds of megabytes."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from annotator.lexicons import free_user_dictionaries

Result = TypeVar("Result")

_clearers: list[Callable[[], None]] = []


def kept(most: int) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """Like `lru_cache`, but `free_corpora` empties it."""

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        cached = lru_cache(most)(function)
        _clearers.append(cached.cache_clear)
        return cached

    return decorate


def free_corpora() -> None:
    for clear in _clearers:
        clear()


def free_all() -> None:
    free_corpora()
    free_user_dictionaries()
