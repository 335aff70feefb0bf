"""The ranker: a logistic correction to the compound, learned from the decided spans."""

import numpy as np
from scipy.sparse import hstack

from annotator.classifiers.candidates import Candidates
from annotator.classifiers.fitting import fit, narrowed
from annotator.features.arrays import Floats, Ints, means_by, scrambled, sigmoid
from annotator.features.corpus import MARK
from annotator.features.dictionaries import follows, head_compounds, hyphens, listed, place_heads, tied_to, titles

# The larger a feature is written, the sooner the answers can move its weight.
_TRAIT_SCALE, _STATE_SCALE = 1.2, 0.1
_ANCHORS, _LONG_ANCHORS, _ANCHOR_COUNT = 500, 200, 0.2
_COUNTERWEIGHT = 25


def kinship(candidates: Candidates, kinds: Ints) -> Floats:
    """From -1 to 1: how the other spellings of the same kind were decided."""
    accepted = np.bincount(candidates.group, candidates.accepted)
    rejected = np.bincount(candidates.group, candidates.rejected & ~candidates.displaced)
    decided = (accepted + rejected > 0).astype(float)
    verdict = (accepted - rejected) / np.maximum(accepted + rejected, 1)
    kind = np.unique(kinds[candidates.example_of_group], return_inverse=True)[1]
    others = np.bincount(kind, decided)[kind] - decided
    return ((np.bincount(kind, verdict)[kind] - verdict) / (others + 1))[candidates.group]


def _figures(c: Candidates, compound: Floats) -> Floats:
    """Candidates × figures about each span as a whole."""
    corpus, believed, longer = c.task.corpus, sigmoid(compound), c.length > 1
    # In a reviewed document the other labels would explain away what the undecided documents must tell by context.
    in_other = c.count(c.task.others.cover(corpus.size) & ~c.task.reviewed) / c.length
    head, title = corpus.derived(place_heads), corpus.derived(titles)
    # Some editions tag the seat of a person, an office or a body, and others count it into that name.
    ends_name = np.bincount(c.last, c.heads[1:].sum(axis=0), corpus.size).clip(max=1)
    owners = ends_name, title, corpus.derived(listed, "org"), corpus.capital & ~corpus.new_sentence
    opinions = [
        np.ones(c.size),
        0.2 * compound.clip(0),
        0.1 * compound.clip(-4, 0),
        *c.heads,
        *(means_by(c.group, probabilities) for probabilities in c.heads),
        c.inside_longer(c.any_name),
        c.inside_longer(believed),
        c.claims(believed).clip(max=1) - believed,
        1.5 * kinship(c, corpus.word[c.first]),
        1.5 * kinship(c, corpus.word[c.last]),
    ]
    form = [
        0.3 * np.log(np.bincount(c.group))[c.group],
        np.log(c.length),
        c.length == 1,
        c.length == 2,
        c.count(corpus.shape == MARK) > 0,
        c.count(corpus.capital) == c.length,
    ]
    conventions = [
        in_other == 1,
        (in_other > 0) & (in_other < 1),
        head[c.first] & longer,
        head[c.last] & longer,
        corpus.derived(head_compounds)[c.last],
        follows(corpus, head)[c.first],
        head[c.stop],
        title[c.first] & longer,
        follows(corpus, title)[c.first],
        (corpus.capital & ~corpus.new_paragraph)[c.stop],
        (corpus.capital & ~corpus.new_sentence)[c.first - 1],
        c.beside(corpus.derived(hyphens)),
        c.count(corpus.derived(hyphens)) > 0,
        *(tied_to(corpus, owner)[c.first] for owner in owners),
    ]
    return np.array([*opinions, *form, *(2 * flags for flags in conventions)], np.float32).T


def _anchors(c: Candidates, compound: Floats, examples: Ints, counts: Floats) -> tuple[Ints, Floats, Floats]:
    """Undecided spans that hold the rest where the compound put them, with their probabilities and counts.

    The first cards are common names of one word, so likely names of several words are held as well.
    Where more was accepted than the compound foresaw, unlikely spans are added as a counterweight. Without
    them, an edition's tags or a run of accepts would teach that every word is a name.
    """
    shuffled = np.argsort(scrambled(c.spans.codes()))
    shuffled = shuffled[~c.decided[shuffled]]
    surprises = max(0.0, float(counts @ (c.accepted[examples] - sigmoid(compound[examples]))))
    rest = shuffled[_ANCHORS:]
    unlikely = rest[compound[rest] < -1.5][: int(_COUNTERWEIGHT * surprises)]
    anchors = np.r_[shuffled[:_ANCHORS], rest[(compound[rest] > -1) & (c.length[rest] > 1)][:_LONG_ANCHORS]]
    held = sigmoid(np.r_[compound[anchors], compound[unlikely] - 1])
    return np.r_[anchors, unlikely], held, np.repeat([_ANCHOR_COUNT, 1.0], [len(anchors), len(unlikely)])


def correction(candidates: Candidates, compound: Floats, examples: Ints, counts: Floats) -> Floats:
    """What to add to each candidate's logit. A span is seen through its first and its last word."""
    task = candidates.task
    anchors, held, anchor_counts = _anchors(candidates, compound, examples, counts)
    truth, counts = np.r_[candidates.accepted[examples], held], np.r_[counts, anchor_counts]
    examples = np.r_[examples, anchors]

    left, word, right = task.features
    first, last = candidates.first[examples], candidates.last[examples]
    traits, columns = narrowed(hstack([left[first] + word[first], word[last] + right[last]], "csr") * _TRAIT_SCALE)
    figures = _figures(candidates, compound)
    states = task.reading.states if task.reading else np.zeros((task.corpus.size, 0), np.float32)
    around = candidates.first - 1, candidates.first, candidates.last, candidates.stop
    centres = [states[tokens[examples]].mean(axis=0) for tokens in around]
    seen = ((states[tokens[examples]] - centre) * _STATE_SCALE for tokens, centre in zip(around, centres, strict=True))
    dense = np.hstack([figures[examples], *seen])

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = compound[examples] + traits @ weights[: len(columns)] + dense @ weights[len(columns) :]
        errors = (counts * (sigmoid(logits) - truth)).astype(np.float32)
        return counts @ (np.logaddexp(0, logits) - truth * logits), np.r_[errors @ traits, errors @ dense]

    fitted = fit(loss, len(columns) + dense.shape[1], steps=50)
    of_traits = np.zeros(2 * task.features.width, np.float32)
    of_traits[columns] = fitted[: len(columns)] * _TRAIT_SCALE
    of_figures, of_states = np.split(fitted[len(columns) :], [figures.shape[1]])
    begins, ends = np.split(of_traits, 2)
    added = figures @ of_figures
    added += (left @ begins + word @ begins)[candidates.first] + (word @ ends + right @ ends)[candidates.last]
    for tokens, centre, weights in zip(around, centres, np.split(of_states * _STATE_SCALE, len(around)), strict=True):
        added += (states @ weights)[tokens] - centre @ weights
    return added
