"""Giving each command and panel the objects that its signature asks for."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")


class Services:
    """Holds one object of each class, such as `Session`, `Tasks` and `Messages`."""

    def __init__(self) -> None:
        self._objects: dict[type, Any] = {}

    def __contains__(self, kind: type) -> bool:
        return kind in self._objects

    def __getitem__(self, kind: type[T]) -> T:
        return self._objects[kind]

    def add(self, *objects: object) -> None:
        self._objects.update({type(each): each for each in objects})

    def remove(self, *kinds: type) -> None:
        for kind in kinds:
            del self._objects[kind]

    def call(self, function: Callable[..., T]) -> T:
        """Call a function or a class with the objects that it `needs`."""
        return function(*(self._objects[kind] for kind in needs(function)))


@cache
def needs(function: Callable[..., object]) -> tuple[type, ...]:
    """Return the classes with which the parameters that have no default are annotated."""
    parameters = inspect.signature(function).parameters.values()
    return tuple(each.annotation for each in parameters if each.default is each.empty)
