"""Weights for the classifiers, from how well each foresaw the user's decisions."""

import numpy as np

from annotator.features.arrays import Flags, Floats, sigmoid

_ROUNDS = 30
_INERTIA = 100.0  # how firmly the weights hold to their start


def boost(opinions: Floats, start: Floats, truth: Flags, counts: Floats) -> Floats:
    """LogitBoost over classifiers × examples of logits, drawn towards the weights at the `start`.

    Each round weights the examples by how doubtful the compound still finds them, and shifts say to the one
    classifier whose dissent mends most. The weights keep adding up to one.
    """
    weights = start.copy()
    for _ in range(_ROUNDS):
        compound = weights @ opinions
        believed = sigmoid(compound)
        dissent, towards = opinions - compound, np.eye(len(weights)) - weights
        pull = dissent @ (counts * (truth - believed)) - _INERTIA * towards @ (weights - start)
        stiffness = dissent**2 @ (counts * believed * (1 - believed)) + _INERTIA
        steps = (0.5 * pull / stiffness).clip(0, 1)
        best = np.argmax(steps * pull)
        weights += steps[best] * towards[best]
    return weights
