"""What a scorer is: anything that gives each candidate a logit, for the compound to weigh."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy.typing import NDArray

from annotator.features.arrays import Floats, logit
from annotator.features.corpus import Spans, Text
from annotator.progress import Progress

if TYPE_CHECKING:
    from annotator.classifiers.candidates import Candidates


class FirstGuess(NamedTuple):
    """The spans that the network and the dictionaries propose, with their probabilities. One may come up twice."""

    spans: Spans
    probabilities: Floats

    @property
    def likely(self) -> Spans:
        return self.spans.take(self.probabilities > 0.5)

    def logits(self, candidates: "Candidates") -> Floats:
        return logit(candidates.totals(self.spans, self.probabilities).clip(max=1))


class Model(NamedTuple):
    """A scorer as fitted in one cycle.

    `predict` returns a logit for each candidate. `reason` is what a card says of a name that the model favours.
    `spans` are candidates that the model adds to those of the first guess.
    """

    predict: Callable[["Candidates"], Floats]
    reason: str = ""
    spans: Spans | None = None


class Scorer(NamedTuple):
    """`fit(task, guess)` is called in each cycle, and returns a `Model`, or None if it has nothing to go by.

    Boosting starts from `weight` for a label that the network knows, and from `weight_without_prior` for any other.

    A slow scorer also has `read(text, progress)`, which returns an array and is called once for each text and
    `version`. Its `fit` gets a third argument, `outputs`: the array of each of the corpus's texts.
    """

    title: str
    fit: Callable[..., Model | None]
    weight: float = 0.3
    weight_without_prior: float = 1.0
    read: Callable[[Text, Progress], NDArray[Any]] | None = None
    version: str = "1"
