"""From the tokens of a date to what it says, before any calendar is applied to it."""

import re
from dataclasses import replace

from annotator.calendars.days import Calendar
from annotator.calendars.lexing.scanning import Token, join
from annotator.calendars.lexing.vocabulary import DITTO, Script, WordKind
from annotator.calendars.parsing.accounting import ROUGHLY, account_for
from annotator.calendars.parsing.feasts import named_feast
from annotator.calendars.parsing.parts import LAST_YEAR, DateParts, TokenMatcher, letter_of
from annotator.calendars.parsing.reigns import read_reign
from annotator.calendars.parsing.weekdays import COUNTED_DAYS, OF, direction_of, feria, read_weekday, take_step

_FROM_THE_END = {WordKind.LAST: -1, WordKind.LAST_MONTH: -1, WordKind.PENULTIMATE: -2}  # "ultimo Junii"
_DAYS_AFTER_CHRISTMAS = {12: "01-06", 13: "01-06", 20: "01-13"}
# They were kept for several days: "tweede paasdag".
_HIGH_FEASTS = {"Ostern", "Pfingsten", "Weihnachten"}
# They name a day only together with a weekday or a count of days.
_FASTS = ({"Karwoche"}, {"Fasten"})
_DECADE = re.compile(r"1\d\d0(?:s|er)")
_LAST_REPUBLICAN_YEAR = 14
_OF_THE_ERA = ("Christi", "Nativitas", "Geburt")


def parse(tokens: list[Token], language: str, in_prose: bool = False) -> DateParts:
    """The parts of one date. In prose, a small number after a day is no year: "den 8. Junij 24 Meilen"."""
    words, parts = TokenMatcher(_without_era([token for token in tokens if token.kind not in "xtv"])), DateParts()
    while words.take("(i)(N)", "(N)([ih])"):
        words.used.clear()
    if style := words.take("(s)([on])", "([on])(s)", "(S)([on])$"):
        parts.calendar = Calendar.JULIAN if any(token.kind is WordKind.OLD for token in style) else Calendar.GREGORIAN
    read_reign(words, parts, language)
    _republican(words, parts)
    if not parts.republican:
        _day_of_month(words, parts)
    if parts.day is None:
        _feast(words, parts, language)
    elif parts.month:
        _days_from_a_day(words, parts)
        _eve_or_morrow(words, parts, language)
    read_weekday(words, parts)
    if not parts.has_day:
        _day_alone(words, parts)
    if parts.year is None and (not in_prose or any(map(_announces_a_year, words.left()))):
        _year(words, parts, language)
    if parts.has_day and words.take("(P)") and parts.year is None:
        parts.year_shift = -1
    parts.tokens = words.stretch()
    account_for(tokens, words, parts)
    return parts


def _announces_a_year(token: Token) -> bool:
    """Whether a year goes with this token, as none does in "on 1 October, one hundred feet of timber"."""
    return token.kind in "YbC" or (
        letter_of(token) == "Z" and (token.script is not Script.WORDS or token.value >= 1000)
    )


def _without_era(tokens: list[Token]) -> list[Token]:
    """Makes one word for "year" of "anno nativitatis domini" and "nach Christi Geburt", which name no feast."""
    kept: list[Token] = []
    for token in tokens:
        last = kept[-1] if kept else token
        if last.kind is WordKind.YEAR and token.name in _OF_THE_ERA:
            continue
        if {last.name, token.name} == {"Christi", "Geburt"}:
            while kept and (kept[-1].name in _OF_THE_ERA or kept[-1].kind is WordKind.AFTER):
                kept.pop()
            # Beside a saint or a weekday, "vor Christi Geburt" is a slip for "von".
            is_before = kept and kept[-1].kind is WordKind.BEFORE and not any(each.kind in "SW" for each in kept)
            if kept and kept[-1].kind is WordKind.BEFORE:
                kept.pop()
            token = replace(token, kind=WordKind.BEFORE_CHRIST if is_before else WordKind.YEAR, name="")
        kept.append(token)
    return kept


