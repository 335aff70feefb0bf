"""Editions that put each word in an element, and may leave out the spaces between them."""

from annotator.formats.tei.outline import Outline

_TOKENS = ("num", "pc", "w")


def follows_token(outline: Outline, element: int, slot: int) -> bool:
    """Whether the text in `slot` ends a token, and the `w` or `num` `element` is not joined to it."""
    before = outline.holders[slot]
    while before > 0 and outline.tags[before].name not in _TOKENS:
        before = outline.parent(before)
    while before > 0 and outline.name(outer := outline.parent(before)) == "w":
        before = outer
    own, previous = outline.tags[element], outline.tags[before]
    if before <= 0 or outline.partners[before] > element or own.name == previous.name == "num":
        return False
    if own.name == "num" and previous.name == "pc":  # as in 1,000
        return False
    is_joined = own.get("join") in ("left", "both") or previous.get("join") in ("right", "both")
    return not (is_joined or own.get("part") in ("M", "F") or previous.get("part") in ("I", "M"))
