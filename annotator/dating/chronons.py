"""Chronons: the spans of years into which volumes are sorted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from annotator.errors import AnnotatorError

# The default chronons have this width, and span about the years of the shipped models. Set by hand.
_DEFAULT_WIDTH, _DEFAULT_FIRST, _DEFAULT_LAST = 25, 1470, 1930


@dataclass(frozen=True)
class Chronons:
    """A division of all years. `starts` has the first year of every chronon but the first. Both ends are open."""

    starts: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.starts) + 1

    @cached_property
    def labels(self) -> tuple[str, ...]:
        closed = (f"{start}–{end - 1}" if end - start > 1 else str(start) for start, end in pairwise(self.starts))
        return f"before {self.starts[0]}", *closed, f"from {self.starts[-1]}"

    def index(self, years: ArrayLike) -> NDArray[np.intp]:
        """The number of each year's chronon."""
        return np.searchsorted(self.starts, np.asarray(years), side="right")

    def label(self, year: int) -> str:
        """The name of the year's chronon, such as "1625–1649"."""
        return self.labels[self.index(year)]


def fixed_width(width: int, first: int = _DEFAULT_FIRST, last: int = _DEFAULT_LAST) -> Chronons:
    """Chronons that begin at round years and together span `first` to `last`."""
    start = (first // width + 1) * width
    return Chronons(tuple(range(start, max(start, last) + 1, width)))


def equal_frequency(count: int, years: Sequence[int]) -> Chronons:
    """Chronons with about as many of `years` each. One year is never parted, so there may be fewer than `count`."""
    ordered = sorted(years)
    starts = {ordered[len(ordered) * part // count] for part in range(1, count)} - {ordered[0]}
    return Chronons(tuple(sorted(starts)) or (ordered[0] + 1,))


DEFAULT_CHRONONS = fixed_width(_DEFAULT_WIDTH)
# Table 1 of Guo et al. (2015).
HATHITRUST_CHRONONS = Chronons((1840, 1861, 1877, 1888, 1896, 1902, 1907, 1911, 1915, 1919, 1923))


def read_chronons(written: str, years: Sequence[int] = ()) -> Chronons:
    """The chronons `written` as "hathitrust", a width ("25"), "equal:12", or starting years ("1517,1618,1648").

    `years` are those of the volumes, where they are known. Raises `AnnotatorError` for anything else, and for
    "equal:" without years.
    """
    choice = written.strip().lower()
    if choice == "hathitrust":
        return HATHITRUST_CHRONONS
    if re.fullmatch(r"[1-9][0-9]{0,2}", choice):
        return fixed_width(int(choice), min(years), max(years)) if years else fixed_width(int(choice))
    if re.fullmatch(r"[0-9]{4}(?:[,;\s]+[0-9]{3,4})*|[0-9]{3}(?:[,;\s]+[0-9]{3,4})+", choice):
        return Chronons(tuple(sorted(set(map(int, re.findall("[0-9]+", choice))))))
    if equal := re.fullmatch(r"equal:([2-9]|[1-9][0-9])", choice):
        if not years:
            raise AnnotatorError(f"The chronons {written!r} need dated volumes; choose them when you train a model.")
        return equal_frequency(int(equal[1]), years)
    raise AnnotatorError(
        f"{written!r} names no chronons; write a width (25), starting years (1517,1618,1648), equal:12 or hathitrust."
    )
