"""How likely two spellings are to name the same thing: a logistic regression on their measures."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from annotator.errors import AnnotatorError
from annotator.files import resource
from annotator.register.spellings.candidates import candidate_pairs
from annotator.register.spellings.evidence import measures, other_names, same_names
from annotator.register.spellings.pairs import Measure, Pairs, best, in_batches
from annotator.register.spellings.usage import Usage

FORMAT = 1

Link = tuple[int, int, float]

_NEGLIGIBLE = 0.01
_LINKS_FOR_EACH = 3
_SAME_NAME = 0.8  # in any project
# A project's own rate of variants is trusted this far, and counts against this many pairs at the model's rate.
_ADAPTATION = 0.7
_PRIOR_PAIRS = 200


class Likeness(NamedTuple):
    """`rate` is the share of true pairs among those that it learned from."""

    weights: Mapping[str, float]
    bias: float
    rate: float

    def links(self, usage: Usage) -> list[Link]:
        """The pairs of spellings, by number, that may belong together, and how likely that is."""
        if len(usage.forms) < 2 or not (pairs := candidate_pairs(usage)).size:
            return []
        odds = in_batches(self._odds, usage, pairs)
        odds *= self._variety(odds) ** _ADAPTATION
        likeness = np.maximum(odds / (1 + odds), _SAME_NAME * in_batches(same_names, usage, pairs))
        allowed = (likeness > _NEGLIGIBLE) & ~in_batches(other_names, usage, pairs)
        kept = best(allowed, likeness, _LINKS_FOR_EACH, len(usage.forms))
        return list(zip(*pairs[:, kept].tolist(), likeness[kept].tolist(), strict=True))

    def _odds(self, usage: Usage, pairs: Pairs) -> Measure:
        measured = measures(usage, pairs)
        return np.exp(self.bias + np.sum([self.weights[name] * values for name, values in measured.items()], axis=0))

    def _variety(self, odds: Measure) -> float:
        """How much likelier a variant is here. Charters have many of each name, while a diary names most places once.

        This is the re-estimation of a prior by Saerens, Latinne and Decaestecker.
        """
        factor = 1.0
        for _ in range(30):
            true_pairs = float((1 - 1 / (1 + odds * factor)).sum())
            rate = (true_pairs + _PRIOR_PAIRS * self.rate) / (len(odds) + _PRIOR_PAIRS)
            factor = rate / (1 - rate) * (1 - self.rate) / self.rate
        return factor


@cache
def shipped_likeness(label: str) -> Likeness:
    """Persons have a model of their own. That of places serves all other labels."""
    path = resource("likeness", "weights.json")
    models: Any = json.loads(path.read_bytes())
    if models["format"] > FORMAT:
        raise AnnotatorError(f"{path} has format {models['format']}, which is too new; install the program again.")
    return Likeness(**models["person" if label == "person" else "place"])
