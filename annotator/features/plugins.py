"""Parts that other installed packages add."""

from collections.abc import Callable
from importlib.metadata import entry_points
from typing import TypeVar

from annotator.errors import AnnotatorError

Part = TypeVar("Part")


def load_plugins(group: str, noun: str, make: Callable[..., Part]) -> dict[str, Part]:
    """Return by name what `make` makes of the fields of each entry point. Raises `AnnotatorError` for a broken one."""
    found = {}
    for entry in entry_points(group=group):
        try:
            found[entry.name] = make(*entry.load())
        except Exception as error:
            raise AnnotatorError(
                f"The {noun} {entry.value} could not be loaded ({error}); mend or uninstall its package."
            ) from error
    return found
