"""Telling whether two texts are versions of one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeVar

from annotator.text.folding import spelling

K = TypeVar("K")
L = TypeVar("L")

# Dice's coefficient of the runs of three words. Set by hand: a text with one word in ten changed stays above it.
_SAME_TEXT = 0.55
# Texts are unrelated if the shorter has less than this share of its runs in the other. Set by hand.
_UNRELATED = 0.2
_WORD = re.compile(r"\w+")


def words_of(text: str) -> list[str]:
    """The words apart from layout, letter case and punctuation."""
    return _WORD.findall(spelling(text))


def count_new_words(old: str, new: str) -> int:
    """How many words of `new` are not in `old`, wherever they stand."""
    return (Counter(words_of(new)) - Counter(words_of(old))).total()


def are_unrelated(first: str, second: str) -> bool:
    """Whether neither text is a version of the other, however much it has grown or been cut."""
    one, other = _runs(first), _runs(second)
    return len(one & other) < _UNRELATED * min(len(one), len(other))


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
