"""From the tokens of a date to what it says, before any calendar is applied to it."""

import re
from dataclasses import replace

from annotator.calendars.days import SUNDAY, Calendar
from annotator.calendars.feasts import named_feast
from annotator.calendars.parts import DateParts, TokenMatcher, letter_of
from annotator.calendars.reigns import read_reign
from annotator.calendars.scanning import Token, join
from annotator.calendars.vocabulary import Script, WordKind

_FROM_THE_END = {WordKind.LAST: -1, WordKind.PENULTIMATE: -2}
_DAYS_AFTER_CHRISTMAS = {12: "01-06", 13: "01-06", 20: "01-13"}
# Both ends were counted: the eighth day is a week later.
_COUNTED_DAYS = {8: 7, 15: 14}
# They were kept for several days: "tweede paasdag".
_HIGH_FEASTS = {"Ostern", "Pfingsten", "Weihnachten"}


def parse(tokens: list[Token], language: str, in_prose: bool = False) -> DateParts:
    """In prose, a small number after a day is seldom its year: "den 8. Junij 24 Meilen"."""
    words, parts = TokenMatcher(_without_era(tokens)), DateParts()
    while words.take("(i)(N)", "(N)([ih])"):
        words.used.clear()
    if style := words.take("(s)([on])", "([on])(s)", "(S)([on])$"):
        parts.calendar = Calendar.JULIAN if any(token.kind is WordKind.OLD for token in style) else Calendar.GREGORIAN
    read_reign(words, parts, language)
    _day_of_month(words, parts)
    if parts.day is None:
        _feast(words, parts, language)
    _weekday(words, parts)
    if parts.day is None and not parts.feast:
        _day_alone(words, parts)
    if not in_prose or any(map(_announces_a_year, words.left())):
        _year(words, parts, language)
    parts.tokens = words.stretch()
    return parts


def _announces_a_year(token: Token) -> bool:
    """Not so the last words of "on 1 October, one hundred feet of timber"."""
    return token.kind is WordKind.YEAR or (
        letter_of(token) == "Z" and (token.script is not Script.WORDS or token.value >= 1000)
    )


def _without_era(tokens: list[Token]) -> list[Token]:
    """Such words as "anno nativitatis domini" and "nach Christi Geburt" announce a year, and name no feast."""
    kept: list[Token] = []
    for token in tokens:
        last = kept[-1] if kept else token
        if last.kind is WordKind.YEAR and token.name in ("Christi", "Nativitas", "Geburt"):
            continue
        if {last.name, token.name} == {"Christi", "Geburt"}:
            while kept and (kept[-1].name in ("Christi", "Geburt") or kept[-1].kind is WordKind.AFTER):
                kept.pop()
            token = replace(token, kind=WordKind.YEAR, name="")
        kept.append(token)
    return kept


def _day_of_month(words: TokenMatcher, parts: DateParts) -> None:
    if taken := words.take("(?:([NE])D?B?)?([KOI])(M)"):
        *count, mark, month = taken
        parts.roman_day, parts.month = mark.kind, month.value
        parts.day = (count[0].value or 2) if count else 1
    elif taken := words.take("(N)(/)(N)D?(M)", "(N)(M)Z?(/)(N)M"):
        parts.day, parts.second_day = (token.value for token in taken if token.kind is WordKind.NUMBER)
        parts.month = next(token.value for token in taken if token.kind is WordKind.MONTH)
        if words.find("_M"):
            words.take("_(M)")
        elif parts.second_day < parts.day and parts.day - parts.second_day in range(10, 14):
            parts.day, parts.second_day = parts.second_day, parts.day
    elif taken := words.take("(m)(M)"):
        parts.month, parts.feast = taken[1].value, [f"{taken[1].value:02}-15"]
    elif taken := words.take("([Nlp])D?W?d*(M)"):
        parts.day, parts.month = _FROM_THE_END.get(taken[0].kind, taken[0].value), taken[1].value
    elif taken := words.take("(M)W?D?([Nlp])(?!Y(?![NHZ]))"):
        parts.day, parts.month = _FROM_THE_END.get(taken[1].kind, taken[1].value), taken[0].value
    elif words.find("^[^FM]*$") and (taken := _in_figures(words)):
        parts.day, parts.month = taken[0].value, taken[1].value
    elif found := words.find("M"):
        name, *following = words.use(found.start()), *words.tokens[found.end() :]
        parts.month = name.value
        if parts.month == 5 and following and following[0].kind in "DE" and following[0].start <= name.end + 1:
            parts.feast = ["05-01"]


def _in_figures(words: TokenMatcher) -> list[Token]:
    """The day and the month of 12.5.1650, 12/5/50 and 1650 V 12."""
    for pattern, day, month in (("^W?(N)/?(N)/?[NHZ]$", 1, 2), ("^Z/?(N)/?(N)$", 2, 1)):
        if found := words.find(pattern):
            places = found.start(day), found.start(month)
            if words.tokens[places[1]].value <= 12 and words.tokens[places[0]].script is Script.ARABIC:
                return [words.use(place) for place in places]
    return []


