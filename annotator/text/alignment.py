"""Following spans into a new version of their text."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

Span = tuple[int, int]

_WORD = re.compile(r"[\w\u0300-\u036f]+|\S")
# A passage that stands once in each version is the same passage, even if it has been moved.
_ANCHOR_WORDS = 5
# Comparing word by word is quadratic, so it is kept for the gaps between anchors.
_MAX_COMPARISONS = 25_000_000


def carry(old_text: str, new_text: str, spans: Iterable[Span]) -> dict[Span, Span]:
    """Where each span is now. It is absent if its words, apart from white space, have changed or gone."""
    if old_text == new_text:
        return {span: span for span in spans}
    old_starts, old_words = _words(old_text)
    new_starts, new_words = _words(new_text)
    partners = _align(old_words, new_words)
    carried = {}
    for start, end in spans:
        first, last = max(bisect_right(old_starts, start) - 1, 0), bisect_left(old_starts, end) - 1
        if first <= last and old_starts[first] + len(old_words[first]) <= start:
            first += 1
        if first > last or first not in partners:
            continue
        moved = partners[first]
        if new_words[moved : moved + last - first + 1] == old_words[first : last + 1]:
            carried[start, end] = (
                new_starts[moved] + max(start - old_starts[first], 0),
                new_starts[moved + last - first] + min(end - old_starts[last], len(old_words[last])),
            )
    return carried


def _words(text: str) -> tuple[list[int], list[str]]:
    found = list(_WORD.finditer(text))
    return [word.start() for word in found], [word[0] for word in found]


def _align(old: list[str], new: list[str]) -> dict[int, int]:
    """For each word of the old version that is still there, its index in the new."""
    partners: dict[int, int] = {}
    taken: set[int] = set()

    def pair(first: int, second: int) -> bool:
        free = first not in partners and second not in taken
        if free and 0 <= first < len(old) and 0 <= second < len(new) and old[first] == new[second]:
            partners[first] = second
            taken.add(second)
            return True
        return False

    def grow(anchors: Iterable[tuple[int, int]]) -> list[tuple[slice, slice]]:
        paired = [(first, second) for first, second in anchors if pair(first, second)]
        for step, seeds in ((1, [*paired, (-1, -1)]), (-1, [*paired, (len(old), len(new))])):
            for first, second in seeds:
                while pair(first := first + step, second := second + step):
                    pass
        return list(_gaps(partners, taken, len(old), len(new)))

    in_old, in_new = _passages(old), _passages(new)
    shared = [(found, in_new[words]) for words, found in in_old.items() if len(found) == len(in_new.get(words, ()))]
    gaps = grow((first[0], second[0]) for first, second in shared if len(first) == 1)
    if any(len(old[old_gap]) * len(new[new_gap]) > _MAX_COMPARISONS for old_gap, new_gap in gaps):
        # In a text that repeats itself, the passages that are as frequent as before have to do.
        gaps = grow(anchor for first, second in shared for anchor in zip(first, second, strict=True))
    for old_gap, new_gap in gaps:
        for first, second in _common(old[old_gap], new[new_gap]):
            pair(old_gap.start + first, new_gap.start + second)
    return partners


def _passages(words: list[str]) -> dict[tuple[str, ...], list[int]]:
    places = defaultdict(list)
    for index, passage in enumerate(zip(*(words[shift:] for shift in range(_ANCHOR_WORDS)), strict=False)):
        places[passage].append(index)
    return places


def _gaps(partners: dict[int, int], taken: set[int], old_end: int, new_end: int) -> Iterator[tuple[slice, slice]]:
    """Each stretch of unpaired old words, with the unpaired new words that follow the same neighbour."""
    for start in range(old_end):
        if start not in partners and (start == 0 or start - 1 in partners):
            new_start = partners.get(start - 1, -1) + 1
            end = next((index for index in range(start, old_end) if index in partners), old_end)
            stop = next((index for index in range(new_start, new_end) if index in taken), new_end)
            yield slice(start, end), slice(new_start, stop)


def _common(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The words in common, unless so few are that the passage has been replaced and they agree by chance."""
    from rapidfuzz.distance import LCSseq

    if 0 < len(old) * len(new) <= _MAX_COMPARISONS:
        blocks = LCSseq.editops(old, new).as_matching_blocks()
        shorter = min(len(old), len(new))
        if shorter <= 2 * _ANCHOR_WORDS or 3 * sum(block.size for block in blocks) >= shorter:
            for block in blocks:
                yield from zip(range(block.a, block.a + block.size), range(block.b, block.b + block.size), strict=True)
