"""How long work reports its progress, and how it is cancelled."""

from collections.abc import Callable

# Called with the parts done and the parts in all. It cancels the work by raising `Cancelled`.
Progress = Callable[[int, int], None]


class Cancelled(Exception):
    """The user stopped the work."""


def unwatched(done: int, total: int) -> None:
    """A `Progress` that does nothing."""
