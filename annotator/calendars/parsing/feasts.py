"""Which feast the words of a date name, and on which day it fell."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from annotator.calendars import tables
from annotator.calendars.days import Calendar, next_weekday
from annotator.calendars.lexing.scanning import Token
from annotator.calendars.lexing.vocabulary import WordKind

_WEEKDAYS = {"Mon": 0, "Wed": 2, "Sun": 6}
# From 1700 to 1776 the Protestant estates of the Empire took Easter from the true moon, and twice it differed.
_EARLY_EASTERS = {"de": (1724, 1744), "la": (1724, 1744)}
# The feasts from which Sundays were counted, each with the one at which its count ended.
_SEASON_ENDS = {
    "Sun>11-26": "12-25",
    "01-06": "E-63",
    "E-42": "E+0",
    "E+0": "E+56",
    "E+49": "Sun>11-26",
    "E+56": "Sun>11-26",
}


def named_feast(tokens: Sequence[Token], language: str) -> tuple[list[str], set[str]]:
    """The rules for the days of the best-fitting feast, likeliest first, and the names that it took."""
    places: dict[str, tuple[bool, int]] = {}
    for index, token in enumerate(tokens):
        # Such words as "Jahr" and "Freitag" are part of a name only next to the rest of it.
        neighbours = [*tokens[max(0, index - 1) : index], *tokens[index + 1 : index + 2]]
        if token.name and (token.kind is WordKind.NAME or any(other.name for other in neighbours)):
            places.setdefault(token.name, (token.guessed, index))
    fitting = [
        feast
        for _, feast in sorted({each for name in places for each in _feasts_by_name().get(name, ())})
        if feast.names <= places.keys()
    ]
    if not fitting:
        return [], set()
    best = min(fitting, key=lambda feast: (-len(feast.names), min(places[name] for name in feast.names)))
    rules = [rule.rpartition(":")[2] for rule in best.days if ":" not in rule or rule.startswith(language)]
    return list(dict.fromkeys(rules)), set(best.names)


@cache
def _feasts_by_name() -> dict[str, list[tuple[int, tables.Feast]]]:
    """For each name the feasts that have it, with their places in the table."""
    found = defaultdict(list)
    for place, feast in enumerate(tables.feasts()):
        for name in feast.names:
            found[name].append((place, feast))
    return dict(found)


def is_fixed(rule: str) -> bool:
    return rule[0].isdigit()


def feast_days(rule: str, year: int, calendar: Calendar, language: str) -> list[int]:
    """The day of a feast, and after it the Protestants' if they kept it a week earlier."""
    day = feast_day(rule, year, calendar)
    differed = rule.startswith("E") and calendar is Calendar.GREGORIAN and year in _EARLY_EASTERS.get(language, ())
    return [day, day - 7] if differed else [day]


def begins_a_season(rule: str) -> bool:
    return rule in _SEASON_ENDS


def is_past_the_season(day: int, rule: str, year: int, calendar: Calendar) -> bool:
    """Whether a Sunday is counted further from a feast than this year allowed, as a fifth of Advent is."""
    return begins_a_season(rule) and day >= feast_day(_SEASON_ENDS[rule], year, calendar)


def feast_day(rule: str, year: int, calendar: Calendar) -> int:
    if rule.startswith("E"):
        return calendar.easter(year) + int(rule[1:])
    weekday, _, fixed = rule.rpartition(">")
    month, day = map(int, fixed.split("-"))
    # The leap day was put in before St Matthias, not at the end of February.
    leap = month == 2 and day >= 24 and calendar.month_length(year, 2) == 29
    found = calendar.day(year, month, day + leap)
    return next_weekday(found, _WEEKDAYS[weekday]) if weekday else found
