"""Following spans into a new version of their text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.text.folding import fold, spelling
from annotator.text.letter_search import LETTER, find_by_letters
from annotator.text.tokens import tokenize

Span = tuple[int, int]
Numbers = NDArray[np.int64]

_UNPAIRED = -1
_SIGN = re.compile(r"(?:\w|\S\Z)[\u0300-\u036f]*")  # a letter, or a punctuation mark that is a token
# The numbers here are set by hand. A passage of so many words that stands once in each version is the same passage,
# even if it has been moved.
_ANCHOR_WORDS = 5
_HASH_MULTIPLIER = 0x2545F4914F6CDD1D  # any large odd number
# Comparing word by word is quadratic, so it is kept for the gaps between anchors.
_MAX_COMPARISONS = 25_000_000
# A corrected word is found from an unchanged one that is at most so many words away.
_REACH = 3
# A longer gap than this has been replaced, unless one word in so many is the same.
_SHORT_GAP, _ONE_IN_COMMON = 10, 3
_ONE_SLIP_FROM, _TWO_SLIPS_FROM = 3, 8  # letters in a name
_NUMBER = re.compile(r"\b\d+\b")
_NUMERAL = re.compile(r"\b(?=\w*(\w)\1)([ivxlcdm]+)(?=[oº°]?\b)")  # with a doubled letter, which folding drops


class Likeness(IntEnum):
    """How the words at a place of the new version compare with those that stood there."""

    SAME = 0  # apart from layout and old spelling
    CORRECTED = 1
    RENUMBERED = 2  # a number differs, and nothing else
    REPLACED = 3


class Followed(NamedTuple):
    start: int
    end: int
    likeness: Likeness


def carry(old_text: str, new_text: str, spans: Iterable[Span]) -> dict[Span, Span]:
    """Return a dictionary from each (start, end) of `old_text` to its place in `new_text`.

    A span is absent if its words are gone, or are more than corrected.
    """
    alignment = Alignment(old_text, new_text)
    followed = {span: alignment.follow(*span) for span in spans}
    return {span: found[:2] for span, found in followed.items() if found and found.likeness <= Likeness.CORRECTED}


class Alignment:
    """Two versions of a text, paired word by word when the first span is followed."""

    def __init__(self, old_text: str, new_text: str) -> None:
        self._old_text, self._new_text = old_text, new_text
        self._is_same = old_text == new_text

    @cached_property
    def _paired(self) -> "tuple[_Words, _Words, _Pairing]":
        numbers: dict[str, int] = {}
        old, new = _Words(self._old_text, numbers), _Words(self._new_text, numbers)
        return old, new, _Pairing(old.numbers, new.numbers)

    def follow(self, start: int, end: int) -> Followed | None:
        """Where a span of the old text is in the new, or None if it has no place there."""
        if self._is_same:
            return Followed(start, end, Likeness.SAME)
        found = self._by_words(start, end)
        return found if found and found.likeness < Likeness.REPLACED else self._by_letters(start, end) or found

    @cached_property
    def _paired_words(self) -> Numbers:
        return np.flatnonzero(self._paired[2].partners != _UNPAIRED)

    def _by_letters(self, start: int, end: int) -> Followed | None:
        """Look for the span's letters between its paired neighbours, where words have been parted or joined."""
        old, new, pairing = self._paired
        paired = self._paired_words
        before = bisect_left(paired, bisect_right(old.ends, start)) - 1
        after = bisect_left(paired, bisect_left(old.starts, end))
        old_range, new_range = [0, len(self._old_text)], [0, len(self._new_text)]
        if before >= 0:
            old_range[0], new_range[0] = old.starts[paired[before]], new.starts[pairing.partners[paired[before]]]
        if after < len(paired):
            old_range[1], new_range[1] = old.ends[paired[after]], new.ends[pairing.partners[paired[after]]]
        found = find_by_letters(self._old_text, (start, end), range(*old_range), self._new_text, range(*new_range))
        return Followed(*found, Likeness.SAME) if found else None

    def _by_words(self, start: int, end: int) -> Followed | None:
        old, new, pairing = self._paired
        first, last = bisect_right(old.ends, start), bisect_left(old.starts, end) - 1
        if first > last:
            return None
        moved = int(pairing.partners[first])
        moved_last, likeness = moved + last - first, Likeness.SAME
        if moved == _UNPAIRED or not np.array_equal(old.numbers[first : last + 1], new.numbers[moved : moved_last + 1]):
            if not (place := pairing.place_of(first, last)):
                return None
            moved, moved_last = place
            likeness = _likeness(old.written(first, last), new.written(*place))
        if start <= old.starts[first] and end >= old.ends[last]:
            return Followed(int(new.starts[moved]), int(new.ends[moved_last]), likeness)
        # An edge inside a word is found by counting letters, as a hyphen or an accent may be written otherwise.
        for pattern in (_SIGN, LETTER):
            if len(before := old.letters(first, last, pattern)) == len(now := new.letters(moved, moved_last, pattern)):
                break
        else:
            return None
        inside = [letter for (at, _), letter in zip(before, now, strict=True) if start <= at < end]
        return Followed(inside[0][0], inside[-1][1], likeness) if inside else None


