"""Views of a written word, for matching and for lists. The text itself is never altered."""

import re
import unicodedata
from functools import lru_cache

HYPHENS = "-\u00ad¬=⸗\u2010"
LINE_END_HYPHEN = rf"[{HYPHENS}][ \t]*\r?\n[ \t]*"

_BREAK = re.compile(rf"(?<=[\w\u0300-\u036f]){LINE_END_HYPHEN}(?=\w)|\u00ad")
_SHOWN_BREAK = re.compile(rf"(?<=\S){LINE_END_HYPHEN}(\w)|\u00ad")
_MARKS = re.compile(r"[\u0300-\u036f\u1dc0-\u1dff]")
_LETTERS = str.maketrans(
    {"v": "u", "j": "i", "y": "i", "ꝛ": "r", "ʒ": "z", "æ": "a", "œ": "o", "ø": "o", "ł": "l", "ı": "i"}
    | {"-": " ", "⸗": " ", "’": "'"}
)
_CLUSTERS = {"ae": "a", "oe": "o", "ue": "u", "tz": "z", "cz": "z", "ck": "k", "gk": "g", "dt": "t", "th": "t"}
_CLUSTER = re.compile("|".join(_CLUSTERS))
_DOUBLED = re.compile(r"(\D)\1+")


def spelling(written: str) -> str:
    """The word apart from letter case, line breaks and Unicode form. A card holds one spelling."""
    return unicodedata.normalize("NFC", " ".join(_BREAK.sub("", written).casefold().split()))


def one_line(text: str) -> str:
    """A word that is broken at a line end is whole again, unless a capital shows that the hyphen is its own."""
    return " ".join(_SHOWN_BREAK.sub(lambda found: "-" * (found[1] or "").isupper() + (found[1] or ""), text).split())


@lru_cache(maxsize=1 << 17)
def fold(written: str) -> str:
    """The spelling apart from what early printers varied freely: Wuͤrtzburgk and Würzburg fold alike."""
    plain = _MARKS.sub("", unicodedata.normalize("NFKD", spelling(written))).translate(_LETTERS)
    return _DOUBLED.sub(r"\1", _CLUSTER.sub(lambda cluster: _CLUSTERS[cluster[0]], plain))
