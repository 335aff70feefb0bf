"""How an old word sounded, roughly: a coarser view than its folded spelling."""

import re
import unicodedata
from functools import lru_cache

from annotator.text import fold
from annotator.text.sound_rules import in_turn, replacing_clusters, replacing_letters, without_doubles

_BEFORE_FOLDING = re.compile(r"ä|a\u0364|ae|æ|^u(?=[aeiyr])|(?<![aeiouqz])v(?=[aeiyroöuüùû])")
_SOUNDS = {"chr": "kr", "ch": "h", "gh": "k", "ph": "f", "ce": "se", "ci": "si", "ai": "ei", "ie": "i", "uo": "u"}
_ALIKE = {"p": "b", "c": "k", "t": "d", "g": "k", "q": "k", "w": "u", "z": "s"}
_AFTER_FOLDING = in_turn(replacing_clusters(_SOUNDS), replacing_letters(_ALIKE), without_doubles)
_ENDING = re.compile(r"(?<=...)(?:ens|orum|is|e[snm]|u[sm]|am|[aeios])$")


@lru_cache(maxsize=1 << 16)
def sound(word: str) -> str:
    """Alike for Vasnacht and Fassnacht, Pelagii and Belagy."""
    lower = unicodedata.normalize("NFC", word.lower())
    folded = fold(_BEFORE_FOLDING.sub(lambda found: "f" if found[0] in "uv" else "e", lower))
    return _AFTER_FOLDING(folded)


def stem(sounded: str) -> str:
    """Alike for Martinus, Martini and Martins."""
    return _ENDING.sub("", sounded)
