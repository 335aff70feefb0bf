"""The spans that might be names, and what the decisions say of each."""

from functools import cached_property

import numpy as np

from annotator.classifiers.task import Task
from annotator.features.arrays import Flags, Floats, Ints, ranges, scrambled, sums
from annotator.features.corpus import Spans
from annotator.features.heuristic import skeletons


class Candidates:
    """Spans in the order of the text. Those of one spelling form a group."""

    def __init__(self, task: Task, spans: Spans) -> None:
        self.task, self.spans = task, spans
        self.first, self.stop = spans
        self.last = self.stop - 1
        self.length = self.stop - self.first
        self.size = len(self.first)
        self._codes = spans.codes()
        keys = task.corpus.spelling_keys(spans)
        _, self.example_of_group, self.group = np.unique(keys, return_index=True, return_inverse=True)
        self.accepted = self.among(task.accepted)
        self.rejected = ~self.accepted & (self.among(task.rejected) | task.reviewed[self.first])
        # Other edges than those of an accepted name: wrong, though that says nothing against the spelling.
        self.displaced = ~self.accepted & (self.count(task.taken) > 0)
        self.decided = self.accepted | self.rejected | self.displaced

    def values(self, spans: Spans, values: Floats | float, default: float) -> Floats:
        """For each candidate the greatest of the values given for its span, and at least `default`."""
        places = np.searchsorted(self._codes, spans.codes())
        found = np.append(self._codes, -1)[places] == spans.codes()
        result = np.full(self.size, float(default))
        np.maximum.at(result, places[found], np.broadcast_to(values, len(places))[found])
        return result

    def among(self, spans: Spans) -> Flags:
        return self.values(spans, 1, 0) > 0

    def count(self, tokens: Flags | Floats) -> Floats:
        return sums(tokens, self.first, self.stop)

    def group_sum(self, values: Floats | Flags) -> Floats:
        return np.bincount(self.group, values)[self.group]

    @cached_property
    def skeleton(self) -> Ints:
        """A number that is equal for similar spellings."""
        return self.count(scrambled(self.task.corpus.derived(skeletons)) >> np.uint64(40)).astype(np.int64)

    @cached_property
    def _tokens(self) -> tuple[Ints, Ints]:
        return ranges(self.first, self.stop)

    def claims(self, probabilities: Floats) -> Floats:
        """For each candidate the summed probability of all candidates at its most contested token."""
        owners, tokens = self._tokens
        total = np.bincount(tokens, probabilities[owners])
        return np.maximum.reduceat(total[tokens], self.length.cumsum() - self.length)

    def inside_longer(self, probabilities: Floats) -> Floats:
        """For each candidate how likely a name is to run on past one of its edges."""
        owners, tokens = self._tokens
        runs_on = np.bincount(tokens, probabilities[owners] * (tokens < self.last[owners]), self.task.corpus.size)
        return np.maximum(runs_on[self.first - 1], runs_on[self.last]).clip(max=1)
