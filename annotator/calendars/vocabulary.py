"""What one word of a date means."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cache, lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from annotator.calendars import tables
from annotator.calendars.number_words import number_parts
from annotator.calendars.numerals import read_roman
from annotator.calendars.sounds import sound, stem
from annotator.text import fold, spelling


class WordKind(StrEnum):
    """One letter each, so that the grammar of a date is a regular expression over its words."""

    NUMBER = "N"
    MONTH = "M"
    WEEKDAY = "W"
    NAME = "F"
    DAY = "D"
    YEAR = "Y"
    AFTER = "A"
    BEFORE = "B"
    WITHIN = "w"
    EVE = "E"
    MORROW = "T"
    SAME_DAY = "="
    SAME_MONTH = "d"
    LAST = "l"
    PENULTIMATE = "p"
    MIDDLE = "m"
    FERIA = "f"
    KALENDS = "K"
    NONES = "O"
    IDES = "I"
    REIGN = "R"
    TALLY = "i"
    HOUR = "h"
    SAINT = "S"
    STYLE = "s"
    OLD = "o"
    NEW = "n"
    AND = "&"
    SLASH = "/"
    FILLER = "."


class Script(StrEnum):
    WORDS = "words"
    ARABIC = "arabic"
    ROMAN = "roman"


class Term(NamedTuple):
    """`name` is the word as the table of feasts knows it. It may be there in any kind: "Jahr", "Freitag"."""

    kind: WordKind
    value: int = 0
    name: str = ""
    script: Script = Script.WORDS
    guessed: bool = False


STYLE = r"(?i:[sſ]t(?:[iy]lo?)?\.? ?[nv]|[sſ]\. ?[nv]|[noa]\. ?[sſ]t?)\b(?!\.? [A-Z])"
_SPELT_MONTH = re.compile(r"(7|8|9|10|vii|viii|ix|x)(?:m?b(?:ris|re|er|r|ri)?)")
_ARABIC = re.compile(r"(\d{1,4})(\D*)")
_ROMAN_ENDING = re.compile(r"|[oae]|[mtdvn][oa]|[tc]i[oa]|s?te[nr]?|de?n|en|th|me|i?es?me|er")
_MARKS = re.compile(r"[\u0300-\u0367\u0369-\u036fº]")
_LONGEST_WORD = 70
_NAMED_BY_KIND = {
    (WordKind.WEEKDAY, 3): "Donnerstag",
    (WordKind.WEEKDAY, 4): "Freitag",
    (WordKind.MIDDLE, 0): "Mitte",
    (WordKind.YEAR, 0): "Jahr",
    (WordKind.SAINT, 0): "Heiligen",
    (WordKind.OLD, 0): "alte",
    (WordKind.NEW, 0): "neue",
}


class _Index:
    """All names, with the words of one language (if any) and of Latin, under ever coarser keys."""

    def __init__(self, language: str) -> None:
        self.folded: dict[str, Term] = {}
        self.sounded: dict[str, Term] = {}
        self.stemmed: dict[str, Term] = {}
        entries = [*_entries(language), *_entries("la")] if language else []
        names = {fold(form): name for form, name in tables.names().items()}
        entries += [(form, Term(WordKind.NAME, name=name)) for form, name in tables.names().items() if "_" not in form]
        for form, term in entries:
            if not term.name and term.kind in (WordKind.REIGN, WordKind.FILLER):
                term = term._replace(name=names.get(fold(form), ""))
            self.folded.setdefault(fold(form), term)
            if len(form) > 3:
                self.sounded.setdefault(sound(form), term)
                if term.kind in (WordKind.MONTH, WordKind.WEEKDAY, WordKind.NAME, WordKind.FILLER):
                    self.stemmed.setdefault(stem(sound(form)), term)
        self.ends = {
            sound(form): term for form, term in entries if term.kind in "DEWY" or (term.kind == "." and len(form) > 4)
        }
        self.long_sounds = [key for key, term in self.sounded.items() if len(key) > (3 if term.kind in "MWF" else 5)]

    def exact(self, word: str, sounded: str) -> Term | None:
        return self.folded.get(fold(word)) or (self.sounded.get(sounded) if len(word) > 3 else None)

    def inflected(self, sounded: str) -> Term | None:
        return self.sounded.get(sounded) or self.stemmed.get(stem(sounded)) or self.stemmed.get(sounded)

    def similar(self, sounded: str) -> Term | None:
        if len(sounded) < 5:
            return None
        limit = 1 if len(sounded) < 8 else 2
        found = process.extractOne(sounded, self.long_sounds, scorer=OSA.distance, score_cutoff=limit)
        return self.sounded[found[0]]._replace(guessed=True) if found else None

    def compound(self, sounded: str) -> tuple[Term, ...]:
        """Ostermontag, Jacobstag, Pfingstwoche."""
        for cut in range(len(sounded) - 3, 2, -1):
            if end := self.ends.get(sounded[cut:]):
                head = self.inflected(sounded[:cut]) or self.inflected(sounded[: cut + 1])
                if head and head.kind in (WordKind.NAME, WordKind.MONTH, WordKind.WEEKDAY):
                    return head, end
        return ()


_index = cache(_Index)


def _entries(language: str) -> Iterator[tuple[str, Term]]:
    table = tables.words(language)
    listed = [
        *((WordKind.WEEKDAY, value, forms) for value, forms in enumerate(table["weekdays"])),
        *((WordKind.MONTH, value, forms) for value, forms in enumerate(table["months"], 1)),
        *((WordKind[kind.upper()], 0, forms) for kind, forms in table["words"].items()),
    ]
    for kind, value, forms in listed:
        for form in forms.split():
            yield form, Term(kind, value, _NAMED_BY_KIND.get((kind, value), ""))


def listed(word: str, language: str) -> Term | None:
    """The quick look-up: by spelling and sound alone."""
    return _index(language).exact(word, sound(word))


@lru_cache(maxsize=1 << 12)
def saint(word: str) -> Term | None:
    """A word that follows "Sankt", where "Marti" is not March."""
    index, sounded = _index(""), sound(word)
    return index.exact(word, sounded) or index.inflected(sounded) or index.similar(sounded)


@lru_cache(maxsize=1 << 15)
def meaning(written: str, language: str) -> tuple[Term, ...]:
    """The terms that a word holds, of which there are several in a compound; none if it is not of a date."""
    if len(written) > _LONGEST_WORD:
        return ()
    index = _index(language)
    word = spelling(written)
    bare = _MARKS.sub("", written.lower()).replace("\u0368", "c")
    if re.fullmatch(STYLE, bare):
        return Term(WordKind.STYLE), Term(WordKind.NEW if "n" in bare else WordKind.OLD)
    if found := _SPELT_MONTH.fullmatch(bare):
        return (Term(WordKind.MONTH, (read_roman(found[1]) or int(found[1])) + 2),)
    if found := _ARABIC.fullmatch(bare):
        rest = meaning(found[2], language) if len(found[2]) > 2 else ()
        return (Term(WordKind.NUMBER, int(found[1]), script=Script.ARABIC), *(t for t in rest if t.kind in "MDY"))
    sounded = sound(word)
    if bare != "v" and (term := index.exact(word, sounded)) and not _is_number(term, bare, sounded, language):
        return (term,)
    if numbers := _in_words(sounded, language) or _in_letters(bare):
        return numbers
    if len(word) < 4:
        return ()
    if term := index.inflected(sounded):
        return (term._replace(guessed=True),)
    if terms := index.compound(sounded):
        return terms
    if terms := _in_words(sounded, language, misspelt=True):
        return tuple(term._replace(guessed=True) for term in terms)
    return (term,) if (term := index.similar(sounded)) else ()


def _is_number(term: Term, bare: str, sounded: str, language: str) -> bool:
    """Whether a listed word is rather a number: "neun" folds as "neuen" does; "drei" and "sixt" name feasts."""
    if language == "en" and bare.endswith("th") and len(bare) > 3 and read_roman(bare[:-2]):
        return True
    is_name = term.name == "drei" or (language == "en" and term.kind is WordKind.NAME)
    if is_name or (term.kind is WordKind.NEW and not bare.endswith("en")):
        return bool(number_parts(sounded, language))
    return len(bare) > 1 and bool(read_roman(bare)) and bare not in ("mi", "di")


def _in_words(sounded: str, language: str, misspelt: bool = False) -> tuple[Term, ...]:
    parts = number_parts(sounded, language, misspelt) or number_parts(sounded, "la", misspelt)
    return tuple(Term(WordKind.NUMBER, part, "drei" if parts == [3] else "") for part in parts)


def _in_letters(bare: str) -> tuple[Term, ...]:
    """A Roman numeral, perhaps with an ending or with its last part in Latin words: XXIIo, Lquarto."""
    for cut in range(len(bare) - len(bare.lstrip("mdclxvijyɔↄ")), 0, -1):
        if value := read_roman(bare[:cut]):
            rest = meaning(bare[cut:], "la") if bare[cut:].isdecimal() else _in_words(sound(bare[cut:]), "la")
            is_article = cut == 1 and value >= 50 and not bare.endswith(("o", bare[0]))  # le, la, den, me
            if rest or (_ROMAN_ENDING.fullmatch(bare[cut:]) and not is_article):
                return (Term(WordKind.NUMBER, value, script=Script.ROMAN), *rest)
    return ()
