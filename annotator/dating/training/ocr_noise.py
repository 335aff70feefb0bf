"""Texts as another archive might have them, so that a model learns the printer and not the transcriber."""

import re
from random import Random

# The long s left print about 1800, except in Fraktur.
_LAST_LONG_S = 1800
_ROUND_S = re.compile(r"s(?=[a-z])")
_MISREADINGS = {
    **{"e": "coé", "c": "eo", "n": "uii", "u": "nii", "i": "l1ît", "l": "1IJi", "t": "lfr", "h": "bk", "b": "h"},
    **{"r": "ti", "a": "än", "o": "0ce", "f": "sl", "s": "a8", "m": ("rn", "in"), "ü": "u", "ä": "a", "ö": "o"},
    **{",": ".,", ".": ",", ";": ":", " ": ("", " . ", " ' ", "- ")},
}
_SPECKS = (*"^*•~|'.,-", " ", "- ", "")


def misread(text: str, year: int, random: Random) -> str:
    """The text as OCR gives it: ſ taken for f, letters mistaken, specks, and words left broken at line ends."""
    if year < _LAST_LONG_S and "ſ" not in text:
        text = _ROUND_S.sub("ſ", text)
    as_f = random.choice((0.03, 0.6, 0.95)) if year < _LAST_LONG_S else 0.03
    text = re.sub("ſ", lambda _: "f" if random.random() < as_f else "s", text)
    if random.random() < 0.5:
        text = text.replace("-\n", "- ")
    if random.random() < 0.3:
        text = re.sub("[,;:!?]", r" \g<0>", text)
    letters = list(text)
    for place in random.sample(range(len(letters)), int(len(letters) * random.uniform(0.002, 0.04))):
        letter = letters[place]
        if letter in _MISREADINGS and random.random() < 0.8:
            letters[place] = random.choice(_MISREADINGS[letter])
        elif not letter.isdigit():
            letters[place] += random.choice(_SPECKS)
    return "".join(letters)
