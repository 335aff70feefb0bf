"""From the text of a date to its reading."""

import re
from functools import lru_cache

from annotator.calendars import tables
from annotator.calendars.days import Calendar
from annotator.calendars.lexing.languages import likeliest_language
from annotator.calendars.lexing.scanning import scan
from annotator.calendars.parsing.parts import DateParts
from annotator.calendars.parsing.ranges import parse_date
from annotator.calendars.reading import DateReading, doubted
from annotator.calendars.resolution.resolving import DateContext
from annotator.calendars.settings import NewYear, Reckoning
from annotator.errors import AnnotatorError

LONGEST_DATE = 1000
# A misread century is the commonest gross error, so a date that is further off must be confirmed.
FAR_YEARS = 100
# What stands for the lost figures of a year: 15[..], 17--, 157-.
_GAP = re.compile(r"\[\W*\]|\.\.|…|[-–—_*]+(?!\w)")
# A day of which one figure may be lost: 1[.] May, [..]2 May.
_DAMAGED_DAY = re.compile(r"\b[123]\[[ .…_-]*\]|\[[.…_-]+\]\d(?!\d)")


def read_date(
    text: str,
    language: str | None = None,
    year: int | None = None,
    *,
    calendar: str | None = None,
    new_year: str | None = None,
    after: DateReading | None = None,
) -> DateReading | None:
    """The likeliest reading of a written date, with any others in `.alternatives`; None if it is no date.

    `year` is the document's. It completes a short or missing year, and a reading far from it gets a `.doubt`.
    `after`, the date before it in the text, completes a missing month too. Raises `AnnotatorError` for an unknown
    `calendar` or `new_year`.
    """
    try:
        reckoning = Reckoning(Calendar(calendar) if calendar else None, NewYear(new_year) if new_year else None)
    except ValueError as error:
        known = f"{' or '.join(Calendar)}, and a new year in {', '.join(NewYear)}"
        raise AnnotatorError(f"{error}; choose the calendar {known}.") from error
    if year and after and after.year and not after.month and abs(after.year - year) > FAR_YEARS:
        after = None  # a year that was told in passing
    period = year or (after.year if after else None)
    return checked_against(period, read_in_context(text, DateContext(language or "", reckoning, year, after, period)))


def read_in_context(text: str, context: DateContext) -> DateReading | None:
    if len(text) > LONGEST_DATE:
        return None
    reading = context.read(*parts_of(text, context.language))
    return doubted(reading, "The text queries the date.") if reading and "?" in text else reading


def checked_against(period: int | None, reading: DateReading | None) -> DateReading | None:
    """The reading, with a doubt if it is far from `period`, a year of the document's time."""
    if reading and period and any(one.year and abs(one.year - period) > FAR_YEARS for one in reading.ends):
        return doubted(reading, f"It is more than a century from the document's time, {period}.")
    return reading


@lru_cache(maxsize=1 << 13)
def parts_of(text: str, language: str) -> tuple[DateParts, str]:
    """What a date says, and the language that it says it in. The result is shared, and must not be changed."""
    written_in = likeliest_language(text, language)
    parts = parse_date(scan(text, written_in), written_in)
    if language and language not in tables.LANGUAGES:  # a word that only resembles a known one is not that word
        parts.unread += [token for token in parts.tokens if token.misspelt]
    if parts.year and parts.year < 1000:
        parts.unread += [token for token in parts.tokens if token.value == parts.year and _GAP.match(text, token.end)]
    for found in _DAMAGED_DAY.finditer(text):
        parts.unread += [token for token in parts.tokens if token.start < found.end() and found.start() < token.end]
    return parts, written_in