def _likeness(old: str, new: str) -> Likeness:
    """Compare the words of two versions. Numerals are compared as spelt, since iij and iiij fold alike."""
    old_numerals, new_numerals = (_NUMERAL.findall(spelling(words).replace("j", "i")) for words in (old, new))
    if old_numerals == new_numerals and fold(old).replace(" ", "") == fold(new).replace(" ", ""):
        return Likeness.SAME
    if is_correction(old, new):
        return Likeness.CORRECTED
    is_renumbered = _NUMBER.sub("0", fold(old)) == _NUMBER.sub("0", fold(new))
    return Likeness.RENUMBERED if is_renumbered else Likeness.REPLACED


def is_correction(old: str, new: str) -> bool:
    """Whether `new` differs by at most one letter, or two in a long name, and has the same numbers."""
    from rapidfuzz.distance import OSA

    numbers = [_NUMBER.findall(words) for words in (old, new)]
    if all(numbers) and numbers[0] != numbers[1]:
        return False
    # Folding evens out old spellings, but may also make two slips of one.
    views = [[view(words).replace(" ", "") for words in (old, new)] for view in (spelling, fold)]
    length = min(map(len, views[0]))
    return min(OSA.distance(*pair) for pair in views) <= (length >= _ONE_SLIP_FROM) + (length >= _TWO_SLIPS_FROM)


class _Words:
    """The words of a text, each as the number that `numbers` gives its spelling in both versions."""

    def __init__(self, text: str, numbers: dict[str, int]) -> None:
        written, self.starts, self.ends = tokenize(text)
        number_of = {word: numbers.setdefault(spelling(word), len(numbers)) for word in set(written)}
        self.numbers = np.fromiter(map(number_of.__getitem__, written), np.int64, len(written))
        self._text = text

    def written(self, first: int, last: int) -> str:
        return self._text[self.starts[first] : self.ends[last]]

    def letters(self, first: int, last: int, pattern: re.Pattern[str]) -> list[Span]:
        """The spans of the letters of some words, each with its marks."""
        return [
            letter.span()
            for start, end in zip(self.starts[first : last + 1], self.ends[first : last + 1], strict=True)
            for letter in pattern.finditer(self._text, start, end)
        ]


