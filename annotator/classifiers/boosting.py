"""Weights for the scorers, from how well each predicted the user's decisions."""

import numpy as np

from annotator.features.arrays import Flags, Floats, sigmoid

_ROUNDS = 30
_L2 = 100.0  # the penalty on the weights' distance from their start
_LEARNING_RATE = 0.5


def boost(logits: Floats, start: Floats, truth: Flags, sample_weight: Floats) -> Floats:
    """Return a weight for each scorer, by LogitBoost over scorers × examples of logits. They add up to one.

    Each round takes a Newton step from the present weights towards the one scorer that lowers the loss most.
    """
    weights = start.copy()
    for _ in range(_ROUNDS):
        compound = weights @ logits
        predicted = sigmoid(compound)
        # A row for each scorer: how a step towards it changes the logits, and the weights.
        logit_change, direction = logits - compound, np.eye(len(weights)) - weights
        slope = logit_change @ (sample_weight * (truth - predicted)) - _L2 * direction @ (weights - start)
        curvature = logit_change**2 @ (sample_weight * predicted * (1 - predicted)) + _L2
        steps = (_LEARNING_RATE * slope / curvature).clip(0, 1)
        best = np.argmax(steps * slope)
        weights += steps[best] * direction[best]
    return weights
