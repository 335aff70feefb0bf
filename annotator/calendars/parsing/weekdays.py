"""The weekday in a date, and the days that are counted from one: "the eve of the third Sunday after Trinity"."""

import re

from annotator.calendars.days import SUNDAY
from annotator.calendars.lexing.scanning import Token
from annotator.calendars.lexing.vocabulary import WordKind
from annotator.calendars.parsing.feasts import begins_a_season, is_fixed
from annotator.calendars.parsing.parts import DateParts, TokenMatcher

# Both ends were counted: the eighth day is a week later.
COUNTED_DAYS = {8: 7, 15: 14}
OF = re.compile(r"^\s+(?:of|d[eiuo]|del|dell|des)\b")
_ADVENT = ["Sun>11-26"]
_TRINITY = ["E+56"]
_COUNTED_SUNDAYS = (_TRINITY, _ADVENT)
_WEEKS = (["E+0"], ["E+49"])  # Easter and Whitsun begin the weeks of their names


def direction_of(token: Token) -> int:
    return -1 if token.kind in (WordKind.BEFORE, WordKind.EVE) else 1


def feria(number: int) -> int:
    """The weekday that has this number, if Sunday is the first."""
    return (number + SUNDAY - 1) % 7


def take_step(words: TokenMatcher, parts: DateParts, language: str) -> bool:
    """Reads the days before or after a feast's weekday, as in "two days after Easter Monday". Returns if it did."""
    if words.find("[Wf].*W"):  # "Monday, the day after Palm Sunday" is read from its own weekday
        return False
    weekday = _of_the_feast(words, parts)
    if taken := words.take(f"(?<![fF])(N)?(D)([AB]){weekday}"):
        count = taken[0].value or 1
        parts.step = COUNTED_DAYS.get(count, count) * direction_of(taken[-1])
    elif taken := words.take(f"(N)(k)([AB]){weekday}"):
        parts.step = 7 * taken[0].value * direction_of(taken[-1])
    elif found := words.find(f"(?<![FW])(?:E|TA?){weekday}"):
        # Without "of" or a genitive, as in "le lendemain, lundi de Pâques", the day is the one that is named.
        gap = words.tokens[found.end()].gap
        if found[0] == "TA" or OF.search(gap) or (language == "la" and gap.isspace()):
            parts.step = direction_of(words.use(found.start()))
            words.take("_(A)(?=[NWF])")
    return bool(parts.step)


def read_weekday(words: TokenMatcher, parts: DateParts) -> None:
    """Reads a weekday, which may count from another: "Monday after the third Sunday after Easter"."""
    if parts.weekday is not None:
        return
    inner = _of_the_feast(words, parts)
    outer = words.take(f"(?<!^N)(W)([AB]){inner}", f"(f)(N)([AB]){inner}") if parts.feast else []
    _weekday(words, parts)
    if outer and parts.weekday is not None:
        *_, named, relation = outer
        weekday = named.value if named.kind is WordKind.WEEKDAY else feria(named.value)
        direction = direction_of(relation)
        parts.step += direction * ((direction * (weekday - parts.weekday)) % 7 or 7)


def _of_the_feast(words: TokenMatcher, parts: DateParts) -> str:
    """The pattern that looks ahead to a weekday which is named by the feast: "Whit Monday", "2. Advent"."""
    patterns = ["(?:N?WN?[AB]|NW|WN)S*F"]
    if parts.feast in _COUNTED_SUNDAYS:
        patterns.append("NA?F")
    if not any(map(is_fixed, parts.feast)):
        patterns.append("WS*F")
        if (found := words.find("FW")) and words.adjoin(found.start(), found.start() + 1, len(" ")):
            patterns.append("S*FW")
    return f"(?={'|'.join(patterns)})"


def _weekday(words: TokenMatcher, parts: DateParts) -> None:
    sunday = words.find("(?<![^HZ_])NA?F")  # at the start, or after the year or another weekday
    if sunday and parts.feast in _COUNTED_SUNDAYS and ("A" in words.kinds or parts.feast == _ADVENT):
        parts.weekday, count = SUNDAY, words.use(sunday.start()).value  # "XXIII p. Trin.", "3. Advent"
        parts.weeks, parts.shift = (count, 0) if words.take("(A)") else (0, 7 * (count - 1))
        return
    counted = ["(f)(N)", "(N)(f)", *(["(?<![^HZ])(N)(?=[ABw][SW]*F)"] if parts.feast else [])]
    if found := next(filter(None, map(words.find, counted)), None):
        place = found.start(0) + found[0].index("N")
        if words.tokens[place].value <= 7:
            parts.weekday = feria(words.use(place, "W").value)
    elif found := words.find("W"):
        parts.weekday = words.use(found.start(), "W").value
    if parts.weekday is None or not parts.feast:
        return
    if relation := words.take("W[^F]*?([ABw])[^ABYZ]*[F_]"):
        nth = words.take("(?<![YZ])(N)W", "W(N)_")
        parts.weeks = direction_of(relation[0]) * (nth[0].value if nth else 1)
        if parts.weeks > 0 and relation[0].kind is WordKind.AFTER and parts.feast in _WEEKS and words.find("Fk"):
            parts.shift += 6  # "Monday after Easter week" counts from its Saturday
    elif begins_a_season(parts.feast[0]) and (nth := words.take("(?<![YZ])(N)WF", "W(N)F")):
        # The Sundays of Trinity were counted from the one after it.
        parts.shift = 7 * (nth[0].value - (parts.feast != _TRINITY))
