"""The form and the place of a headword in an index."""

import re
import unicodedata

from annotator.lexicons import given_name_roots, lexicon
from annotator.text import fold

_PRINTED = str.maketrans({"ſ": "s", "ꝛ": "r", "\u0364": "\u0308"})
# Printers had one capital for I and J, and one for U and V: Jnsbruck, Vlm.
_AS_VOWEL = re.compile(r"^j(?=[b-df-hk-np-tv-xz])|^v(?=[b-df-hkmnp-qstxz]|l[^aeiouy]|r[^aeiouy])")
_PARTICLE = re.compile(r"v[oa][nm]|v\.|zu[mr]?|de[nrs]?|d[aiu]|of|l[ae]|te[nr]")
_NUMBERED = re.compile(r"[IVX]+\.?|\d+\.?|the|s[t.]\.?|sai?nc?k?t\w*", re.IGNORECASE)
# As they fold. Those who bear these titles are looked for under their given names.
_PRINCELY = re.compile(
    r"(?:ka?e?iser|konig|king|quen?|ro[iy]$|re?ine|emper|rex|pa[bp]st|pope|(?:erz|arch)?(?:herzog|duk?[ce]|bi[sc]+ho[fp])"
    r"|(?:kur|chur)?furst|princ?z?|abt|abot|euesque|sultan)"
)


def printed(written: str) -> str:
    """Return the name in the letters of today, but spelt as it was: Wuͤrtzbuꝛg is Würtzburg."""
    return unicodedata.normalize("NFC", written.translate(_PRINTED))


def alphabetical(name: str) -> str:
    """Return the key to sort a name by: its letters without accents. `fold` would not do, since it has no V."""
    letters = re.sub(r"[^\w ]", "", unicodedata.normalize("NFKD", printed(name).casefold())).strip()
    return _AS_VOWEL.sub(lambda found: "i" if found[0] == "j" else "u", letters)


def surname_first(name: str) -> str:
    """Return Herr Hans von Dürr as "Dürr, Hans von, Herr". Princes and saints stay under their given names."""
    words = name.split()
    is_given = [fold(word) in given_name_roots() or bool(re.fullmatch(r"[A-Z]\.", word)) for word in words]
    if "," in name or not any(is_given[:-1]):
        return name
    start = is_given.index(True)
    titles, rest = words[:start], words[start:]
    if not all(fold(title).rstrip(".") in lexicon("role") or title.endswith(".") or title == "Sir" for title in titles):
        return name
    if any(map(_NUMBERED.fullmatch, words)) or any(_PRINCELY.match(fold(title)) for title in titles):
        return ", ".join(filter(None, (" ".join(rest), " ".join(titles))))
    surname = next((at for at in range(start, len(words) - 1) if not is_given[at]), len(words) - 1)
    while surname < len(words) - 1 and _PARTICLE.fullmatch(words[surname]):
        surname += 1
    # What follows the surname, as in "Hans Dürr zu Ulm", stays with it.
    if not (words[surname][0].isupper() and len(words[surname]) > 1):
        return name
    return ", ".join(filter(None, (" ".join(words[surname:]), " ".join(words[start:surname]), " ".join(titles))))
