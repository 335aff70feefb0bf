"""Context vectors: a word is proposed if its summed contexts lie at a small angle to those of the reference terms."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from annotator.classifiers.candidates import Candidates
from annotator.classifiers.scorer import FirstGuess, Model
from annotator.classifiers.task import LearningTask
from annotator.features.arrays import Flags, Floats
from annotator.features.corpus import Corpus, Spans
from annotator.features.matrix import Features

_FEWEST_TERMS = 3  # with fewer, the first guesses stand in
_STEEPNESS = 2.0  # logits for each standard deviation of the angles
_LOGIT_RANGE = (-7, 4)
_FEWEST_WITHIN = 10  # words within an automatic δ
_IDF_SMOOTHING = 30  # words


def context_vectors(corpus: Corpus, features: Features) -> csr_array:
    """Return words × features: the roots of each word's summed features times their IDF, in rows of length one."""
    tokens = np.flatnonzero(corpus.content)
    of_word = csr_array(
        (np.ones(len(tokens), np.float32), (corpus.word[tokens], tokens)), (len(corpus.words), corpus.size)
    )
    vectors = of_word @ features.left + of_word @ features.word + of_word @ features.right
    words_with = np.bincount(vectors.indices, minlength=features.width)
    idf = np.log(1 + len(corpus.words) / (words_with + _IDF_SMOOTHING)) * (words_with > 1)
    vectors.data = np.sqrt(vectors.data) * idf.astype(np.float32)[vectors.indices]
    return diags_array(1 / (np.sqrt((vectors * vectors).sum(axis=1)) + 1e-9)) @ vectors


def angles(vectors: csr_array, reference: Flags) -> Floats:
    """Return each word's angle in degrees to the sum of the reference words, itself left out."""
    total = reference.astype(np.float32) @ vectors
    products = vectors @ total
    lengths = np.sqrt((total @ total - reference * (2 * products - 1)).clip(1e-6))
    return np.degrees(np.arccos(((products - reference) / lengths).clip(0, 1)))


def fit(task: LearningTask, guess: FirstGuess) -> Model | None:
    """Return a model whose logits are positive within the angle δ; None if there is no reference term.

    Without the user's δ, as many words are within it as seem to be names.
    """
    corpus = task.corpus

    def words_of(*parts: Spans) -> Flags:
        return np.bincount(corpus.word, Spans.union(parts).cover(corpus.size) & corpus.content) > 0

    reference = words_of(task.accepted, task.added) & ~words_of(task.removed)
    if reference.sum() < _FEWEST_TERMS:
        reference |= words_of(guess.likely) & ~words_of(task.removed, task.rejected)
    if not reference.any():
        return None
    of_word, delta = angles(task.context_vectors(), reference), task.delta
    if delta is None:
        delta = np.sort(of_word)[: max(_FEWEST_WITHIN, (reference | words_of(guess.likely)).sum())][-1]

    def predict(candidates: Candidates) -> Floats:
        mean_angle = candidates.count(of_word[corpus.word]) / candidates.length
        return (_STEEPNESS * (delta - mean_angle) / (of_word.std() + 1e-3)).clip(*_LOGIT_RANGE)

    return Model(predict, "used like the reference terms")
