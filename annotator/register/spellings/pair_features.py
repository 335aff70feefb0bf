"""What speaks for and against two spellings being one name: the model's features, and the rules that overrule it."""

import numpy as np
from rapidfuzz.distance import OSA, JaroWinkler, LCSseq

from annotator.register.spellings.inventory import SpellingInventory
from annotator.register.spellings.pairs import Pairs, PairValues, compare

# All by hand.
_MAX_CONSONANT_EDITS = 3
_COMMON_NAME_MENTIONS = 3
_MIN_MISPRINT_LIKENESS = 0.8


def features_of(inventory: SpellingInventory, pairs: Pairs) -> dict[str, PairValues]:
    """Return the features under the names that `weights.json` has. None depends on which spelling comes first.

    Counts are halved, which brings them near the range of the other features.
    """
    arrays, contexts = inventory.arrays, inventory.context_vectors
    letters, consonants = arrays.letters[pairs], arrays.consonants[pairs]
    first, second = arrays.first_word[pairs], arrays.second_word[pairs]
    lengths, phrases, known = arrays.length[pairs], arrays.is_phrase[pairs], arrays.is_known[pairs]
    shorter, same_place = lengths.min(axis=0), _share_a_place(inventory, pairs, arrays.is_known)
    context_cosine = (contexts[pairs[0]] * contexts[pairs[1]]).sum(axis=1)
    return {
        "spelling": compare(arrays.spelling[pairs], OSA.normalized_similarity),
        "one slip": compare(letters, OSA.distance) <= 1,
        "letters": compare(letters),
        "letters from the start": compare(letters, JaroWinkler.similarity),
        "sound": compare(arrays.sound[pairs]),
        "core": compare(arrays.core[pairs]),
        "head": compare(arrays.head[pairs]),
        "stem contained": compare(arrays.stem[pairs], LCSseq.similarity) / shorter,
        "frame": compare(consonants),
        "frame edits": np.minimum(compare(consonants, OSA.distance), _MAX_CONSONANT_EDITS) / 2,
        "same initial": np.equal(*arrays.initial[pairs]),
        "first three": compare(arrays.first_three[pairs]),
        "second word": compare(second),
        "last word": compare(arrays.last_word[pairs]),
        "second word alone": np.maximum(compare([first[0], second[1]]), compare([second[0], first[1]])),
        "one phrase": phrases.any(axis=0),
        "two phrases": phrases.all(axis=0),
        "shorter": np.log1p(shorter) / 2,
        "longer": np.log1p(lengths.max(axis=0)) / 2,
        "company": np.sqrt(context_cosine),
        "one known": known.any(axis=0),
        "same place": same_place,
        "other places": known.all(axis=0) & ~same_place,
    }


def are_one_name(inventory: SpellingInventory, pairs: Pairs) -> PairValues:
    """Return whether each pair differs only by dialect, an umlaut, a case ending or a misprint."""
    arrays = inventory.arrays
    same: PairValues = np.equal(*arrays.core[pairs])
    if inventory.label == "person":  # Many persons share a name of one word.
        same &= arrays.is_phrase[pairs].all(axis=0)
    else:
        same |= np.equal(*arrays.core_with_e[pairs])
        same |= (arrays.letters[pairs] == arrays.uninflected[pairs[::-1]]).any(axis=0)
    if inventory.label == "place":
        # What is written once, is in no gazetteer and is nearly a common name is a misprint or a misreading of that.
        counts = arrays.count[pairs]
        is_stray = (counts == 1) & ~arrays.is_known[pairs]
        partner_is_common = counts[::-1] >= _COMMON_NAME_MENTIONS
        suspect = (is_stray & partner_is_common).any(axis=0)
        same[suspect] |= compare(arrays.letters[pairs[:, suspect]]) >= _MIN_MISPRINT_LIKENESS
    return same


def are_two_names(inventory: SpellingInventory, pairs: Pairs) -> PairValues:
    """Return whether each pair must stay apart, however alike its spellings are."""
    arrays = inventory.arrays
    # Kitzingen and Kissingen sound alike, but each is a well-known name.
    both_prominent = arrays.is_prominent[pairs].all(axis=0)
    apart: PairValues = both_prominent & ~_share_a_place(inventory, pairs, arrays.is_prominent)
    # The Forest of Dean is not Dean, nor New Brandenburg Brandenburg.
    apart |= np.not_equal(*arrays.named_after[pairs])
    for own, other in (pairs, pairs[::-1]):
        one_qualified = arrays.has_qualifier[own] & ~arrays.has_qualifier[other]
        qualified, bare_stems = own[one_qualified], arrays.stem[other[one_qualified]]
        without_qualifier = compare([arrays.unqualified[qualified], bare_stems])
        with_qualifier = compare([arrays.stem[qualified], bare_stems])
        apart[one_qualified] |= without_qualifier > with_qualifier
    return apart


def _share_a_place(inventory: SpellingInventory, pairs: Pairs, eligible: PairValues) -> PairValues:
    """Return whether both spellings of each pair are `eligible`, and name one place in the gazetteers."""
    both, places = eligible[pairs[0]] & eligible[pairs[1]], inventory.places
    share: PairValues = both.copy()
    share[both] = [not set(places[a]).isdisjoint(places[b]) for a, b in pairs.T[both].tolist()]
    return share
