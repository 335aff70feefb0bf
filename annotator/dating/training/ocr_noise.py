"""Simulated OCR errors, which are added to training texts so that a model also dates uncorrected scans."""

import re
from random import Random

# The long s left print about 1800, except in Fraktur.
_LAST_LONG_S = 1800
# These rates were set by hand.
# How often ſ is read as f: one of these for each text, and the lowest for a text from after the long s.
_LONG_S_ERROR_RATES = (0.03, 0.6, 0.95)
# The shares of texts whose words stay broken at line ends, and that have a space before punctuation.
_BROKEN_WORDS_RATE, _SPACED_PUNCTUATION_RATE = 0.5, 0.3
# The least and the greatest share of a text's characters that are harmed.
_CHARACTER_ERROR_RATES = (0.002, 0.04)
# The share of those that are misread, where they can be, rather than followed by a speck.
_MISREADING_RATE = 0.8

_ROUND_S = re.compile(r"s(?=[a-z])")
_MISREADINGS = {
    **{"e": "coé", "c": "eo", "n": "uii", "u": "nii", "i": "l1ît", "l": "1IJi", "t": "lfr", "h": "bk", "b": "h"},
    **{"r": "ti", "a": "än", "o": "0ce", "f": "sl", "s": "a8", "m": ("rn", "in"), "ü": "u", "ä": "a", "ö": "o"},
    **{",": ".,", ".": ",", ";": ":", " ": ("", " . ", " ' ", "- ")},
}
_SPECKS = (*"^*•~|'.,-", " ", "- ", "")


def add_ocr_noise(text: str, year: int, rng: Random) -> str:
    """The text as OCR gives it: ſ taken for f, letters mistaken, specks, and words left broken at line ends."""
    if year < _LAST_LONG_S and "ſ" not in text:
        text = _ROUND_S.sub("ſ", text)
    as_f = rng.choice(_LONG_S_ERROR_RATES) if year < _LAST_LONG_S else min(_LONG_S_ERROR_RATES)
    text = re.sub("ſ", lambda _: "f" if rng.random() < as_f else "s", text)
    if rng.random() < _BROKEN_WORDS_RATE:
        text = text.replace("-\n", "- ")
    if rng.random() < _SPACED_PUNCTUATION_RATE:
        text = re.sub("[,;:!?]", r" \g<0>", text)
    letters = list(text)
    for place in rng.sample(range(len(letters)), int(len(letters) * rng.uniform(*_CHARACTER_ERROR_RATES))):
        letter = letters[place]
        if letter in _MISREADINGS and rng.random() < _MISREADING_RATE:
            letters[place] = rng.choice(_MISREADINGS[letter])
        elif not letter.isdigit():
            letters[place] += rng.choice(_SPECKS)
    return "".join(letters)
