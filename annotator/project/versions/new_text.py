"""The new version of a document, onto whose words the names of older versions are moved."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from annotator.text import Annotation, Document, Mention
from annotator.text.alignment import Alignment, Likeness
from annotator.text.merging import Key, key_of


class Found(NamedTuple):
    """A name as it stands in an older text, and how alike the words at its new place are."""

    name: Annotation
    likeness: Likeness


class NewText:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.tags = {key_of(tag): tag for tag in document.names}
        self._alignments: dict[str, Alignment] = {}

    def follow(self, text: str, mention: Mention, label: str = "") -> tuple[Mention, Likeness] | None:
        """Where a mention of `text` is now. Words that were replaced are followed only inside a tag with `label`."""
        if text not in self._alignments:
            self._alignments[text] = Alignment(text, self.document.text)
        if not (found := self._alignments[text].follow(mention.start, mention.end)):
            return None
        moved = Mention(mention.document, found.start, found.end)
        return (moved, found.likeness) if found.likeness < Likeness.REPLACED or (moved, label) in self.tags else None

    def find(self, text: str, names: Iterable[Annotation]) -> dict[Key, Found]:
        """The names of `text` by their keys in the new text, without those that have no place in it."""
        places = ((name, self.follow(text, name.mention, name.label)) for name in names)
        return {(at[0], name.label): Found(name, at[1]) for name, at in places if at}

    def move(self, text: str, names: Iterable[Annotation]) -> list[Annotation]:
        """The same names, with their new offsets."""
        found = self.find(text, names).items()
        return [
            name if name.mention == mention else replace(name, mention=mention) for (mention, _), (name, _) in found
        ]
