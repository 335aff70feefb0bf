"""Numbers in words, taken apart: "vierzechenhundert" is 4, 10 and 100."""

from collections import defaultdict
from functools import cache

from rapidfuzz.distance import Levenshtein

from annotator.calendars import tables
from annotator.calendars.lexing.sounds import sound

_TIMES_TEN, _AND = -10, 0
_SHORTEST_MISSPELT = 6


def number_parts(sounded: str, language: str, misspelt: bool = False) -> list[int]:
    """The numbers that a word is made of, or none. With `misspelt`, one long part may be a letter off."""
    parts: list[int] = []
    for part in _split(sounded, language, misspelt) or ():
        if part == _TIMES_TEN:
            if not parts or parts[-1] > 9:
                return []
            parts[-1] *= 10
        elif part != _AND:
            parts.append(part)
    return parts


def _split(rest: str, language: str, misspelt: bool) -> list[int] | None:
    parts, endings = _vocabulary(language)
    heads = [(size, parts[rest[:size]], misspelt) for size in range(len(rest), 0, -1) if rest[:size] in parts]
    if misspelt:
        # With one letter off, either the first three letters of a part are still there, or the next two.
        keys = (rest[:3], rest[2:4], rest[3:5], rest[4:6])
        heads += [
            (size, value, False)
            for _, part, value in sorted({each for key in keys for each in _long_parts(language).get(key, ())})
            for size in (len(part), len(part) + 1, len(part) - 1)
            if size <= len(rest) and Levenshtein.distance(part, rest[:size], score_cutoff=1) == 1
        ]
    for size, value, may_be_misspelt in heads:
        # Two parts share a letter where doubled letters were made one: "hundertdrei".
        for tail in (rest[size:], rest[max(1, size - 1) :]):
            if tail in endings:
                return [value]
            if others := _split(tail, language, may_be_misspelt):
                return [value, *others]
    return None


@cache
def _long_parts(language: str) -> dict[str, list[tuple[int, str, int]]]:
    """The parts that may be misspelt, with their places in the table, by their first three and next two letters."""
    found = defaultdict(list)
    for place, (part, value) in enumerate(_vocabulary(language)[0].items()):
        if len(part) >= _SHORTEST_MISSPELT:
            for key in (part[:3], part[3:5]):
                found[key].append((place, part, value))
    return dict(found)


@cache
def _vocabulary(language: str) -> tuple[dict[str, int], set[str]]:
    table = tables.words(language)
    signs = {"tens": _TIMES_TEN, "and": _AND}
    parts = {
        sound(form): signs[value] if value in signs else int(value)
        for value, forms in table["numbers"].items()
        for form in forms.split()
    }
    return parts, {"", *map(sound, table["number_endings"].split())}
