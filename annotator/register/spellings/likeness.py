"""How likely two spellings are to name the same thing: a logistic regression on the features of the pair."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from annotator.errors import AnnotatorError
from annotator.files import resource
from annotator.register.spellings.blocking import candidate_pairs
from annotator.register.spellings.inventory import SpellingInventory
from annotator.register.spellings.pair_features import are_one_name, are_two_names, features_of
from annotator.register.spellings.pairs import Pairs, PairValues, in_batches, most_alike

FORMAT = 1

ScoredPair = tuple[int, int, float]  # two indices and their likeness

# All by hand.
_MIN_LIKENESS = 0.01
_PAIRS_PER_SPELLING = 3
_ONE_NAME_LIKENESS = 0.8  # the least for a pair that a rule takes for one name
# A project's own rate of variants is trusted this far, and counts against this many pairs at the model's rate.
_ADAPTATION = 0.7
_PRIOR_PAIRS = 200
_EM_ROUNDS = 30


class LikenessModel(NamedTuple):
    """The regression. `rate` is the share of true pairs among those that it learned from."""

    weights: Mapping[str, float]
    bias: float
    rate: float

    def scored_pairs(self, inventory: SpellingInventory) -> list[ScoredPair]:
        """Return the pairs of spellings that may be one name, each with its probability."""
        if len(inventory.forms) < 2 or not (pairs := candidate_pairs(inventory)).size:
            return []
        odds = in_batches(self._odds, inventory, pairs)
        odds *= self._prior_shift(odds) ** _ADAPTATION
        by_rule = _ONE_NAME_LIKENESS * in_batches(are_one_name, inventory, pairs)
        likeness = np.maximum(odds / (1 + odds), by_rule)
        allowed = (likeness > _MIN_LIKENESS) & ~in_batches(are_two_names, inventory, pairs)
        kept = most_alike(allowed, likeness, _PAIRS_PER_SPELLING, len(inventory.forms))
        return list(zip(*pairs[:, kept].tolist(), likeness[kept].tolist(), strict=True))

    def _odds(self, inventory: SpellingInventory, pairs: Pairs) -> PairValues:
        terms = [self.weights[name] * values for name, values in features_of(inventory, pairs).items()]
        return np.exp(self.bias + np.sum(terms, axis=0))

    def _prior_shift(self, odds: PairValues) -> float:
        """Return the factor by which the odds of a true pair are higher in this project than in training.

        Charters have many variants of each name, while a diary names most places once. This is the re-estimation of
        a prior by Saerens, Latinne and Decaestecker.
        """
        factor = 1.0
        for _ in range(_EM_ROUNDS):
            true_pairs = float((1 - 1 / (1 + odds * factor)).sum())
            rate = (true_pairs + _PRIOR_PAIRS * self.rate) / (len(odds) + _PRIOR_PAIRS)
            factor = rate / (1 - rate) * (1 - self.rate) / self.rate
        return factor


@cache
def shipped_likeness(label: str) -> LikenessModel:
    """Return the shipped model: that of persons, or for all other labels that of places."""
    path = resource("likeness", "weights.json")
    models: Any = json.loads(path.read_bytes())
    if models["format"] > FORMAT:
        raise AnnotatorError(f"{path} has format {models['format']}, which is too new; install the program again.")
    return LikenessModel(**models["person" if label == "person" else "place"])
