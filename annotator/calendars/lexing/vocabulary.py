"""What one word of a date means."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cache, lru_cache
from typing import NamedTuple
from unicodedata import normalize

from rapidfuzz import process
from rapidfuzz.distance import OSA

from annotator.calendars import tables
from annotator.calendars.lexing.number_words import number_parts
from annotator.calendars.lexing.numerals import read_roman
from annotator.calendars.lexing.sounds import sound, stem
from annotator.text import fold, spelling


class WordKind(StrEnum):
    """What a word does in a date. Each has one letter, so that the grammar is regular expressions over words."""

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
    WEEK = "k"
    SPAN = "z"  # a time to or from the day, which is not counted out: "Monday se'nnight"
    MONTH_WORD = "u"
    NUMBERED_MONTH = "U"  # "4th month"
    LAST_MONTH = "L"
    NEXT_MONTH = "X"
    LAST_YEAR = "P"
    REPUBLICAN_MONTH = "r"
    REPUBLIC = "q"
    BEFORE_CHRIST = "b"
    AFTER_CHRIST = "C"
    OTHER_ERA = "e"
    UNTIL = "t"
    OR = "v"
    ABOUT = "a"
    COUNT = "c"  # a number of men, money or pages
    UNKNOWN = "x"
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
    guessed: bool = False  # the word is not listed as it is written
    misspelt: bool = False  # nor is its stem


STYLE = r"(?i:[sſ]t(?:[iy]lo?)?\.? ?[nv]|[sſ]\. ?[nv]|[noa]\. ?[sſ]t?)\b(?!\.? [A-Z])"
# These repeat the date before. Not so "inst." and "huius", which are the month of writing.
DITTO = re.compile(r"dit+o\b|e[ij]usd|detto\b", re.IGNORECASE)
_SPELT_MONTH = re.compile(r"(7|8|9|10|vii|viii|ix|x)\.?(?:m?b(?:ris|re|er|r|ri)?)")
_ARABIC = re.compile(r"(\d{1,4})(\D*)")
_YEAR_WITH_A_FRACTION = re.compile(r"1\d\d[½⅔¾⅘⅚⅞]")  # a double year as it was printed: 168¾
_ROMAN_ENDING = re.compile(r"|[oae]|[mtdvn][oa]|[tc]i[oa]|s?te[nr]?|de?n|en|th|me|i?es?me|er")
_INNER_ENDING = re.compile("(?<=^m)o(?=ccc)|(?<=ccc)o(?=[lxvi])")  # MoCCCCoLXo
_MARKS = re.compile(r"[\u0300-\u0367\u0369-\u036fº]")
_BRACKETS = str.maketrans("", "", "[]()⟨⟩>")
_LONGEST_WORD = 70
# The months with long names, and those of their contractions that are words or numbers.
_CONTRACTED_MONTHS = ("jan", "feb", "fév", "aug", "sep", "oct", "okt", "nov", "dec", "déc", "dez", "dic")
_NO_CONTRACTIONS = {
    *("janus", "janis", "janie", "janas", "auge", "augen", "augi", "augus", "septi", "septe", "septem", "octo", "octi"),
    *("nove", "novi", "novis", "dece", "deci", "decis", "dez", "dic", "dice", "dici", "dicie", "dicer"),
}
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
        if language:  # they stand in letters of any language
            months = enumerate(tables.words("fr")["republican_months"], 1)
            entries += [(form, Term(WordKind.REPUBLICAN_MONTH, n)) for n, forms in months for form in forms.split()]
        self.contracted = dict(_contractions(entries))
        for form, term in entries:
            if not term.name and term.kind in (WordKind.REIGN, WordKind.FILLER):
                term = term._replace(name=names.get(fold(form), ""))
            self.folded.setdefault(fold(form), term)
            if len(form) > 3:
                self.sounded.setdefault(sound(form), term)
                if term.kind in "MWFS.":
                    self.stemmed.setdefault(stem(sound(form)), term)
        self.ends = {
            sound(form): term for form, term in entries if term.kind in "DEWYk" or (term.kind == "." and len(form) > 4)
        }
        self.long_sounds = [key for key, term in self.sounded.items() if len(key) > (3 if term.kind in "MWF" else 5)]

    def exact(self, word: str, sounded: str) -> Term | None:
        found = self.folded.get(fold(word)) or self.contracted.get(word.lower())
        return found or (self.sounded.get(sounded) if len(word) > 3 else None)

    def inflected(self, sounded: str) -> Term | None:
        return self.sounded.get(sounded) or self.stemmed.get(stem(sounded)) or self.stemmed.get(sounded)

    def similar(self, sounded: str) -> Term | None:
        if len(sounded) < 5:
            return None
        limit = 1 if len(sounded) < 8 else 2
        found = process.extractOne(sounded, self.long_sounds, scorer=OSA.distance, score_cutoff=limit)
        return self.sounded[found[0]]._replace(guessed=True, misspelt=True) if found else None

    def two_fillers(self, word: str) -> Term | None:
        """A filler, if the word is two of them that were written as one: "onthe"."""
        for cut in range(2, len(word) - 1):
            halves = (self.folded.get(fold(half)) for half in (word[:cut], word[cut:]))
            if all(term and term.kind is WordKind.FILLER for term in halves):
                return Term(WordKind.FILLER, guessed=True)
        return None

    def compound(self, sounded: str) -> tuple[Term, ...]:
        """The two terms of Ostermontag, Jacobstag or Pfingstwoche."""
        for cut in range(len(sounded) - 3, 2, -1):
            if end := self.ends.get(sounded[cut:]):
                head = self.inflected(sounded[:cut]) or self.inflected(sounded[: cut + 1])
                if head and head.kind in "FMW":
                    return head, end
                if head and head.kind is WordKind.MONTH_WORD and end.kind is WordKind.DAY:  # "Monatstag"
                    return (end,)
        return ()


_index = cache(_Index)


def _contractions(entries: list[tuple[str, Term]]) -> Iterator[tuple[str, Term]]:
    """Each month cut short, with or without its last letters: Octob, Octobr, Octr, Octbr, Jany."""
    for form, term in entries:
        name = spelling(form)
        if term.kind is WordKind.MONTH and len(name) > 5 and name[:3] in _CONTRACTED_MONTHS:
            for cut in range(3, len(name) - 1):
                endings = ["", name[-1], name[-2:], name[-3:], *(["br"] if "b" in name[cut:] else [])]
                short = (name[:cut] + ending for ending in endings)
                yield from ((word, term) for word in short if word not in _NO_CONTRACTIONS)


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
    for realm, forms in table.get("realms", {}).items():
        yield from ((form, Term(WordKind.REIGN, name=realm)) for form in forms.split())


@cache
def abbreviations(language: str) -> list[tuple[WordKind, re.Pattern[str]]]:
    """The patterns of such abbreviations as "v. Chr.", which are of several words and depend on letter case."""
    listed = [*tables.words(language)["abbreviations"].items(), *tables.words("la")["abbreviations"].items()]
    return [(WordKind[kind.upper()], re.compile(pattern)) for kind, pattern in dict.fromkeys(listed)]


def listed(word: str, language: str) -> Term | None:
    """The term that has this spelling or sound. It is quicker than `meaning`, which also tries similar words."""
    return _index(language).exact(word, sound(word))


@lru_cache(maxsize=1 << 12)
def saint(word: str) -> Term | None:
    """The term of a word that follows "Sankt", where "Marti" is not March."""
    index, sounded = _index(""), sound(word)
    return index.exact(word, sounded) or index.inflected(sounded) or index.similar(sounded)


@lru_cache(maxsize=1 << 15)
def meaning(written: str, language: str) -> tuple[Term, ...]:
    """The terms that a word holds, of which there are several in a compound; none if it is not of a date."""
    if len(written) > _LONGEST_WORD:
        return ()
    index = _index(language)
    written = written.translate(_BRACKETS)
    word = spelling(written)
    bare = _MARKS.sub("", written.lower()).replace("\u0368", "c")
    if re.fullmatch(STYLE, bare):
        return Term(WordKind.STYLE), Term(WordKind.NEW if "n" in bare else WordKind.OLD)
    if found := _SPELT_MONTH.fullmatch(bare):
        return (Term(WordKind.MONTH, (read_roman(found[1]) or int(found[1])) + 2),)
    if found := _YEAR_WITH_A_FRACTION.fullmatch(bare):
        first, second = normalize("NFKC", found[0]).split("\u2044")
        return (*meaning(first, language), Term(WordKind.SLASH), *meaning(second, language))
    if (found := _ARABIC.fullmatch(bare)) and (int(found[1]) or not found[2]):  # "0ct" is a misread word
        rest = meaning(found[2], language) if len(found[2]) > 2 or found[2] in ("da", "mo") else ()
        return (Term(WordKind.NUMBER, int(found[1]), script=Script.ARABIC), *(t for t in rest if t.kind in "MDYu"))
    sounded = sound(word)
    if bare != "v" and (term := index.exact(word, sounded)) and not _is_number(term, bare, sounded, language):
        return (term,)
    if numbers := _in_words(sounded, language) or _in_letters(bare):
        return numbers
    if len(word) < 4:
        return ()
    if language == "de" and (term := index.sounded.get(sounded.removesuffix("s"))) and term.kind is WordKind.WEEKDAY:
        return (term,)
    if term := index.inflected(sounded):
        return (term._replace(guessed=True),)
    if (term := index.sounded.get(sounded.removesuffix("s").removesuffix("e"))) and term.kind in "DYu":  # a genitive
        return (term._replace(guessed=True),)
    if terms := index.compound(sounded):
        return terms
    if terms := _in_words(sounded, language, misspelt=True):
        return tuple(term._replace(guessed=True, misspelt=True) for term in terms)
    return (term,) if (term := index.similar(sounded) or index.two_fillers(word)) else ()


def _is_number(term: Term, bare: str, sounded: str, language: str) -> bool:
    """Whether a listed word is rather a number: "neun" folds as "neuen" does; "drei" and "sixt" name feasts."""
    if language == "en" and bare.endswith("th") and len(bare) > 3 and read_roman(bare[:-2]):
        return True
    if language in ("es", "pt") and term.kind is WordKind.DAY and bare.endswith("z"):  # "diez" sounds as "dies"
        return True
    is_name = term.name == "drei" or (language == "en" and term.kind is WordKind.NAME)
    if is_name or (term.kind is WordKind.NEW and not bare.endswith("en")):
        return bool(number_parts(sounded, language))
    return len(bare) > 1 and bool(read_roman(bare)) and bare not in ("mi", "di", "li", "dic")


def _in_words(sounded: str, language: str, misspelt: bool = False) -> tuple[Term, ...]:
    parts = number_parts(sounded, language, misspelt) or number_parts(sounded, "la", misspelt)
    return tuple(Term(WordKind.NUMBER, part, "drei" if parts == [3] else "") for part in parts)


def _in_letters(bare: str) -> tuple[Term, ...]:
    """A Roman numeral, perhaps with an ending or with its last part in Latin words: XXIIo, Lquarto."""
    bare = _INNER_ENDING.sub("", bare)
    for cut in range(len(bare) - len(bare.lstrip("mdclxvijyɔↄ")), 0, -1):
        if value := read_roman(bare[:cut]):
            rest = meaning(bare[cut:], "la") if bare[cut:].isdecimal() else _in_words(sound(bare[cut:]), "la")
            is_article = cut == 1 and value >= 50 and not bare.endswith(("o", bare[0]))  # le, la, den, me
            if rest or (_ROMAN_ENDING.fullmatch(bare[cut:]) and not is_article):
                return (Term(WordKind.NUMBER, value, script=Script.ROMAN), *rest)
    return ()