class _Pairing:
    """`partners` gives for each word of the old version its index in the new."""

    def __init__(self, old: Numbers, new: Numbers) -> None:
        self._old, self._new = old, new
        self.partners = np.full(len(old), _UNPAIRED)
        self._taken = np.zeros(len(new), bool)
        firsts, seconds, is_unique = _shared_passages(old, new)
        self._grow(firsts[is_unique], seconds[is_unique])
        if any(len(old[old_gap]) * len(new[new_gap]) > _MAX_COMPARISONS for old_gap, new_gap in self._gaps()):
            # In a text that repeats itself, the passages that are as frequent as before have to do.
            self._grow(firsts, seconds)
        for old_gap, new_gap in self._gaps():
            for first, second in _common(old[old_gap], new[new_gap]):
                self._pair(old_gap.start + first, new_gap.start + second)

    def place_of(self, first: int, last: int) -> Span | None:
        """The first and the last of the new words that stand where these old ones did, if they are no others'."""
        start, end = self._counted_from_neighbour(first, -1), self._counted_from_neighbour(last, 1)
        if start is None or end is None or not 0 <= start <= end < len(self._new):
            return None
        if end - start > last - first + _REACH:
            return None
        taken = start + np.flatnonzero(self._taken[start : end + 1])
        return (start, end) if np.isin(taken, self.partners[first : last + 1]).all() else None

    def _counted_from_neighbour(self, word: int, step: int) -> int | None:
        for neighbour in range(word, word + step * (_REACH + 1), step):
            if not 0 <= neighbour < len(self._old):
                return word if step < 0 else word + len(self._new) - len(self._old)
            if self.partners[neighbour] != _UNPAIRED:
                return int(self.partners[neighbour]) + word - neighbour
        return None

    def _pair(self, first: int, second: int) -> bool:
        if not (0 <= first < len(self._old) and 0 <= second < len(self._new)):
            return False
        if self.partners[first] != _UNPAIRED or self._taken[second] or self._old[first] != self._new[second]:
            return False
        self.partners[first], self._taken[second] = second, True
        return True

    def _grow(self, firsts: Numbers, seconds: Numbers) -> None:
        """Pair these words, and then those after and before a pair for as long as they agree."""
        is_free = (self.partners[firsts] == _UNPAIRED) & ~self._taken[seconds]
        self.partners[firsts[is_free]], self._taken[seconds[is_free]] = seconds[is_free], True
        for step, outside in ((1, (-1, -1)), (-1, (len(self._old), len(self._new)))):
            is_paired = self.partners != _UNPAIRED
            borders = np.flatnonzero(is_paired & ~np.roll(is_paired, -step))
            for first, second in [*zip(borders.tolist(), self.partners[borders].tolist(), strict=True), outside]:
                while self._pair(first := first + step, second := second + step):
                    pass

    def _gaps(self) -> list[tuple[slice, slice]]:
        """Each stretch of unpaired old words, with the unpaired new words that follow the same neighbour."""
        starts, ends = np.flatnonzero(np.diff(self.partners == _UNPAIRED, prepend=False, append=False)).reshape(-1, 2).T
        new_starts = np.where(starts > 0, self.partners[starts - 1] + 1, 0)
        taken = np.flatnonzero(np.append(self._taken, True))
        new_ends = taken[np.searchsorted(taken, new_starts)]
        return list(zip(map(slice, starts, ends), map(slice, new_starts, new_ends), strict=True))


def _shared_passages(old: Numbers, new: Numbers) -> tuple[Numbers, Numbers, NDArray[np.bool_]]:
    """Where the passages that are equally frequent in both versions begin in each, and whether they stand once."""
    in_old, in_new = _passages(old), _passages(new)
    kinds, kind_of = np.unique(np.concatenate([in_old, in_new]), return_inverse=True)
    in_old, in_new = kind_of[: len(in_old)], kind_of[len(in_old) :]
    counts = np.bincount(in_old, minlength=len(kinds))
    is_shared = counts == np.bincount(in_new, minlength=len(kinds))
    firsts, seconds = (np.argsort(version, kind="stable") for version in (in_old, in_new))
    firsts, seconds = firsts[is_shared[in_old[firsts]]], seconds[is_shared[in_new[seconds]]]
    return firsts, seconds, counts[in_old[firsts]] == 1


def _passages(words: Numbers) -> Numbers:
    """A hash of the passage that begins with each word."""
    hashes = np.zeros(max(len(words) - _ANCHOR_WORDS + 1, 0), np.int64)
    for shift in range(_ANCHOR_WORDS):
        hashes = hashes * _HASH_MULTIPLIER + words[shift : shift + len(hashes)]
    return hashes


def _common(old: Numbers, new: Numbers) -> Iterator[tuple[int, int]]:
    """The words in common, unless so few are that the passage has been replaced and they agree by chance."""
    from rapidfuzz.distance import LCSseq

    if 0 < len(old) * len(new) <= _MAX_COMPARISONS:
        blocks = LCSseq.editops(old.tolist(), new.tolist()).as_matching_blocks()
        shorter = min(len(old), len(new))
        if shorter <= _SHORT_GAP or _ONE_IN_COMMON * sum(block.size for block in blocks) >= shorter:
            for block in blocks:
                yield from zip(range(block.a, block.a + block.size), range(block.b, block.b + block.size), strict=True)
