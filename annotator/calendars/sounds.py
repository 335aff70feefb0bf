"""How an old word sounded, roughly: a coarser view than its folded spelling."""

import re
import unicodedata
from functools import lru_cache

from annotator.text import fold

_BEFORE_FOLDING = re.compile(r"ä|a\u0364|ae|æ|^u(?=[aeiyr])|(?<![aeiouqz])v(?=[aeiyroöuüùû])")
_SOUNDS = {"chr": "kr", "ch": "h", "gh": "k", "ph": "f", "ce": "se", "ci": "si", "ai": "ei", "ie": "i", "uo": "u"}
_SOUND = re.compile("|".join(_SOUNDS))
_ALIKE = str.maketrans("pctgqwz", "bkdkkus")
_DOUBLED = re.compile(r"(.)\1+")
_ENDING = re.compile(r"(?<=...)(?:ens|is|e[snm]|u[sm]|am|[aeios])$")


@lru_cache(maxsize=1 << 16)
def sound(word: str) -> str:
    """Alike for Vasnacht and Fassnacht, Pelagii and Belagy."""
    lower = unicodedata.normalize("NFC", word.lower())
    folded = fold(_BEFORE_FOLDING.sub(lambda found: "f" if found[0] in "uv" else "e", lower))
    return _DOUBLED.sub(r"\1", _SOUND.sub(lambda found: _SOUNDS[found[0]], folded).translate(_ALIKE))


def stem(sounded: str) -> str:
    """Alike for Martinus, Martini and Martins."""
    return _ENDING.sub("", sounded)
