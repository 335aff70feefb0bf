"""How likely two spellings are to name the same thing."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import distance, process

from annotator.lexicons import lexicon
from annotator.register.forms import Form, form_of

Pairs = NDArray[np.int64]
Scores = NDArray[np.float32]

FORMAT = 1
_WINDOW = 8


class Usage:
    def __init__(self, ledger, mentions):
        self.written = [ledger.written(own[0]) for own in mentions]


def likely_pairs(usage: Usage, label: str) -> list[tuple[int, int, float]]:
    forms = [form_of(written, label) for written in usage.written]
    if len(forms) < 2:
        return []
    pairs = candidate_pairs(forms)
    likeness = 1 / (1 + np.exp(15 * (0.8 - evidence(forms, pairs, label)[:, [0, 2, 4]].mean(axis=1))))
    return list(zip(*pairs[:, likeness > 0.03].tolist(), likeness[likeness > 0.03].tolist(), strict=True))


def candidate_pairs(forms: Sequence[Form]) -> Pairs:
    """The forms that stand near each other in any of several orders, so that the work grows as the list does."""
    orders: list[Iterable[tuple[str, int]]] = [
        ((form.sound, i) for i, form in enumerate(forms)),
        ((form.stem[::-1], i) for i, form in enumerate(forms)),
        ((f"{form.frame} {form.stem}", i) for i, form in enumerate(forms)),
        ((f"{word} {form.stem}", i) for i, form in enumerate(forms) for word in {form.stem, *form.words[:4]}),
    ]
    codes = []
    for order in orders:
        ranked = np.array([i for _, i in sorted(order)], dtype=np.int64)
        for step in range(1, _WINDOW + 1):
            a, b = ranked[:-step], ranked[step:]
            codes.append((np.minimum(a, b) * len(forms) + np.maximum(a, b))[a != b])
    return np.stack(np.divmod(np.unique(np.concatenate(codes)), len(forms)))


def evidence(forms: Sequence[Form], pairs: Pairs, label: str) -> Scores:
    """One row of measures for each pair; the same whichever comes first."""

    def both(values: Iterable[Any], kind: type = object) -> Any:
        return np.array(list(values), dtype=kind)[pairs]

    def compare(views: Any, scorer: Any = distance.Levenshtein.normalized_similarity) -> Scores:
        return process.cpdist(*views, scorer=scorer, dtype=np.float32)

    def least_and_most(values: Any) -> list[Scores]:
        return [values.min(axis=0), values.max(axis=0)]

    letters, stems = both(form.letters for form in forms), both(form.stem for form in forms)
    cores = both(form.core for form in forms)
    frames, sides = both(form.frame for form in forms), both(form.side for form in forms)
    first, last = (both(form.words[i] for form in forms) for i in (0, -1))
    second = both(form.words[:2][-1] for form in forms)
    lengths = both((len(form.stem) for form in forms), np.float32)
    shorter = np.maximum(lengths.min(axis=0), 1)
    start, end = (compare(stems, scorer.similarity) for scorer in (distance.Prefix, distance.Postfix))
    known = lexicon("place") if label == "place" else lexicon("given_name")
    columns = [
        compare(letters),
        compare(letters, distance.JaroWinkler.similarity),
        compare(both(form.sound for form in forms)),
        compare(cores),
        compare(stems),
        compare(stems, distance.JaroWinkler.similarity),
        compare(stems, distance.LCSseq.similarity) / shorter,
        np.minimum(compare(stems, distance.OSA.distance), 5) / 3,
        compare(frames),
        np.minimum(compare(frames, distance.OSA.distance), 3) / 2,
        compare(both(form.stem[:3] for form in forms)),
        compare(both(form.stem[:5] for form in forms)),
        start / shorter,
        end / shorter,
        start > 0,
        compare(first),
        compare(second),
        compare(last),
        np.maximum(compare([first[0], second[1]]), compare([second[0], first[1]])),
        sides[0] != sides[1],
        *least_and_most(np.log1p(lengths) / 2),
        *least_and_most(both((len(form.words) > 1 for form in forms), np.float32)),
        *least_and_most(both((known.get(form.key, 0) > 0 for form in forms), np.float32)),
    ]
    return np.stack(columns, axis=1, dtype=np.float32)
