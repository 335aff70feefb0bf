"""Telling whether two texts are versions of one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeVar

from annotator.text.folding import spelling

K = TypeVar("K")
L = TypeVar("L")

# Dice's coefficient of the runs of three words. Letters that share only their formulas stay far below it, and a text
# with one word in ten changed stays above.
_SAME_TEXT = 0.55
_WORD = re.compile(r"\w+")


def words_of(text: str) -> list[str]:
    """The words apart from layout, letter case and punctuation."""
    return _WORD.findall(spelling(text))


def same_texts(known: Mapping[K, str], others: Iterable[tuple[L, str]]) -> dict[K, L]:
    """Pair each known text with the other that is most like it, if one is like enough. Each is used once."""
    keys, sizes = list(known), []
    holders: dict[int, list[int]] = defaultdict(list)
    for number, key in enumerate(keys):
        sizes.append(len(runs := _runs(known[key])))
        for run in runs:
            holders[run].append(number)
    labels, pairs = [], []
    for place, (label, text) in enumerate(others):
        labels.append(label)
        runs = _runs(text)
        shared = Counter(number for run in runs for number in holders.get(run, ()))
        scores = ((2 * count / (sizes[number] + len(runs)), number) for number, count in shared.items())
        pairs += [(-score, number, place) for score, number in scores if score >= _SAME_TEXT]
    found: dict[K, L] = {}
    taken = set()
    for _, number, place in sorted(pairs):
        if keys[number] not in found and place not in taken:
            found[keys[number]] = labels[place]
            taken.add(place)
    return found


def _runs(text: str) -> set[int]:
    words = ["", *words_of(text), ""]
    return set(map(hash, zip(words, words[1:], words[2:], strict=False)))
