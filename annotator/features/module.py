"""What a feature module is."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from annotator.features.arrays import Ints
from annotator.features.contexters import Neighbour
from annotator.features.corpus import Corpus


class Trait(NamedTuple):
    """One way to sort tokens into kinds: a number for each token, or -1 where the trait does not apply.

    Each kind is a feature. Traits of one name and side share their features. `side` says whether the trait
    describes the token ("word") or its context ("left", "right"). `weight` is the value of its features.
    """

    name: str
    kinds: Ints
    side: str = "word"
    weight: float = 1.0


class Module(NamedTuple):
    """`title` is shown in the settings. `traits(corpus, window)` yields the module's traits, once for each corpus."""

    title: str
    traits: Callable[[Corpus, list[Neighbour]], Iterable[Trait]]
