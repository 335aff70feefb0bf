"""What speaks for and against two spellings being one name."""

import numpy as np
from rapidfuzz.distance import OSA, JaroWinkler, LCSseq

from annotator.register.spellings.pairs import Measure, Pairs, compare
from annotator.register.spellings.usage import Usage

_COMMON = 3
_NEARLY = 0.8


def measures(usage: Usage, pairs: Pairs) -> dict[str, Measure]:
    """By name, each with a value for every pair, which is the same whichever spelling comes first."""
    columns = usage.columns
    letters, frames = columns.letters[pairs], columns.frame[pairs]
    first, second = columns.first_word[pairs], columns.second_word[pairs]
    lengths, phrases, known = columns.length[pairs], columns.is_phrase[pairs], columns.is_known[pairs]
    shorter, same_place = lengths.min(axis=0), _share_a_place(usage, pairs, columns.is_known)
    return {
        "spelling": compare(columns.spelling[pairs], OSA.normalized_similarity),
        "one slip": compare(letters, OSA.distance) <= 1,
        "letters": compare(letters),
        "letters from the start": compare(letters, JaroWinkler.similarity),
        "sound": compare(columns.sound[pairs]),
        "core": compare(columns.core[pairs]),
        "head": compare(columns.head[pairs]),
        "stem contained": compare(columns.stem[pairs], LCSseq.similarity) / shorter,
        "frame": compare(frames),
        "frame edits": np.minimum(compare(frames, OSA.distance), 3) / 2,
        "same initial": np.equal(*columns.initial[pairs]),
        "first three": compare(columns.first_three[pairs]),
        "second word": compare(second),
        "last word": compare(columns.last_word[pairs]),
        "second word alone": np.maximum(compare([first[0], second[1]]), compare([second[0], first[1]])),
        "one phrase": phrases.any(axis=0),
        "two phrases": phrases.all(axis=0),
        "shorter": np.log1p(shorter) / 2,
        "longer": np.log1p(lengths.max(axis=0)) / 2,
        "company": np.sqrt((usage.company[pairs[0]] * usage.company[pairs[1]]).sum(axis=1)),
        "one known": known.any(axis=0),
        "same place": same_place,
        "other places": known.all(axis=0) & ~same_place,
    }


def same_names(usage: Usage, pairs: Pairs) -> Measure:
    """The pairs that differ only by dialect, an umlaut, a case ending or a slip."""
    columns = usage.columns
    same: Measure = np.equal(*columns.core[pairs])
    if usage.label == "person":  # One Hans says nothing of the next.
        same &= columns.is_phrase[pairs].all(axis=0)
    else:
        same |= np.equal(*columns.e_core[pairs])
        same |= (columns.letters[pairs] == columns.uninflected[pairs[::-1]]).any(axis=0)
    if usage.label == "place":
        # What is written once, is in no gazetteer and is nearly a common name is a misprint or a misreading of that.
        counts = columns.count[pairs]
        asked = ((counts == 1) & ~columns.is_known[pairs] & (counts[::-1] >= _COMMON)).any(axis=0)
        same[asked] |= compare(columns.letters[pairs[:, asked]]) >= _NEARLY
    return same


def other_names(usage: Usage, pairs: Pairs) -> Measure:
    """The pairs that are two names, however alike they are."""
    columns = usage.columns
    # Kitzingen and Kissingen sound alike, but each is a well-known name.
    prominent = columns.is_prominent[pairs].all(axis=0)
    other: Measure = prominent & ~_share_a_place(usage, pairs, columns.is_prominent)
    # The Forest of Dean is not Dean, nor New Brandenburg Brandenburg.
    other |= np.not_equal(*columns.named_after[pairs])
    for own, bare in (pairs, pairs[::-1]):
        asked = columns.has_side[own] & ~columns.has_side[bare]
        stems = columns.stem[bare[asked]]
        other[asked] |= compare([columns.sideless[own[asked]], stems]) > compare([columns.stem[own[asked]], stems])
    return other


def _share_a_place(usage: Usage, pairs: Pairs, among: Measure) -> Measure:
    asked = among[pairs[0]] & among[pairs[1]]
    share: Measure = asked.copy()
    share[asked] = [not set(usage.places[a]).isdisjoint(usage.places[b]) for a, b in pairs.T[asked].tolist()]
    return share
