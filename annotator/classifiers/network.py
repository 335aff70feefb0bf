"""The shipped prior: a small convolutional network that says where names begin, run on and end."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.errors import AnnotatorError
from annotator.features.arrays import MIX, Floats, Ints, letter_table, ranges, shifted, sums
from annotator.features.corpus import MARK, Corpus, Spans
from annotator.features.dictionaries import ending_in, shipped_hits, titles
from annotator.features.usage import USAGE_COLUMNS, usage_counts, usage_profile, word_keys
from annotator.files import resource
from annotator.lexicons import KINDS

FORMAT = 1
HEADS = ("place", "person", "org")
# The shipped weights were trained with the numbers from here to _LONG_WORD: see training/priors/.
BUCKET_BITS = 16
DILATIONS = (1, 1, 2, 1)
LONGEST_NAME = 8
LEVELS = 15  # the shipped tables hold each figure as a whole number up to this
KNOWLEDGE_COLUMNS = 4 + USAGE_COLUMNS + len(KINDS)
_LETTERS = 22
_LONG_WORD = 12
_CHUNK = 4096  # tokens at a time, to stay in the processor's cache

Weights = Mapping[str, NDArray[Any]]


class NetworkOutput(NamedTuple):
    """What the network makes of each token. `edges` is tokens × heads × (begins, ends, runs on)."""

    states: Floats
    edges: Floats

    def logits(self, head: int, spans: Spans) -> Floats:
        """Return for each span the logit that it is a name of this head."""
        begins, ends, runs_on = self.edges[:, head].T
        return begins[spans.first] + ends[spans.stop - 1] + sums(runs_on, spans.first, spans.stop - 1)

    def names(self, head: int, least: float) -> Spans:
        """The spans with a logit above `least`."""
        begins, ends, runs_on = np.ascontiguousarray(self.edges[:, head].T)
        found = []
        for length in range(1, LONGEST_NAME + 1):
            first = np.flatnonzero((begins + shifted(ends, length - 1))[: -length or None] > least)
            found.append(Spans(first, first + length))
            begins = begins + shifted(runs_on, length - 1)
        return Spans.union(found)


@cache
def shipped(name: str) -> Weights:
    """Return the arrays of a shipped file. Raises `AnnotatorError` for a newer format."""
    with np.load(resource("priors", f"{name}.npz")) as stored:
        if stored["format"] > FORMAT:
            raise AnnotatorError(f"The prior {name}.npz has format {stored['format']}; install a newer release.")
        return dict(stored)


def pieces(words: list[str]) -> Ints:
    """For each word the buckets of its runs of 3 and 4 letters and of the whole; 0 fills the row."""
    letters = letter_table([f"<{word}>" for word in words], _LETTERS)
    pairs = (letters[:, :-1] * MIX + letters[:, 1:]) * MIX
    triples = (pairs[:, :-1] + letters[:, 2:]) * MIX
    quadruples = (triples[:, :-1] + letters[:, 3:]) * MIX
    whole = word_keys(words).astype(np.uint64)[:, None] * MIX
    buckets = np.hstack([whole, triples, quadruples]) >> np.uint64(64 - BUCKET_BITS)
    present = np.hstack([np.ones_like(whole), letters[:, 2:], letters[:, 3:]]) > 0
    return np.where(present, buckets.astype(np.int32).clip(1), 0)


def looked_up(table: Weights, language: str, words: list[str]) -> Floats:
    """The rows of a shipped table for folded words of a language; zeros for those that it lacks."""
    if language not in table:
        return np.zeros((len(words), table["en"].shape[1]), np.float32)
    keys, wanted = table[f"{language}_keys"], word_keys(words)
    rows = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return table[language][rows] * (keys[rows] == wanted)[:, None] / np.float32(LEVELS)


def knowledge(corpus: Corpus, name: str) -> Floats:
    """For each token its word's row in the shipped table `name`."""
    by_language = np.array([looked_up(shipped(name), language, corpus.words) for language in corpus.languages])
    return by_language.reshape(-1, by_language.shape[2]).T.take(corpus.language * len(corpus.words) + corpus.word, 1).T


def inputs(corpus: Corpus) -> Floats:
    """A row for each token: first `KNOWLEDGE_COLUMNS` of knowledge about its word, then what the text shows."""
    listed = np.zeros((corpus.size, len(KINDS) + 2), np.float32, order="F")
    for column, kind in enumerate(KINDS):
        spans, strengths = corpus.derived(shipped_hits, kind)
        single = spans.stop - spans.first == 1
        listed[spans.first[single], column] = strengths[single]
        if kind == "place":
            listed[spans.first[~single], -2] = 1
            listed[ranges(spans.first + 1, spans.stop)[1], -1] = 1
    content = (corpus.shape != MARK) & ~corpus.stop_word & ~corpus.new_sentence
    capital_share = np.bincount(corpus.language, content & corpus.capital) / (np.bincount(corpus.language, content) + 1)
    columns = [
        knowledge(corpus, "words"),
        knowledge(corpus, "usage"),
        listed,
        usage_profile(usage_counts(corpus)).T.take(corpus.word, 1).T,
        *(corpus.shape == shape for shape in range(MARK + 1)),
        np.array([min(len(word), _LONG_WORD) / _LONG_WORD for word in corpus.words])[corpus.word],
        capital_share[corpus.language],
        corpus.stop_word,
        corpus.glued,
        corpus.new_sentence,
        corpus.derived(titles),
        corpus.derived(ending_in, "place_head"),
    ]
    return np.vstack([column.T for column in columns], dtype=np.float32).T


def predict(corpus: Corpus) -> NetworkOutput:
    """Run the shipped network over all tokens."""
    from scipy.sparse import csr_array

    weights = shipped("network")
    # Embed each distinct word once, as the scaled sum of its pieces.
    buckets = pieces(corpus.words)
    counts = (buckets > 0).sum(axis=1)
    shares = np.repeat(weights["scale"] / np.sqrt(counts), counts).astype(np.float32)
    bags = csr_array((shares, buckets[buckets > 0], np.r_[0, counts.cumsum()]), (len(buckets), 1 << BUCKET_BITS))
    of_word = (bags @ weights["pieces"].astype(np.float32)) @ weights["from_pieces"] + weights["bias"]
    # Then residual dilated convolutions, over chunks that overlap by their reach.
    given = inputs(corpus)
    states = np.empty((corpus.size, of_word.shape[1]), np.float32)
    reach = sum(DILATIONS)
    for start in range(0, corpus.size, _CHUNK):
        around = slice(max(0, start - reach), start + _CHUNK + reach)
        state = np.maximum(0, of_word[corpus.word[around]] + given[around] @ weights["from_inputs"])
        for layer, step in enumerate(DILATIONS):
            left, middle, right = weights["layers"][layer]
            change = state @ middle + weights["layer_biases"][layer]
            change[step:] += state[:-step] @ left
            change[:-step] += state[step:] @ right
            state += np.maximum(change, 0, out=change)
        states[start : start + _CHUNK] = state[start - around.start :][:_CHUNK]
    edges = states @ weights["to_edges"] + weights["edge_biases"]
    return NetworkOutput(states, edges.reshape(corpus.size, len(HEADS), 3))
