"""Context vectors: a word is proposed if its summed contexts lie at a small angle to those of the reference terms."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from annotator.classifiers.candidates import Candidates
from annotator.features.arrays import Flags, Floats
from annotator.features.corpus import Corpus, Spans
from annotator.features.matrix import Features

_FEWEST_TERMS = 3  # with fewer, the first guesses stand in
_STEEPNESS = 2.0  # logits for each standard deviation of the angles


def profiles_of(corpus: Corpus, features: Features) -> csr_array:
    """Words × features, each row of length one. A feature counts for more the fewer words have it."""
    tokens = np.flatnonzero(corpus.content)
    of_word = csr_array(
        (np.ones(len(tokens), np.float32), (corpus.word[tokens], tokens)), (len(corpus.words), corpus.size)
    )
    profiles = of_word @ features.left + of_word @ features.word + of_word @ features.right
    words_with = np.bincount(profiles.indices, minlength=features.width)
    rarity = np.log(1 + len(corpus.words) / (words_with + 30)) * (words_with > 1)
    profiles.data = np.sqrt(profiles.data) * rarity.astype(np.float32)[profiles.indices]
    return diags_array(1 / (np.sqrt((profiles * profiles).sum(axis=1)) + 1e-9)) @ profiles


def angles(profiles: csr_array, reference: Flags) -> Floats:
    """Each word's angle in degrees to the sum of the reference words, itself left out."""
    total = reference.astype(np.float32) @ profiles
    products = profiles @ total
    lengths = np.sqrt((total @ total - reference * (2 * products - 1)).clip(1e-6))
    return np.degrees(np.arccos(((products - reference) / lengths).clip(0, 1)))


def opinion(candidates: Candidates, likely: Spans, profiles: csr_array, delta: float | None) -> Floats | None:
    """A logit for each candidate, positive within the angle δ. Without δ, as many words are within as seem names."""
    task, corpus = candidates.task, candidates.task.corpus

    def words_of(*parts: Spans) -> Flags:
        return np.bincount(corpus.word, Spans.union(parts).cover(corpus.size) & corpus.content) > 0

    reference = words_of(task.accepted, task.added) & ~words_of(task.removed)
    if reference.sum() < _FEWEST_TERMS:
        reference |= words_of(likely) & ~words_of(task.removed, task.rejected)
    if not reference.any():
        return None
    of_word = angles(profiles, reference)
    if delta is None:
        delta = np.sort(of_word)[: max(10, (reference | words_of(likely)).sum())][-1]
    of_span = candidates.count(of_word[corpus.word]) / candidates.length
    return (_STEEPNESS * (delta - of_span) / (of_word.std() + 1e-3)).clip(-7, 4)
