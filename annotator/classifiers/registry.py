"""Where scorers are found."""

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from typing import Any

from annotator.classifiers.scorer import Model, Scorer
from annotator.features.plugins import load_plugins

ENTRY_POINTS = "annotator.scorers"
PRIOR = "prior"
RANKER = "ranker"  # switched on and off like a scorer, but it works on their compound


def _fit_of(module: str) -> Callable[..., Model | None]:
    """Return the module's `fit`, imported on its first call, so that reading settings does not load scipy."""

    def fit(*arguments: Any, **options: Any) -> Model | None:
        return import_module(f"annotator.classifiers.{module}").fit(*arguments, **options)

    return fit


_BUILT_IN = {
    PRIOR: Scorer("What the program learned from other books", _fit_of("prior"), 1.0, 1.0),
    "vectors": Scorer("Context vectors: words used like the reference terms", _fit_of("vectors"), 0.1, 0.1),
    "crf": Scorer("Conditional random field: where names begin and end", _fit_of("crf"), 0.3, 1.0),
}
DEFAULT_CLASSIFIERS = (*_BUILT_IN, RANKER)


@cache
def scorers() -> Mapping[str, Scorer]:
    """Return the scorers by name: the built-in ones, and those of other installed packages."""
    return _BUILT_IN | load_plugins(ENTRY_POINTS, "scorer", Scorer)


def classifier_titles() -> dict[str, str]:
    """Return the title of each name that the setting `classifiers` may hold."""
    titles = {name: scorer.title for name, scorer in scorers().items()}
    return titles | {RANKER: "Ranker: corrects the others from your answers"}
