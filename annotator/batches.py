"""Splitting work into batches."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batches_of(items: Iterable[T], size_of: Callable[[T], int], count: int, size: int) -> Iterator[list[T]]:
    """Yield the items in lists. A batch ends once it has `count` items, or is larger than `size`."""
    batch: list[T] = []
    for item in items:
        batch.append(item)
        if len(batch) == count or sum(map(size_of, batch)) > size:
            yield batch
            batch = []
    if batch:
        yield batch
