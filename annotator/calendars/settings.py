"""How a document counts its days and its years."""

from dataclasses import asdict, dataclass
from enum import StrEnum

from annotator.calendars.days import Calendar, Date
from annotator.text import Change, Ledger
from annotator.text.ledger import CALENDAR

_REFORM = (1582, 10, 15)
_LAST_CHANGE = (1753, 1, 1)  # in western Europe
# From the first day on which some who wrote the language had changed their calendar, to the one on which all had.
_CHANGE = {
    "de": ((1583, 1, 1), (1701, 1, 1)),
    "en": ((1752, 9, 14), (1752, 9, 14)),
    "fr": ((1582, 12, 20), (1582, 12, 20)),
    "es": (_REFORM, _REFORM),
    "it": (_REFORM, _REFORM),
    "pt": (_REFORM, _REFORM),
    "sv": ((1753, 3, 1), (1753, 3, 1)),
    "da": ((1700, 3, 1), (1700, 3, 1)),
    "ru": ((1918, 2, 14), (1918, 2, 14)),
    "nl": ((1582, 12, 25), (1701, 1, 1)),
}


class NewYear(StrEnum):
    JANUARY = "january"
    CHRISTMAS = "christmas"
    MARCH = "march"
    ANNUNCIATION = "annunciation"
    EASTER = "easter"

    def year_of(self, day: int, calendar: Calendar) -> int:
        """The year that a writer who kept this style gave to a day."""
        year, *in_year = calendar.date(day)
        match self:
            case NewYear.CHRISTMAS:
                return year + (in_year >= [12, 25])
            case NewYear.MARCH:
                return year - (in_year < [3, 1])
            case NewYear.ANNUNCIATION:
                return year - (in_year < [3, 25])
            case NewYear.EASTER:
                return year - (day < calendar.easter(year))
        return year


# The styles that were in wide use beside 1 January, and the year from which they no longer were.
_OTHER_NEW_YEARS = {
    "de": [(NewYear.CHRISTMAS, 1560)],
    "en": [(NewYear.ANNUNCIATION, 1752)],
    "fr": [(NewYear.EASTER, 1567)],
    "nl": [(NewYear.CHRISTMAS, 1576), (NewYear.EASTER, 1576)],
    "la": [(NewYear.CHRISTMAS, 1560)],
    "es": [(NewYear.CHRISTMAS, 1560)],
    "it": [(NewYear.ANNUNCIATION, 1750), (NewYear.CHRISTMAS, 1560), (NewYear.MARCH, 1797)],
}


@dataclass(frozen=True)
class Reckoning:
    """A document's calendar and start of the year. None is "not known": all that were usual are then tried."""

    calendar: Calendar | None = None
    new_year: NewYear | None = None

    def calendars(self, language: str, date: Date) -> list[Calendar]:
        """The calendars that were usual on that day, the likelier first."""
        if date < _REFORM:
            return [Calendar.JULIAN]
        if self.calendar:
            return [self.calendar]
        first, last = _CHANGE.get(language, (_REFORM, _LAST_CHANGE))
        if date < first or date >= last:
            return [Calendar.JULIAN if date < first else Calendar.GREGORIAN]
        return list(Calendar) if language == "de" else [Calendar.GREGORIAN, Calendar.JULIAN]

    def unusual_calendars(self, language: str, date: Date) -> list[Calendar]:
        """The calendar that only some kept, as Geneva did the Julian, or an Englishman abroad the Gregorian."""
        if self.calendar or not _REFORM <= date < _LAST_CHANGE:
            return []
        return [calendar for calendar in Calendar if calendar not in self.calendars(language, date)]

    def new_years(self, language: str, year: int) -> list[NewYear]:
        if self.new_year:
            return [self.new_year]
        return [NewYear.JANUARY, *(style for style, until in _OTHER_NEW_YEARS.get(language, ()) if year < until)]


def reckoning_of(ledger: Ledger, document: str) -> Reckoning:
    stored = ledger.records(CALENDAR).get(document, {})
    calendar, new_year = stored.get("calendar"), stored.get("new_year")
    return Reckoning(calendar and Calendar(calendar), new_year and NewYear(new_year))


def set_reckoning(ledger: Ledger, documents: list[str], reckoning: Reckoning) -> None:
    ledger.commit(Change("Set the calendar", records={(CALENDAR, name): asdict(reckoning) for name in documents}))
