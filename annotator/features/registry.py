"""What a feature module is, and where modules are found."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from importlib.metadata import entry_points
from typing import NamedTuple

from annotator.errors import AnnotatorError
from annotator.features.arrays import Ints
from annotator.features.contexters import Neighbour
from annotator.features.corpus import Corpus

ENTRY_POINTS = "annotator.feature_modules"


class Trait(NamedTuple):
    """One way to sort tokens into kinds: a number for each token, or -1 where the trait does not apply.

    Each kind is a feature. Traits of one name and side share their features. `side` says whether the trait
    describes the token ("word") or its context ("left", "right").
    """

    name: str
    kinds: Ints
    side: str = "word"
    weight: float = 1.0


class Module(NamedTuple):
    title: str
    traits: Callable[[Corpus, list[Neighbour]], Iterable[Trait]]


@cache
def modules() -> Mapping[str, Module]:
    """The feature modules by name: the built-in ones, and those of other installed packages."""
    from annotator.features import heuristic, part_of_speech, statistic

    found = statistic.MODULES | heuristic.MODULES | part_of_speech.MODULES
    for entry in entry_points(group=ENTRY_POINTS):
        try:
            found[entry.name] = Module(*entry.load())
        except Exception as error:
            raise AnnotatorError(
                f"The feature module {entry.value} could not be loaded ({error}); mend or uninstall its package."
            ) from error
    return found
