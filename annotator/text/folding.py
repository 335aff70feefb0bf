"""Views of a written word, for matching and for lists. The text itself is never altered."""

import re
import unicodedata
from functools import lru_cache

from annotator.text.hyphens import (
    HYPHEN_CONTEXT,
    INSIDE_WORD,
    LINE_END_HYPHEN,
    NOTE_DIGITS,
    SPACE_BEFORE_HYPHEN,
    is_own_hyphen,
)
from annotator.text.sound_rules import LIGATURES, replacing, replacing_clusters, without_accents
from annotator.text.suspension import is_suspended

# A raised number, but not that of m² or 8⁰, or a raised a, b or c after what is too long to be an abbreviation.
NOTE_MARK = (
    r"[¹²³⁴-⁹①-⑳⁽ᵃᵇᶜ](?<!\bm[²³])(?<!\b[kcdm]m[²³])(?<!\bft[²³])"
    rf"(?:(?<![ᵃᵇᶜ])[{NOTE_DIGITS}ᵃᵇᶜ]*+|(?<=[^\W\dʰ-˿ᴬ-ᶿ]{{3}}.)(?!\w))⁾?"
)

_LINE_END = re.compile(rf"(?<=[\w\u0300-\u036f]){SPACE_BEFORE_HYPHEN}{LINE_END_HYPHEN}(?=\w)")
_INSIDE_WORD = re.compile(INSIDE_WORD)
_NOTE_MARK = re.compile(NOTE_MARK)
_LETTERS = str.maketrans(
    LIGATURES | {"v": "u", "j": "i", "y": "i", "ł": "l", "ı": "i"} | dict.fromkeys("-⸗\u2e40\u2010", " ") | {"’": "'"}
)
_CLUSTERS = {"ae": "a", "oe": "o", "ue": "u", "tz": "z", "cz": "z", "ck": "k", "gk": "g", "dt": "t", "th": "t"}
_without_clusters = replacing_clusters(_CLUSTERS)
_without_double_letters = replacing(r"(\D)\1+", r"\1")


def spelling(written: str) -> str:
    """Return the word without letter case, line breaks and note marks, in NFC. A card holds one spelling."""
    if not written.isascii():
        written = _NOTE_MARK.sub("", written)
    return unicodedata.normalize("NFC", one_line(written).casefold())


def one_line(text: str) -> str:
    """The text with single spaces, and with each word that is broken at a line's end whole again."""
    if "\n" in text:
        text = _LINE_END.sub(_without_break, text)
    if "[" in text or not text.isprintable():
        text = _INSIDE_WORD.sub("", text)
    return " ".join(text.split())


def _without_break(found: re.Match[str]) -> str:
    text, (start, end), hyphen = found.string, found.span(), found[0].lstrip()[0]
    before, following = text[max(0, start - HYPHEN_CONTEXT) : start], text[end : end + HYPHEN_CONTEXT]
    if is_own_hyphen(before[-1], hyphen, following):
        return hyphen
    return found[0] if is_suspended(before, following) else ""


@lru_cache(maxsize=1 << 17)
def fold(written: str) -> str:
    """Return the spelling without what early printers varied freely: Wuͤrtzburgk and Würzburg fold alike."""
    plain = without_accents(unicodedata.normalize("NFKD", spelling(written))).translate(_LETTERS)
    return _without_double_letters(_without_clusters(plain))
