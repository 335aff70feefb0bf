"""The turn from one page of plain text to the next, where furniture or footnotes may stand inside a broken word."""

import re
from typing import NamedTuple

from annotator.formats.roles import NOTE_START
from annotator.text.hyphens import HYPHENS

# A kind of furniture, and its text.
FurnitureLines = list[tuple[str, str]]

# In characters, about one line of print. Set by hand.
MAX_HEAD_LENGTH = 70

_NUMBER = r"(?:[-–][ ]?|[(\[])?\d{1,4}(?:[ ]?[-–]|[.)\]])?"
_FOOT = re.compile(
    rf"""[{HYPHENS}](?<=[\w\u0300-\u036f].)(?P<end>)[ \t]*+
    (?:\n\s*+(?P<notes>(?:[-_—]{{3,}}+\s*+)?(?:{NOTE_START.pattern}).+?))??
    (?:\n\s*+(?P<number>{_NUMBER}))?\Z""",
    re.VERBOSE | re.DOTALL,
)
# In how many characters footnotes are looked for: about half a page. Set by hand.
_FOOTNOTES_WITHIN = 1200
_PAUSES = (re.compile(r"\n\s*\n"), re.compile(r"(?<=[.!?])[ \t]*\n"), re.compile(rf"(?<![{HYPHENS}\s])[ \t]*\n"))
# It begins with the line feeds, since a search for those is quick.
_EMPTY_LINES_IN_WORD = re.compile(rf"\n\n(?<=[^\W\d][{HYPHENS}]\n\n)\n*+(?=[a-zß-ÿſ])")


class PageTurn(NamedTuple):
    """The text of a page and of the next, and the furniture between them."""

    text: str
    foot: FurnitureLines
    top: FurnitureLines
    following: str


def join_broken_word(text: str, following: str) -> PageTurn:
    """The two pages with the halves of a broken word side by side, or as they are if none is broken.

    Footnotes stay on their page, and move in front of its last paragraph or sentence.
    """
    top, rest = _top(following)
    ends_broken = text.endswith(tuple(HYPHENS)) and text[-2:-1].isalpha()
    foot = rest[:1].islower() and _FOOT.search(text, max(0, len(text) - (1 if ends_broken else _FOOTNOTES_WITHIN)))
    if not foot:
        return PageTurn(text, [], [], following)
    body = text[: foot.end("end")]
    if notes := foot["notes"]:
        start, end = next((found[-1].span() for pause in _PAUSES if (found := [*pause.finditer(body)])), (0, 0))
        body = f"{body[:start]}\n\n{notes}\n\n{body[end:]}".lstrip()
    return PageTurn(body, [("pageNum", foot["number"])] if foot["number"] else [], top, rest)


def with_words_whole(text: str) -> str:
    """Return the text without the empty lines between the halves of a broken word, as at the end of a column."""
    return _EMPTY_LINES_IN_WORD.sub("\n", text)


def _top(text: str) -> tuple[FurnitureLines, str]:
    """A page's number, and a short line that is set apart, in capitals, or numbered."""
    found: dict[str, str] = {}
    while not text[:1].islower():
        line, _, rest = text.partition("\n")
        line = line.strip()
        is_head = rest.startswith("\n") or line.isupper() or line[:1].isdigit() or line[-1:].isdigit()
        kind = "pageNum" if re.fullmatch(_NUMBER, line) else "other" if is_head and len(line) <= MAX_HEAD_LENGTH else ""
        if not kind or kind in found:
            break
        found[kind], text = line, rest.lstrip()
    return list(found.items()), text


def ends_paragraph(text: str, following: str) -> bool:
    """Whether a paragraph is taken to end between two pages. No file says so, so it is where a sentence ends."""
    return text.endswith((".", "!", "?")) and following.lstrip()[:1].isupper()
