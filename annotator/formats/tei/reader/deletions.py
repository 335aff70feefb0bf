"""Which parts of a TEI file are struck out, once restorations are counted."""

from bisect import bisect_right
from collections.abc import Iterator

from annotator.formats.tei.outline import Outline


def find_deletions(outline: Outline) -> tuple[set[int], dict[int, int]]:
    """The elements that are deleted whole, and the passages that are no element: for each first tag, the last."""
    undone = _undone(outline)
    restored = sorted(undone | set(outline.find("restore")))
    elements: set[int] = set()
    passages: list[tuple[int, int]] = []
    for element in outline.find("del", "delspan", "mod", "surplus"):
        if not _deletes(outline, element) or element in undone or _is_restored(outline, element):
            continue
        target = outline.target(outline.tags[element].get("spanTo") or outline.tags[element].get("spanto"))
        is_span = target > element == outline.partners[element]
        last = outline.partners[target if is_span else element]
        passages.append((element, last))
        if not is_span and bisect_right(restored, element) == bisect_right(restored, last):
            elements.add(passages.pop()[0])
    return elements, {
        first: last for passage in _merged(passages) for first, last in _without(outline, *passage, restored)
    }


def crossing_tags(outline: Outline, first: int, last: int) -> list[int]:
    """The tags in a passage whose element is not wholly in it."""
    return [tag for tag in range(first + 1, last + 1) if not first < outline.partners[tag] <= last]


def _deletes(outline: Outline, element: int) -> bool:
    tag = outline.tags[element]
    return tag.name != "mod" or tag.get("type").lower().startswith("del")


def _is_restored(outline: Outline, element: int) -> bool:
    around = (name for name in map(outline.name, outline.ancestors(element)) if name in ("del", "restore"))
    return next(around, "") == "restore"


def _undone(outline: Outline) -> set[int]:
    """What an `undo` points at, unless a `redo` points at either."""

    def targets(element: int) -> set[int]:
        return set(map(outline.target, outline.tags[element].get("target").split())) - {0}

    redone = set().union(*map(targets, outline.find("redo")))
    return set().union(*(targets(undo) for undo in outline.find("undo") if undo not in redone)) - redone


def _merged(passages: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for first, last in passages:
        if merged and first <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(last, merged[-1][1])
        else:
            merged.append((first, last))
    return merged


def _without(outline: Outline, first: int, last: int, restored: list[int]) -> Iterator[tuple[int, int]]:
    """What is left of a passage around the restored elements in it."""
    for element in restored[bisect_right(restored, first) : bisect_right(restored, last)]:
        if first < element < outline.partners[element] <= last:
            yield first, element
            first = outline.partners[element]
    if first < last:
        yield first, last
