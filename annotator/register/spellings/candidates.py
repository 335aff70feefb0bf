"""The pairs of spellings that are worth comparing."""

from operator import itemgetter

import numpy as np
from rapidfuzz.distance import JaroWinkler, LCSseq

from annotator.register.spellings.pairs import Measure, Pairs, best, compare, in_batches
from annotator.register.spellings.usage import Usage

# A place may have dozens of spellings. Among persons, a wider window only finds more of the same family.
_WINDOW, _WINDOW_FOR_PERSONS = 12, 8
_PAIRS_FOR_EACH = 12


def candidate_pairs(usage: Usage) -> Pairs:
    pairs = _neighbours(usage)
    likeness = in_batches(_rough_likeness, usage, pairs)
    return pairs[:, best(likeness >= 0, likeness, _PAIRS_FOR_EACH, len(usage.forms))]


def _neighbours(usage: Usage) -> Pairs:
    """Forms that stand near each other in any of several orders, so that the work grows only as the list does."""
    forms, window = usage.forms, _WINDOW_FOR_PERSONS if usage.label == "person" else _WINDOW
    orders = [
        [(form.sound, i) for i, form in enumerate(forms)],
        [(form.stem[::-1], i) for i, form in enumerate(forms)],
        [(f"{form.frame} {form.stem}", i) for i, form in enumerate(forms)],
        [(f"{word} {form.stem}", i) for i, form in enumerate(forms) for word in {form.stem, *form.words[:4]}],
    ]
    codes = []
    for order in orders:
        ranked = np.array([i for _, i in sorted(order, key=itemgetter(0))], dtype=np.int64)
        for step in range(1, window + 1):
            a, b = ranked[:-step], ranked[step:]
            codes.append((np.minimum(a, b) * len(forms) + np.maximum(a, b))[a != b])
    ordered = np.sort(np.concatenate(codes))
    return np.stack(np.divmod(ordered[np.diff(ordered, prepend=-1) > 0], len(forms)))


def _rough_likeness(usage: Usage, pairs: Pairs) -> Measure:
    """That of the stems, or -1 for a pair that is out of the question."""
    columns = usage.columns
    stems = compare(columns.stem[pairs], JaroWinkler.similarity)
    alike = stems > 0.65
    for word in (columns.first_word, columns.last_word):
        asked = ~alike
        alike[asked] = compare(word[pairs[:, asked]]) > 0.7
    # London Bridge is not London.
    for own, other in (pairs, pairs[::-1]):
        asked = alike & columns.has_feature[own]
        features, cores = columns.feature[own[asked]], columns.core[other[asked]]
        ends = [core[-len(feature) - 1 :] for feature, core in zip(features, cores, strict=True)]
        alike[asked] = compare([features, ends], LCSseq.normalized_similarity) >= 0.4
    return np.where(alike, stems, -1)