def _feast(words: TokenMatcher, parts: DateParts, language: str) -> None:
    rules, names = named_feast(words.left(), language)
    places = [
        place for place, token in enumerate(words.tokens) if token.name in names and words.kinds[place] not in "_R"
    ]
    for place in places:
        words.use(place, "W" if words.kinds[place] == "W" else "F")
    if not rules and (found := words.find("(?<![WN])(N)[DE](?![AB]F|d)")) and not parts.month:
        rule = _DAYS_AFTER_CHRISTMAS.get(words.tokens[found.start()].value)
        if rule and language != "la" and words.tokens[found.start()].script is Script.WORDS:
            rules = [rule]
            words.use(found.start(), "F")
    if not rules and not parts.feast:
        return
    parts.feast = [rule for rule in rules if rule.startswith(f"{parts.month or 0:02}-")] or rules or parts.feast
    parts.marked = bool(words.find("[F_][DE]|DSF|[ET]S?F|W.?.?.?F") or (language == "la" and words.find("DF")))
    if counted := words.take("(?<!f)(N)D([AB])(?=S?F)"):
        parts.shift = _COUNTED_DAYS.get(counted[0].value, counted[0].value) * _direction(counted[1])
    elif (octave := words.find("(?<![fWZ])N(?=D?S*F)")) and _is_octave(words.tokens[octave.start()], language):
        count = words.use(octave.start()).value
        parts.shift = 0 if "w" in words.kinds else _COUNTED_DAYS[count]
    elif names & _HIGH_FEASTS and (nth := words.find("(?<![fWY])N(?=S?FD)")) and _counts_days(words, nth.start()):
        parts.shift = words.use(nth.start()).value - 1
    elif words.find("[F_][DRSN]*E|E[BD]?S*F") and not words.find("W.*[AB].*F.*DE"):
        parts.shift = -1
    elif words.find("TD?A?S*F") or words.find("^DAS*F"):
        parts.shift = 1


def _is_octave(count: Token, language: str) -> bool:
    """Or an English quindene, its double."""
    return count.value == 8 or (count.value == 15 and language == "en" and count.script is Script.WORDS)


def _counts_days(words: TokenMatcher, place: int) -> bool:
    """Not so the end of a year, as in "jar und drü, an dem Ostertag"."""
    count, feast = words.tokens[place : place + 2]
    return count.value <= 4 and feast.start - count.end <= len(". ")


def _direction(token: Token) -> int:
    return -1 if token.kind is WordKind.BEFORE else 1


def _weekday(words: TokenMatcher, parts: DateParts) -> None:
    counted = ["(f)(N)", "(N)(f)", *(["^(N)(?=[ABw][SW]*F)"] if parts.feast else [])]
    if found := next(filter(None, map(words.find, counted)), None):
        place = found.start(0) + found[0].index("N")
        if words.tokens[place].value <= 7:
            parts.weekday = (words.use(place, "W").value + SUNDAY - 1) % 7
    elif found := words.find("W"):
        parts.weekday = words.use(found.start(), "W").value
    if parts.weekday is None or not parts.feast:
        return
    if relation := words.take("W[^F]*?([ABw])[^ABYZ]*[F_]"):
        nth = words.take("(?<![YZ])(N)W", "W(N)_")
        parts.weeks = _direction(relation[0]) * (nth[0].value if nth else 1)
    elif nth := words.take("(?<![YZ])(N)WF", "W(N)F"):
        parts.shift = 7 * (nth[0].value - 1)


def _day_alone(words: TokenMatcher, parts: DateParts) -> None:
    """A day whose month, or a date whose day, is that of the date before."""
    if parts.month:
        return
    if taken := words.take("([Nl])D?W?[d=]", "([Nl])D", "(?<!Y)(N)W", "W(N)(?!Y)", "D(N)(?!Y)", "^(N)$"):
        parts.day = _FROM_THE_END.get(taken[0].kind, taken[0].value)
        parts.marked = bool(words.take("_D?(d)"))
    elif words.find("=D|^[=d]$|^T|TD"):
        parts.same_day, parts.shift = True, int("T" in words.kinds)


def _year(words: TokenMatcher, parts: DateParts, language: str) -> None:
    if double := words.find("Z/[NHZ]"):
        first, second = words.use(double.start(), "Z").value, words.use(double.end() - 1).value
        if str(first + 1).endswith(str(second)):
            parts.year, parts.second_year = first, first + 1
            return
    has_day = parts.day is not None or parts.feast
    start = words.find("Z") or words.find("(?<=Y)[NH]|[NH](?=Y)|H") or (has_day and words.find("(?<=[_F])N"))
    if not start or (not words.find("[YZH]") and words.tokens[start.start()].script is Script.WORDS):
        return
    year = words.use(start.start())
    parts.marked = parts.marked or ("Y" in words.kinds and not parts.feast)
    for later in re.finditer("[NHZ]", words.kinds[start.end() :].partition("R")[0]):
        place = start.end() + later.start()
        part = words.tokens[place]
        if year.script is Script.ARABIC and year.value > 1000:
            break
        if 12 < year.value < 19 and part.value < 100 and part.script is not Script.WORDS:
            year = replace(year, value=100 * year.value)
        if whole := join(year, part, language):
            year = whole
            words.use(place)
    parts.year = year.value
