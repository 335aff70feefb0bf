"""Roman numerals as early printers and scribes wrote them."""

import re

_VALUES = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100, "d": 500, "m": 1000}
_LETTERS = str.maketrans({"j": "i", "y": "ii", "ↄ": "ɔ", "ↀ": "m", "ı": "i"} | dict.fromkeys(".,·° \t\r\n\u00a0"))
_APOSTROPHUS = {"ciɔ": "m", "clɔ": "m", "iɔ": "d", "lɔ": "d"}
_BELOW_A_HUNDRED = r"(?:x[cl]|l?x{0,4})(?:i[xv]|iix|v?i{0,4})"
_PLAIN = re.compile(rf"m{{0,3}}(?:c[md]|d?c{{0,6}}){_BELOW_A_HUNDRED}")
# Account books count in hundreds and scores: "xvc xxv" and "mvc xxv" are 1525, "iiiixx x" is 90.
_HUNDREDS = re.compile(r"(m?)(x?v?i{0,4}(?<=[vi])|xiv|xix)c(?!c)(.*)")
_SCORES = re.compile(r"(.*?)iiiixx(x?(?:i[xv]|v?i{0,4}))")


def read_roman(text: str) -> int | None:
    """The value of iiij, M.D.XLVIII, CIƆ IƆC XX or xvc xxv; None for letters that are no numeral, as in "mild"."""
    letters = text.lower().translate(_LETTERS)
    for sign, letter in _APOSTROPHUS.items():
        letters = letters.replace(sign, letter)
    return _value(letters) or None


def _value(letters: str) -> int | None:
    if _PLAIN.fullmatch(letters):
        return _sum(letters)
    if (parts := _HUNDREDS.fullmatch(letters)) and (rest := _value(parts[3])) is not None and rest < 100:
        return _sum(parts[1]) + 100 * _sum(parts[2]) + rest
    if (parts := _SCORES.fullmatch(letters)) and _PLAIN.fullmatch(parts[1]):
        return _sum(parts[1]) + 80 + _sum(parts[2])
    return None


def _sum(letters: str) -> int:
    total = largest = 0
    for value in (_VALUES[letter] for letter in reversed(letters)):
        total += value if value >= largest else -value
        largest = max(largest, value)
    return total
