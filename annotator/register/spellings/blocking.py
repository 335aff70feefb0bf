"""Blocking: picking the pairs of spellings that are worth comparing, since all pairs would be too many."""

from operator import itemgetter

import numpy as np
from rapidfuzz.distance import JaroWinkler, LCSseq

from annotator.register.spellings.inventory import SpellingInventory
from annotator.register.spellings.pairs import Pairs, PairValues, compare, in_batches, most_alike

# All by hand. A place may have dozens of spellings. Among persons, a wider window only finds more of the same family.
_WINDOW, _WINDOW_FOR_PERSONS = 12, 8
_PAIRS_PER_SPELLING = 12
_WORDS_SORTED_BY = 4
_MIN_STEM_LIKENESS = 0.65
_MIN_WORD_LIKENESS = 0.7
_MIN_GENERIC_TERM_LIKENESS = 0.4


def candidate_pairs(inventory: SpellingInventory) -> Pairs:
    """Return the pairs to score: neighbours in some sort order whose stems, first words or last words are alike."""
    pairs = _sorted_neighbours(inventory)
    likeness = in_batches(_rough_likeness, inventory, pairs)
    return pairs[:, most_alike(likeness >= 0, likeness, _PAIRS_PER_SPELLING, len(inventory.forms))]


def _sorted_neighbours(inventory: SpellingInventory) -> Pairs:
    """Return each pair, once, that stands within a window in one of four sort orders. Their number grows linearly."""
    forms, window = inventory.forms, _WINDOW_FOR_PERSONS if inventory.label == "person" else _WINDOW
    by_sound = [(form.sound, i) for i, form in enumerate(forms)]
    by_ending = [(form.stem[::-1], i) for i, form in enumerate(forms)]
    by_consonants = [(f"{form.consonants} {form.stem}", i) for i, form in enumerate(forms)]
    by_word = [
        (f"{word} {form.stem}", i)
        for i, form in enumerate(forms)
        for word in {form.stem, *form.words[:_WORDS_SORTED_BY]}
    ]
    codes = []  # a pair as one number, so that sorting brings its repetitions together
    for order in (by_sound, by_ending, by_consonants, by_word):
        ranked = np.array([i for _, i in sorted(order, key=itemgetter(0))], dtype=np.int64)
        for step in range(1, window + 1):
            a, b = ranked[:-step], ranked[step:]
            codes.append((np.minimum(a, b) * len(forms) + np.maximum(a, b))[a != b])
    ordered = np.sort(np.concatenate(codes))
    distinct = ordered[np.diff(ordered, prepend=-1) > 0]
    return np.stack(np.divmod(distinct, len(forms)))


def _rough_likeness(inventory: SpellingInventory, pairs: Pairs) -> PairValues:
    """Return the likeness of each pair's stems, or -1 for a pair that is out of the question."""
    arrays = inventory.arrays
    stem_likeness = compare(arrays.stem[pairs], JaroWinkler.similarity)
    alike = stem_likeness > _MIN_STEM_LIKENESS
    for word in (arrays.first_word, arrays.last_word):
        unlike = ~alike
        alike[unlike] = compare(word[pairs[:, unlike]]) > _MIN_WORD_LIKENESS
    # London Bridge is not London: where one spelling ends in a generic term, the other must end in something like it.
    for own, other in (pairs, pairs[::-1]):
        with_term = alike & arrays.has_generic_term[own]
        terms, cores = arrays.generic_term[own[with_term]], arrays.core[other[with_term]]
        ends = [core[-len(term) - 1 :] for term, core in zip(terms, cores, strict=True)]
        alike[with_term] = compare([terms, ends], LCSseq.normalized_similarity) >= _MIN_GENERIC_TERM_LIKENESS
    return np.where(alike, stem_likeness, -1)
