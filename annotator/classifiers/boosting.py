"""Weights for the classifiers, from how well each foresaw the user's decisions."""

import numpy as np

from annotator.classifiers.tune import T
from annotator.features.arrays import Floats, sigmoid

_ROUNDS = 30


def boost(opinions: Floats, start: Floats, truth: Floats, counts: Floats) -> Floats:
    """LogitBoost over classifiers × examples of logits, drawn towards the weights at the `start`.

    Each round weights the examples by how doubtful the compound still finds them, and shifts weight to or from
    the one classifier that mends most. No weight falls below zero.
    """
    weights = start.copy()
    trust = T("trust", 100.0)
    for _ in range(_ROUNDS):
        believed = sigmoid(weights @ opinions)
        pull = opinions @ (counts * (truth - believed)) - trust * (weights - start)
        stiffness = opinions**2 @ (counts * believed * (1 - believed)) + trust
        steps = np.maximum(0.5 * pull / stiffness, -weights)
        best = np.argmax(steps * pull)
        weights[best] += steps[best]
    return weights
