"""Which feast the words of a date name, and on which day it fell."""

from collections.abc import Sequence

from annotator.calendars import tables
from annotator.calendars.days import Calendar, next_weekday
from annotator.calendars.scanning import Token
from annotator.calendars.vocabulary import WordKind

_WEEKDAYS = {"Mon": 0, "Wed": 2, "Sun": 6}


def named_feast(tokens: Sequence[Token], language: str) -> tuple[list[str], set[str]]:
    """The rules for the days of the best-fitting feast, likeliest first, and the names that it took."""
    places: dict[str, tuple[bool, int]] = {}
    for index, token in enumerate(tokens):
        # Such words as "Jahr" and "Freitag" are part of a name only next to the rest of it.
        neighbours = [*tokens[max(0, index - 1) : index], *tokens[index + 1 : index + 2]]
        if token.name and (token.kind is WordKind.NAME or any(other.name for other in neighbours)):
            places.setdefault(token.name, (token.guessed, index))
    fitting = [feast for feast in tables.feasts() if feast.names <= places.keys()]
    if not fitting:
        return [], set()
    best = min(fitting, key=lambda feast: (-len(feast.names), min(places[name] for name in feast.names)))
    rules = [rule.rpartition(":")[2] for rule in best.days if ":" not in rule or rule.startswith(language)]
    return list(dict.fromkeys(rules)), set(best.names)


def is_fixed(rule: str) -> bool:
    return rule[0].isdigit()


def feast_day(rule: str, year: int, calendar: Calendar) -> int:
    if rule.startswith("E"):
        return calendar.easter(year) + int(rule[1:])
    weekday, _, fixed = rule.rpartition(">")
    month, day = map(int, fixed.split("-"))
    # The leap day was put in before St Matthias, not at the end of February.
    leap = month == 2 and day >= 24 and calendar.month_length(year, 2) == 29
    found = calendar.day(year, month, day + leap)
    return next_weekday(found, _WEEKDAYS[weekday]) if weekday else found