def _republican(words: TokenMatcher, parts: DateParts) -> None:
    """Reads "3 nivôse an VIII". In "13 November (23 Brumaire)" the ordinary day is enough."""
    day = words.take("(?<![YM])([Nl])D?(r)", "(r)")
    if not day and not words.find("YNq"):
        return
    count = words.find("(?<=Y)N|(?<=_)N(?=Y|q|$)")
    year = (
        words.use(count.start()).value if count and words.tokens[count.start()].value <= _LAST_REPUBLICAN_YEAR else None
    )
    words.take("(q)")
    if "M" not in words.kinds:
        parts.republican, parts.marked, parts.year = True, True, year
        parts.month = day[-1].value if day else None
        parts.day = (day[0].value or 30) if len(day) == 2 else None


def _day_of_month(words: TokenMatcher, parts: DateParts) -> None:
    if taken := words.take("(?:([NE])D?B?)?([KOI])(M)"):
        *count, mark, month = taken
        if count:
            words.take("(B)D?_", "_D?(B)_")
        parts.roman_day, parts.month = mark.kind, month.value
        parts.day = (count[0].value or 2) if count else 1
        parts.shift = len(words.take("(T)_"))  # "postridie Kalendas"
    elif taken := words.take("(N)(/)(N)D?(M)", "(N)(M)Z?(/)(N)M"):
        parts.day, parts.second_day = (token.value for token in taken if token.kind is WordKind.NUMBER)
        parts.month = next(token.value for token in taken if token.kind is WordKind.MONTH)
        if not words.take("_(M)") and parts.second_day < parts.day and parts.day - parts.second_day in range(10, 14):
            parts.day, parts.second_day = parts.second_day, parts.day
    elif taken := words.take("([Nl])D?(U)(M)"):  # "17th of the 4th month, called June"
        parts.day, parts.month = _FROM_THE_END.get(taken[0].kind, taken[0].value), taken[2].value
    elif taken := words.take("([Nl])D?W?(U)", "(U)W?D?(N)(?![DY])", "(U)"):
        parts.numbered_month = True
        parts.month = next(token.value for token in taken if token.kind is WordKind.NUMBERED_MONTH)
        days = (_FROM_THE_END.get(token.kind, token.value) for token in taken if token.kind in "Nl")
        parts.day = next(days, None)
        if parts.day and (first_day := words.find("^ND")) and words.tokens[0].value <= 7:  # a Quaker's Sunday
            parts.weekday = feria(words.use(first_day.start(), "W").value)
    elif taken := words.take("(m)(M)"):
        parts.month, parts.feast = taken[1].value, [f"{taken[1].value:02}-15"]
        parts.doubt = ROUGHLY
    elif _counts_weekdays(words):  # "the third Sunday in May" is the first after the 14th
        nth, month = words.take("([Nl])W(M)")
        parts.month, parts.weeks = month.value, 1 if nth.value else -1
        parts.day, parts.shift = (7 * nth.value - 6, -1) if nth.value else (-1, 1)
    elif taken := words.take("([Nlp])D?W?d*(M)", "^(L)D?(M)"):
        parts.day, parts.month = _FROM_THE_END.get(taken[0].kind, taken[0].value), taken[1].value
    elif taken := words.take("(M)W?D?([Nlp])(?!Y(?![NHZ]))"):
        parts.day, parts.month = _FROM_THE_END.get(taken[1].kind, taken[1].value), taken[0].value
    elif words.find("^[^FM]*$"):
        _in_figures(words, parts)
    elif found := words.find("M"):
        name, *following = words.use(found.start()), *words.tokens[found.end() :]
        parts.month = name.value
        if parts.month == 5 and following and following[0].kind in "DE" and following[0].start <= name.end + 1:
            parts.feast = ["05-01"]


def _counts_weekdays(words: TokenMatcher) -> bool:
    found = words.find("([Nl])(W)(M)")
    if not found or words.tokens[found.start(1)].value > 5:
        return False
    return not words.adjoin(found.start(2), found.start(3), len(", "))


