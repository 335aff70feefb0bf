"""Handing work on in portions."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batches_of(items: Iterable[T], size_of: Callable[[T], int], count: int, size: int) -> Iterator[list[T]]:
    """A batch ends once it has `count` items, or is larger than `size`."""
    batch: list[T] = []
    for item in items:
        batch.append(item)
        if len(batch) == count or sum(map(size_of, batch)) > size:
            yield batch
            batch = []
    if batch:
        yield batch
