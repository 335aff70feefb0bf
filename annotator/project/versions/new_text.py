"""The new version of a document, onto whose words the names of older versions are moved."""

from collections.abc import Callable, Container, Iterable
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from annotator.text import Annotation, Document, Mention
from annotator.text.alignment import Alignment, Likeness
from annotator.text.merging import Key, key_of

Follower = Callable[[Mention, str], tuple[Mention, Likeness] | None]


class Found(NamedTuple):
    """A name as it stands in an older text, and how alike the words at its new place are."""

    name: Annotation
    likeness: Likeness


class NewText:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.tags = {key_of(tag): tag for tag in document.names}
        self._followers: dict[str, Follower] = {}

    def follower(self, text: str) -> Follower:
        """A function that says where a mention of `text` is now, given the label of its name if it has one.

        Words that were replaced are followed only inside a tag with that label.
        """
        if text not in self._followers:
            self._followers[text] = cache(partial(_follow, Alignment(text, self.document.text), self.tags))
        return self._followers[text]

    def find(self, text: str, names: Iterable[Annotation]) -> dict[Key, Found]:
        """The names of `text` by their keys in the new text, without those that have no place in it."""
        follow = self.follower(text)
        return {(at[0], name.label): Found(name, at[1]) for name in names if (at := follow(name.mention, name.label))}

    def move(self, text: str, names: Iterable[Annotation]) -> list[Annotation]:
        """The same names, with their new offsets."""
        found = self.find(text, names).items()
        return [
            name if name.mention == mention else replace(name, mention=mention) for (mention, _), (name, _) in found
        ]


def _follow(
    alignment: Alignment, tags: Container[Key], mention: Mention, label: str
) -> tuple[Mention, Likeness] | None:
    if not (found := alignment.follow(mention.start, mention.end)):
        return None
    moved = Mention(mention.document, found.start, found.end)
    return (moved, found.likeness) if found.likeness < Likeness.REPLACED or (moved, label) in tags else None