def _in_figures(words: TokenMatcher, parts: DateParts) -> None:
    """Reads 12.5.1650, 12/5/50, 12/25/1650, 31/12, 1650 V 12 and 1650-05."""
    if found := words.find("^[WY]?Z/?(N)(?:/?(N))?$"):
        places = [found.start(group) for group in (2, 1) if found[group]]
        if len(places) == 1 and not (len(words.tokens[places[0]].written) == 2 and "/" not in words.kinds):
            return
    elif found := words.find("^W?(N)/?(N)(?:/?Y?[NHZ]|$)(?!R)"):
        places = [found.start(1), found.start(2)]
    else:
        return
    *day, month = (words.tokens[place] for place in places)
    if not words.adjoin(min(places), max(places), len(". / ")) or month.script is Script.WORDS:
        return
    if day and day[0].script is not Script.ARABIC:
        return
    is_turnable = bool(day) and day[0].start < month.start and month.script is Script.ARABIC and day[0].value <= 12
    if is_turnable and month.value > 12 and found.end() > found.end(2):
        day, month = [month], day[0]
    elif month.value > 12:
        return
    elif day and "(" in month.gap:  # New England's "24 (8) 1683"
        parts.numbered_month = True
    else:
        parts.in_either_order = is_turnable
    parts.day, parts.month = day[0].value if day else None, month.value
    for place in places:
        words.use(place)


def _days_from_a_day(words: TokenMatcher, parts: DateParts) -> None:
    """Reads "three days before 5 May" and "Sonntag nach dem 5. Mai"."""
    found = words.find("(?:(N)?([Dk])|(W))([AB])_")
    if (
        not found
        or not words.adjoin(found.end() - 2, found.end() - 1, len(" dem "))
        or (found[2] == "k" and not found[1])
    ):
        return
    direction = direction_of(words.use(found.start(4)))
    if found[3]:
        parts.weeks = direction
    else:
        count = words.use(found.start(1)).value if found[1] else 1
        words.use(found.start(2))
        parts.shift = direction * (7 * count if found[2] == "k" else COUNTED_DAYS.get(count, count))


def _eve_or_morrow(words: TokenMatcher, parts: DateParts, language: str) -> None:
    """Reads "the morrow of 5 May". Without "of", as in "le lendemain 5 mai", the day is the one that is named."""
    found = words.find("([ET])D?(_)")
    if not found or not OF.search(words.tokens[found.start(2)].gap):
        return
    word = words.tokens[found.start()]
    # A German "Abend" or a Dutch "avond" is the day's own evening, and their words for the morrow are adverbs.
    if language not in ("de", "nl") or word.written.lower().startswith("vor"):
        parts.shift = -1 if words.use(found.start()).kind is WordKind.EVE else 1


def _feast(words: TokenMatcher, parts: DateParts, language: str) -> None:
    rules, names = named_feast(words.left(), language)
    if names in _FASTS and not words.find("[Wf]|ND"):
        return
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
    parts.feast_names = names
    parts.marked = bool(
        words.find("[F_][DE]|DSF|[ET]S?F|W.?.?.?F|[Dk][AB]S?F") or (language == "la" and words.find("DF"))
    )
    if take_step(words, parts, language):
        parts.marked = True
        return
    if counted := words.take("(?<!f)(N)D([AB])(?=S?F)"):
        parts.shift = COUNTED_DAYS.get(counted[0].value, counted[0].value) * direction_of(counted[1])
    elif counted := words.take("(N)(k)([AB])(?=S?F)"):
        parts.shift = 7 * counted[0].value * direction_of(counted[2])
    elif (octave := words.find("(?<![fWZ])N(?=D?S*F)")) and _is_octave(words.tokens[octave.start()], language):
        count = words.use(octave.start()).value
        parts.shift = 0 if "w" in words.kinds else COUNTED_DAYS[count]
    elif names & _HIGH_FEASTS and (nth := words.find("(?<![fWY])N(?=S?FD)")) and _counts_days(words, nth.start()):
        parts.shift = words.use(nth.start()).value - 1
    elif words.find("[F_][DRSN]*E|E[BD]?S*F") and not words.find("W.*[AB].*F.*DE"):
        parts.shift = -1
        words.take("E(B)")
    elif words.find("TD?A?S*F") or (words.find("(?<![NF])DAS*F") and not words.find("[Wf]")):
        parts.shift = 1
        words.take("(D)(A)", "T(A)")
    elif not words.find("[Wf]") and words.take("(?<!N)(D)(B)S*F"):
        parts.shift = -1


