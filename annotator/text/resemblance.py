"""Telling whether two texts are versions of one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from heapq import nlargest
from typing import TypeVar

from annotator.text.folding import fold, spelling

K = TypeVar("K")
L = TypeVar("L")

# Dice's coefficient of the runs of three words. Set by hand: a text with one word in ten changed stays above it.
_SAME_TEXT = 0.55
# Texts are unrelated if the shorter has less than this share of its runs in the other. Set by hand.
_UNRELATED = 0.2
# Charters of one formula are alike but for their names, which an edit leaves alone. So of a text's
# capitalised words and numbers, a version may have exchanged one, or this share. Set by hand.
_EXCHANGED = 0.03
_MOST_ALIKE = 20  # known texts that one other is checked against, so that a formulary does not take quadratic time
_MOST_CORRECTIONS = 200  # a text with more changed words counts as new; set by hand
_WORD = re.compile(r"\w+")


def words_of(text: str) -> list[str]:
    """The words apart from layout, letter case and punctuation."""
    return _WORD.findall(spelling(text))


def has_new_words(old: str, new: str) -> bool:
    """Whether `new` has a word that is neither in `old` nor the correction of one, wherever they stand."""
    from annotator.text.alignment import is_correction  # It needs numpy, which opening a project does not.

    before, after = (Counter(map(fold, words_of(text))) for text in (old, new))
    added, removed = after - before, before - after
    if added.total() > min(removed.total(), _MOST_CORRECTIONS):
        return True
    return not all(any(is_correction(former, word) for former in removed) for word in added)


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
        best = nlargest(_MOST_ALIKE, (each for each in scores if each[0] >= _SAME_TEXT))
        pairs += [(-score, number, place) for score, number in best if _has_same_names(known[keys[number]], text)]
    found: dict[K, L] = {}
    taken = set()
    for _, number, place in sorted(pairs):
        if keys[number] not in found and place not in taken:
            found[keys[number]] = labels[place]
            taken.add(place)
    return found


def _has_same_names(first: str, second: str) -> bool:
    one, other = ({fold(word) for word in _WORD.findall(text) if not word.islower()} for text in (first, second))
    return min(len(one - other), len(other - one)) <= max(1, _EXCHANGED * min(len(one), len(other)))


def _runs(text: str) -> set[int]:
    words = ["", *words_of(text), ""]
    return set(map(hash, zip(words, words[1:], words[2:], strict=False)))
