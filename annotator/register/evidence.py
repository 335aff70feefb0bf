"""The pairs of spellings worth comparing, and the measures of their likeness."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA, JaroWinkler, LCSseq, Levenshtein

from annotator.register.forms import Form
from annotator.register.usage import Usage

Pairs = NDArray[np.int64]
Measure = NDArray[Any]

_WINDOW = 8
_PAIRS_FOR_EACH = 12
_LONG_LIST = 10_000


def candidate_pairs(forms: Sequence[Form]) -> Pairs:
    """Forms that stand near each other in any of several orders, so that the work grows only as the list does."""
    orders = [
        [(form.sound, i) for i, form in enumerate(forms)],
        [(form.stem[::-1], i) for i, form in enumerate(forms)],
        [(f"{form.frame} {form.stem}", i) for i, form in enumerate(forms)],
        [(f"{word} {form.stem}", i) for i, form in enumerate(forms) for word in {form.stem, *form.words[:4]}],
    ]
    codes = []
    for order in orders:
        ranked = np.array([i for _, i in sorted(order)], dtype=np.int64)
        for step in range(1, _WINDOW + 1):
            a, b = ranked[:-step], ranked[step:]
            codes.append((np.minimum(a, b) * len(forms) + np.maximum(a, b))[a != b])
    ordered = np.sort(np.concatenate(codes))
    pairs = np.stack(np.divmod(ordered[np.diff(ordered, prepend=-1) > 0], len(forms)))
    stems = _compare(_both((form.stem for form in forms), pairs), JaroWinkler.similarity)
    alike = stems > 0.65
    for end in (0, -1):
        asked = ~alike
        alike[asked] = _compare(_both((form.words[end] for form in forms), pairs[:, asked])) > 0.7
    # London Bridge is not London.
    features, cores = _both((form.feature for form in forms), pairs), _both((form.core for form in forms), pairs)
    for own, other in ((0, 1), (1, 0)):
        asked = features[own].astype(bool)
        ends = [
            core[-len(feature) - 1 :] for feature, core in zip(features[own][asked], cores[other][asked], strict=True)
        ]
        alike[asked] &= _compare([features[own][asked], ends], LCSseq.normalized_similarity) >= 0.4
    return pairs[:, best(alike, stems, _PAIRS_FOR_EACH, len(forms))]


def best(allowed: Measure, likeness: Measure, for_each: int, spellings: int) -> Measure:
    """Which pairs to keep. A long list has ever more that are alike by chance, so there only the most alike stay."""
    kept = np.flatnonzero(allowed)
    return kept[np.sort(np.argsort(-likeness[kept], kind="stable")[: for_each * max(spellings, _LONG_LIST)])]


def measures(usage: Usage, pairs: Pairs) -> dict[str, Measure]:
    """By name, each with a value for every pair, which is the same whichever spelling comes first."""
    forms = usage.forms
    letters = _both((form.key.replace(" ", "") for form in forms), pairs)
    stems, frames = _both((form.stem for form in forms), pairs), _both((form.frame for form in forms), pairs)
    first, last = (_both((form.words[end] for form in forms), pairs) for end in (0, -1))
    second = _both((form.words[:2][-1] for form in forms), pairs)
    lengths = _both((len(form.stem) or 1 for form in forms), pairs, float)
    shorter = lengths.min(axis=0)
    phrases = _both((len(form.words) > 1 for form in forms), pairs, bool)
    known = _both(map(bool, usage.places), pairs, bool)
    same_place = known.all(axis=0)
    same_place[same_place] = [not set(usage.places[a]).isdisjoint(usage.places[b]) for a, b in pairs.T[same_place]]
    return {
        "spelling": _compare(_both(usage.spellings, pairs), OSA.normalized_similarity),
        "one slip": _compare(letters, OSA.distance) <= 1,
        "letters": _compare(letters),
        "letters from the start": _compare(letters, JaroWinkler.similarity),
        "sound": _compare(_both((form.sound for form in forms), pairs)),
        "core": _compare(_both((form.core for form in forms), pairs)),
        "head": _compare(_both((form.head for form in forms), pairs)),
        "stem contained": _compare(stems, LCSseq.similarity) / shorter,
        "frame": _compare(frames),
        "frame edits": np.minimum(_compare(frames, OSA.distance), 3) / 2,
        "same initial": np.equal(*_both((form.stem[:1] for form in forms), pairs)),
        "first three": _compare(_both((form.stem[:3] for form in forms), pairs)),
        "second word": _compare(second),
        "last word": _compare(last),
        "second word alone": np.maximum(_compare([first[0], second[1]]), _compare([second[0], first[1]])),
        "one phrase": phrases.any(axis=0),
        "two phrases": phrases.all(axis=0),
        "shorter": np.log1p(shorter) / 2,
        "longer": np.log1p(lengths.max(axis=0)) / 2,
        "company": np.sqrt((usage.company[pairs[0]] * usage.company[pairs[1]]).sum(axis=1)),
        "one known": known.any(axis=0),
        "same place": same_place,
        "other places": known.all(axis=0) & ~same_place,
    }


def _both(values: Iterable[Any], pairs: Pairs, kind: type = object) -> Any:
    return np.fromiter(values, dtype=kind)[pairs]


def _compare(views: Any, scorer: Any = Levenshtein.normalized_similarity) -> Any:
    return process.cpdist(*views, scorer=scorer, dtype=np.float32)
