"""The roles of the regions of a page, and the words that layout formats have for them."""

import re
from enum import StrEnum
from functools import lru_cache


class Role(StrEnum):
    """What a block is to the running text. The values of furniture are the types of TEI's `fw`."""

    TEXT = "text"
    HEADING = "heading"
    CELL = "cell"
    INSET = "inset"  # read where it stands, unless that is inside a word
    INITIAL = "initial"

    MARGINAL = "marginal"
    FOOTNOTE = "footnote"
    ENDNOTE = "endnote"
    FLOAT = "float"  # a caption, a stamp, a text box, words between the lines

    HEADER = "header"
    FOOTER = "footer"
    PAGE_NUMBER = "pageNum"
    SIGNATURE = "sig"
    CATCHWORD = "catch"


RUNNING = frozenset({Role.TEXT, Role.HEADING, Role.CELL, Role.INSET})
ASIDES = frozenset({Role.MARGINAL, Role.FOOTNOTE, Role.ENDNOTE, Role.FLOAT})
FURNITURE = frozenset({Role.HEADER, Role.FOOTER, Role.PAGE_NUMBER, Role.SIGNATURE, Role.CATCHWORD})

# The region types of PAGE and Transkribus, SegmOnto's zones and lines, and the labels of ALTO's tags.
_ROLES = {
    word: role
    for role, words in {
        Role.TEXT: "paragraph main",
        Role.HEADING: "heading headline",
        Role.CELL: "table",
        Role.INSET: "other advertisement",
        Role.INITIAL: "dropcapital dropcap initial",
        Role.MARGINAL: "marginalia margintext marginnote marginalnote sidenote",
        Role.FOOTNOTE: "footnote footnotecontinued",
        Role.ENDNOTE: "endnote",
        Role.FLOAT: "caption credit floating graphic illustration stamp seal digitizationartefact interlinear",
        Role.HEADER: "header pageheader runningtitle runninghead runningheader",
        Role.FOOTER: "footer pagefooter",
        Role.PAGE_NUMBER: "pagenumber numbering folionumber",
        Role.SIGNATURE: "signaturemark quiremarks",
        Role.CATCHWORD: "catchword",
    }.items()
    for word in words.split()
}

# How a footnote begins: 1 Ibid., 2) See, ³, *), †, (a).
NOTE_START = re.compile(r"\s*(?:[(\[]?(?:\d{1,3}(?:[)\].]|\s|$)|[*†‡⁰¹²³⁴-⁹]|[a-z][)\]]))")


@lru_cache(maxsize=256)
def role_of(kind: str) -> Role | None:
    """The role of a type such as "catch-word", "Running Title" or "MarginTextZone:note#1", if it is known."""
    word = re.sub(r"[\W\d_]", "", re.split("[:#]", kind)[0].lower())
    return _ROLES.get(word) or _ROLES.get(word.removesuffix("zone").removesuffix("line"))
