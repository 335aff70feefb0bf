"""The parts of a written date, and the matcher that takes them from its tokens."""

import re
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from annotator.calendars import tables
from annotator.calendars.days import Calendar
from annotator.calendars.lexing.scanning import Token
from annotator.calendars.lexing.vocabulary import WordKind

LAST_YEAR = 2100

_compiled = cache(re.compile)


@dataclass
class DateParts:
    """What the words of a date say, before a calendar or the context is applied."""

    year: int | None = None  # negative before Christ
    year_is_whole: bool = False  # "A.D. 79" is not short for 1679
    year_shift: int = 0  # -1 for "last year"
    second_year: int | None = None
    reigns: list[tables.Reign] = field(default_factory=list)
    regnal_year: int = 0
    ruler_unnamed: bool = False
    month: int | None = None
    month_shift: int = 0  # -1 for "ult."
    numbered_month: bool = False  # "4th month", which in England was June until 1752
    republican: bool = False  # the year, the month and the day are those of the French Republic
    in_either_order: bool = False  # 5/12/1798
    day: int | None = None  # if negative, from the end of the month
    second_day: int | None = None
    roman_day: WordKind | None = None  # Kalends, Nones or Ides, from which `day` counts back
    feast: list[str] = field(default_factory=list)
    feast_names: set[str] = field(default_factory=set)
    same_day: bool = False
    shift: int = 0
    weekday: int | None = None
    weeks: int = 0  # 1 for the weekday after the feast, -2 for the second before it
    step: int = 0  # the days from that weekday to the date
    calendar: Calendar | None = None
    marked: bool = False  # a word such as "anno", "Tag" or "dito" says that this is a date
    tokens: list[Token] = field(default_factory=list)  # from the first that it was read from to the last
    unread: list[Token] = field(default_factory=list)  # numbers, months and the like that nothing accounts for
    doubt: str = ""
    until: "DateParts | None" = None  # the end of a range
    other: "DateParts | None" = None  # the second date of "3 or 4 May"

    @property
    def has_day(self) -> bool:
        return self.day is not None or bool(self.feast)


class TokenMatcher:
    """Tokens, searched by patterns over their kinds and used up one by one.

    The letters of a pattern are the values of `WordKind`. Of the numbers, N can be a day, H is another below 100,
    and Z a larger one. A token that is used up becomes _, or y if it is of the year.
    """

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.kinds = "".join(map(letter_of, tokens))
        self.used: list[int] = []

    def find(self, pattern: str) -> re.Match[str] | None:
        return _compiled(pattern).search(self.kinds)

    def take(self, *patterns: str) -> list[Token]:
        """Use up the groups of the first pattern that is found."""
        for pattern in patterns:
            if found := self.find(pattern):
                places = [found.start(group) for group in range(1, found.re.groups + 1) if found[group]]
                return [self.use(place) for place in places]
        return []

    def adjoin(self, first: int, last: int, widest_gap: int) -> bool:
        """Whether no more than so many characters stand between any two of these tokens."""
        return all(b.start - a.end <= widest_gap for a, b in pairwise(self.tokens[first : last + 1]))

    def use(self, place: int, becomes: str = "_") -> Token:
        self.kinds = self.kinds[:place] + becomes + self.kinds[place + 1 :]
        self.used.append(place)
        return self.tokens[place]

    def stretch(self) -> list[Token]:
        """What was used, with such words as "Sankt" before it and "Tag" after it."""
        if not self.used:
            return []
        first, last = min(self.used), max(self.used) + 1
        before = "Ya" if all(token.kind in "NY" for token in self.tokens[first:last]) else "SETfYa"
        before += "R" * (self.kinds[first] == "R")
        while first and self.kinds[first - 1] in before:
            first -= 1
        after = ("D", "E") if any(token.kind is WordKind.YEAR for token in self.tokens[first:last]) else ("D", "E", "Y")
        while self.kinds[last : last + 1] in after:
            last += 1
        return self.tokens[first:last]

    def left(self) -> list[Token]:
        """The tokens that are not used up."""
        return [token for token, kind in zip(self.tokens, self.kinds, strict=True) if kind not in "_yR"]


def letter_of(token: Token) -> str:
    if token.kind is not WordKind.NUMBER:
        return token.kind
    return "N" if 1 <= token.value <= 31 else "H" if token.value < 100 else "Z" if token.value <= LAST_YEAR else "?"
