"""Where feature modules are found."""

from collections.abc import Mapping
from functools import cache

from annotator.features.heuristic import MODULES as HEURISTIC
from annotator.features.module import Module
from annotator.features.part_of_speech import MODULES as PART_OF_SPEECH
from annotator.features.plugins import load_plugins
from annotator.features.statistic import MODULES as STATISTIC

ENTRY_POINTS = "annotator.feature_modules"


@cache
def modules() -> Mapping[str, Module]:
    """Return the feature modules by name: the built-in ones, and those of other installed packages."""
    return STATISTIC | HEURISTIC | PART_OF_SPEECH | load_plugins(ENTRY_POINTS, "feature module", Module)
