"""What the decisions on a spelling say of its other mentions, and of related spellings."""

import numpy as np

from annotator.classifiers.candidates import Candidates
from annotator.features.arrays import Floats, Ints, logit, sigmoid

_PRIOR_STRENGTH = 1.5  # as how many answers the classifiers' view of a spelling counts
_ACCEPTED_FLOOR = 0.75  # the least probability of a spelling that was only ever accepted
_VOUCHES_FOR = 40  # other mentions of its spelling, for each accepted one
_SMOOTHING = 1e-3


def votes_of_others(candidates: Candidates, kinds: Ints) -> Floats:
    """Return for each candidate how the other spellings of its kind were decided, from -1 to 1."""
    accepted = np.bincount(candidates.group, candidates.accepted)
    rejected = np.bincount(candidates.group, candidates.rejected & ~candidates.displaced)
    has_voted = (accepted + rejected > 0).astype(float)
    vote = (accepted - rejected) / np.maximum(accepted + rejected, 1)
    kind = np.unique(kinds[candidates.example_of_group], return_inverse=True)[1]
    other_voters = np.bincount(kind, has_voted)[kind] - has_voted
    other_votes = np.bincount(kind, vote)[kind] - vote
    return (other_votes / (other_voters + 1))[candidates.group]


def moved_by_answers(candidates: Candidates, logits: Floats) -> Floats:
    """Return the logits, moved by what was decided of the same spelling, under this label or another."""
    c = candidates
    is_answer = c.accepted | c.rejected | c.among(c.task.others)
    accepted, answered = c.group_sum(c.accepted), c.group_sum(is_answer)

    # Shift each spelling from the share of its answers that was expected to be yes towards the share that was.
    expected = (c.group_sum(sigmoid(logits) * is_answer) + _SMOOTHING) / (answered + 2 * _SMOOTHING)
    observed = (accepted + _PRIOR_STRENGTH * expected) / (answered + _PRIOR_STRENGTH)
    logits = logits + logit(observed) - logit(expected)

    undisputed = (np.bincount(c.cased_group, c.accepted)[c.cased_group] > 0) & (accepted == answered)
    vouched_share = np.minimum(1, _VOUCHES_FOR * accepted / np.bincount(c.group)[c.group])
    floor = logit(_ACCEPTED_FLOOR * vouched_share * (1 - c.inside_longer(sigmoid(logits))))
    return np.where(undisputed, np.maximum(logits, floor), logits)
