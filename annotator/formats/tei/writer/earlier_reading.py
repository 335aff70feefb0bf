"""Decisions on the reading text of an earlier release, moved onto the reading that the same source gives now."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

from annotator.text import Annotation, Document, Mention, State
from annotator.text.merging import PRESENCE, Merge, align, as_decisions, as_tagged, key_of


class MovedAnnotations(NamedTuple):
    """The `annotations` on the present reading, and those of the earlier one that are `lost` with their words."""

    annotations: list[Annotation]
    lost: list[Annotation]


def on_present_reading(
    document: Document, annotations: Collection[Annotation], text: str, tags: Collection[Annotation]
) -> MovedAnnotations:
    """Move `annotations` from `document` to `text`, in which the source has these `tags`.

    Only what they change is moved, since a tag that was read otherwise must not be written a second time.
    """
    if text == document.text and set(map(key_of, tags)) == set(map(key_of, document.names)):
        return MovedAnnotations(list(annotations), [])
    spans = _same_words(document.text, text, {name.mention[1:] for name in (*document.names, *annotations)})

    def move(names: Iterable[Annotation]) -> list[Annotation]:
        new_spans = ((name, spans.get(name.mention[1:])) for name in names)
        moved = (replace(name, mention=Mention(document.name, *at)) for name, at in new_spans if at)
        return list({key_of(name): name for name in moved}.values())

    untouched = {key_of(tag): tag for tag in document.names}
    changes = [name for name in annotations if name != untouched.get(key_of(name))]
    decided = [name for name in changes if name.state != State.PROPOSED]
    moved = move(name for name in changes if name.state != State.ACCEPTED)
    base = move(document.names)
    for merge in map(Merge, align(base, move(as_tagged(document.names, decided)), base, tags)):
        if merge.by_me:
            moved += as_decisions(merge.name({PRESENCE, *merge.by_me}), merge.sides.theirs)
    lost = [name for name in decided if name.mention[1:] not in spans]
    return MovedAnnotations(moved, [name for name in lost if name.state == State.ACCEPTED or key_of(name) in untouched])


def _same_words(old: str, new: str, spans: set[tuple[int, int]]) -> dict[tuple[int, int], tuple[int, int]]:
    """Map spans from one reading of a source to another.

    A few words that are read in another place cannot be aligned. But the source is the same, so if as many of their
    occurrences are left over in both readings, those are paired in order.
    """
    from annotator.text.alignment import carry  # It needs numpy, which takes 60 ms to import.

    carried = carry(old, new, spans)
    lost = {old[start:end] for start, end in spans - carried.keys()}
    found = {
        words: [[each.span() for each in re.finditer(re.escape(words), text)] for text in (old, new)] for words in lost
    }
    others = carry(old, new, (span for in_old, _ in found.values() for span in in_old))
    taken = set(others.values())
    for in_old, in_new in found.values():
        left = [span for span in in_old if span not in others], [span for span in in_new if span not in taken]
        if len(left[0]) == len(left[1]):
            carried |= dict(zip(*left, strict=True))
    return carried