def _is_octave(count: Token, language: str) -> bool:
    """Whether this is a feast's octave, or an English quindene, its double."""
    return count.value == 8 or (count.value == 15 and language == "en" and count.script is Script.WORDS)


def _counts_days(words: TokenMatcher, place: int) -> bool:
    """Whether this is the 2 of "2. Ostertag", and not the end of a year as in "jar und drü, an dem Ostertag"."""
    count, feast = words.tokens[place : place + 2]
    return count.value <= 4 and feast.start - count.end <= len(". ")


def _day_alone(words: TokenMatcher, parts: DateParts) -> None:
    """A day whose month, or a date whose day, is that of the date before."""
    if parts.month or parts.republican:
        return
    if taken := words.take("([Nl])D?([LX])"):
        parts.day, parts.marked = _FROM_THE_END.get(taken[0].kind, taken[0].value), True
        parts.month_shift = -1 if taken[1].kind is WordKind.LAST_MONTH else 1
    elif words.find("[bC]"):
        return
    elif taken := words.take("([Nl])D?W?[d=]", "([Nl])D", "(?<!Y)(N)W", "W(N)(?!Y)", "D(N)(?!Y)", "^(N)[Ec]?$"):
        parts.day = _FROM_THE_END.get(taken[0].kind, taken[0].value)
        parts.marked = bool(words.take("_D?(d)"))
    elif words.find("=D|^=$|^T|TD") or (words.kinds == "d" and DITTO.match(words.tokens[0].written)):
        parts.same_day, parts.shift = True, int("T" in words.kinds)


def _year(words: TokenMatcher, parts: DateParts, language: str) -> None:
    if era := words.find("([NHZ?])Y?([bC])|([bC])Y?([NHZ?])"):
        number, name = (1, 2) if era[1] else (4, 3)
        sign = -1 if words.use(era.start(name)).kind is WordKind.BEFORE_CHRIST else 1
        written = words.use(era.start(number), "y").value
        parts.year, parts.year_is_whole, parts.marked = sign * written or None, True, True
        if written > LAST_YEAR and sign > 0:
            parts.year = None
        return
    if double := words.find("Z/[NHZ]"):
        first, second = words.tokens[double.start()].value, words.tokens[double.end() - 1].value
        if str(first + 1).endswith(str(second)):
            words.take("(Z)/([NHZ])")
            parts.year, parts.second_year = first, first + 1
            return
    start = (
        words.find("Z")
        or words.find("(?<=Y)[NH]|[NH](?=Y)|H")
        or (parts.has_day and words.find("(?<=[_F])N|(?<=_/)N$"))
    )
    if not start or (not words.find("[YZH]") and words.tokens[start.start()].script is Script.WORDS):
        return
    year = words.use(start.start(), "y")
    parts.marked = parts.marked or ("Y" in words.kinds and not parts.feast)
    for later in re.finditer("[NHZ]", words.kinds[start.end() :].partition("R")[0]):
        place = start.end() + later.start()
        part = words.tokens[place]
        if part.value == year.value and part.value > 1000:  # in figures, and again in words
            words.use(place, "y")
        if year.script is Script.ARABIC and year.value > 1000:
            break
        if 12 < year.value < 19 and part.value < 100 and part.script is not Script.WORDS:
            year = replace(year, value=100 * year.value)
        if whole := join(year, part, language):
            year = whole
            words.use(place, "y")
    parts.year = year.value
    if _DECADE.fullmatch(year.written):
        parts.until = DateParts(year=year.value + (9 if year.value % 100 else 99))
