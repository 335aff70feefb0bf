"""Arithmetic in the Julian and the Gregorian calendar. A day is its number in `datetime`'s count."""

from datetime import date
from enum import StrEnum

from dateutil.easter import EASTER_JULIAN, EASTER_WESTERN, easter

Date = tuple[int, int, int]
SUNDAY = 6

_MARCH_FIRST_OF_YEAR_0 = -307
_FIRST_DAY_OF_THE_REPUBLIC = date(1792, 9, 22).toordinal()


class Calendar(StrEnum):
    JULIAN = "julian"
    GREGORIAN = "gregorian"

    def day(self, year: int, month: int, day: int) -> int:
        """The number of a day. A day past the end of its month runs on into the next."""
        if self is Calendar.GREGORIAN:
            return date(year, month, 1).toordinal() + day - 1
        years, months = divmod(12 * year + month - 3, 12)
        return _MARCH_FIRST_OF_YEAR_0 + 1461 * years // 4 + (153 * months + 2) // 5 + day - 1

    def date(self, day: int) -> Date:
        if self is Calendar.GREGORIAN:
            found = date.fromordinal(day)
            return found.year, found.month, found.day
        years, quarters = divmod(4 * (day - _MARCH_FIRST_OF_YEAR_0) + 3, 1461)
        months, fifths = divmod(5 * (quarters // 4) + 2, 153)
        year, month = divmod(12 * years + months + 2, 12)
        return year, month + 1, fifths // 5 + 1

    def month_length(self, year: int, month: int) -> int:
        return self.day(year + month // 12, month % 12 + 1, 1) - self.day(year, month, 1)

    def easter(self, year: int) -> int:
        sunday = easter(year, EASTER_JULIAN if self is Calendar.JULIAN else EASTER_WESTERN)
        return self.day(year, sunday.month, sunday.day)


def weekday(day: int) -> int:
    """0 for Monday."""
    return (day - 1) % 7


def next_weekday(day: int, wanted: int) -> int:
    """The first such weekday after `day`: a week later if `day` is one itself."""
    return day + 1 + (wanted - weekday(day + 1)) % 7


def previous_weekday(day: int, wanted: int) -> int:
    return next_weekday(day - 8, wanted)


def republican_day(year: int, month: int, day: int) -> int:
    """The number of a day of the French Republic, whose years III, VII and XI were leap years."""
    return _FIRST_DAY_OF_THE_REPUBLIC + 365 * (year - 1) + year // 4 + 30 * (month - 1) + day - 1
