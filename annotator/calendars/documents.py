"""The dates of one document, read in order, and the user's choice where there are several readings."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import lru_cache, partial
from itertools import count

from annotator.calendars.days import Calendar
from annotator.calendars.finding import find_dates
from annotator.calendars.reading import DateReading, read_date
from annotator.calendars.settings import reckoning_of
from annotator.calendars.year_context import YearContext
from annotator.errors import AnnotatorError
from annotator.text import Annotation, Change, Ledger, Mention, State
from annotator.text.ledger import YEAR

CHOICES = "date-reading"
PROGRAM = "#chronicle-annotator"

_WHEN = re.compile(r"(\d{3,4})(?:-(\d\d?)(?:-(\d\d?))?)?")
_found_dates = lru_cache(maxsize=2048)(find_dates)


def confirmed_dates(ledger: Ledger, document: str) -> list[Annotation]:
    return [one for one in ledger.decided_in(document) if one.label == "date" and one.state is State.ACCEPTED]


def is_guessed(date: Annotation) -> bool:
    """The day in its attributes is the program's, as it may also be in an export that is opened again."""
    return date.attributes.get("resp") == PROGRAM


def read_dates(ledger: Ledger, document: str, dates: Iterable[Annotation] | None = None) -> dict[Mention, DateReading]:
    """The readings of `dates`, by default the confirmed ones, in text order. What cannot be read is left out.

    A missing year or month is that of the date before, tagged or not, and at first the year that the user gave the
    document.
    """
    source, reckoning, chosen = ledger.document(document), reckoning_of(ledger, document), choices(ledger)
    wanted = {one.mention: one for one in (confirmed_dates(ledger, document) if dates is None else dates)}
    year = ledger.records(YEAR).get(document)

    def read(text: str, after: DateReading | None) -> DateReading | None:
        return read_date(text, source.language, year, after=after, **asdict(reckoning))

    readings, context = {}, YearContext()
    dated = [*wanted, *_untagged(ledger, document, sorted(wanted))] if wanted else []
    for mention in sorted(dated, key=lambda mention: (mention.start, -mention.end)):
        reading = context.read(partial(read, ledger.written(mention)), mention.start)
        if mention in wanted:
            reading = chosen.get(mention) or _as_edited(wanted[mention], reading) or reading
            if reading:
                readings[mention] = reading
        if reading:
            context.add(reading, mention.end)
    return readings


def gregorian_days(ledger: Ledger, document: str) -> dict[Mention, str]:
    """For each confirmed date that has a year, as much of YYYY-MM-DD as all its readings share."""
    return {mention: day for mention, reading in read_dates(ledger, document).items() if (day := reading.shared)}


def _untagged(ledger: Ledger, document: str, tagged: list[Mention]) -> Iterable[Mention]:
    source, decided = ledger.documents[document], ledger.decisions("date")
    for start, end in _found_dates(source.text, source.language):
        mention = Mention(document, start, end)
        before = bisect_right(tagged, start, key=lambda other: other.start)
        rejected = mention in decided and decided[mention].state is State.REJECTED
        # One that reaches beyond a tagged date may hold its year.
        if not rejected and not (before and tagged[before - 1].end >= end):
            yield mention


def given_day(date: Annotation) -> str:
    return "" if is_guessed(date) else date.attributes.get("when-custom") or date.attributes.get("when", "")


def _as_edited(date: Annotation, reading: DateReading | None) -> DateReading | None:
    """The day that the edition gives. It is in the source's calendar unless it is plainly converted."""
    given = given_day(date)
    ours = reading.readings if reading else []
    same = [one for one in ours if one.when == given] or [one for one in ours if one.gregorian == given]
    if same:
        return DateReading(same[0].year, same[0].month, same[0].day, same[0].calendar)
    return _from_when(given.partition("T")[0], reading.calendar if reading else Calendar.GREGORIAN)


def _from_when(when: str, calendar: Calendar) -> DateReading | None:
    if not (parts := _WHEN.fullmatch(when)):
        return None
    year, month, day = (None if part is None else int(part) for part in parts.groups())
    if not year or year > 9000 or (month is not None and not 1 <= month <= 12):
        return None
    fits = month is None or day is None or 1 <= day <= calendar.month_length(year, month)
    return DateReading(year, month, day, calendar) if fits else None


def typed_reading(when: str, calendar: Calendar) -> DateReading:
    if reading := _from_when(when.strip(), calendar):
        return reading
    raise AnnotatorError(
        f"{when!r} is no date in the {calendar.title()} calendar; write it as 1648, 1648-05 or 1648-05-03."
    )


def choices(ledger: Ledger) -> dict[Mention, DateReading]:
    return {
        Mention(*choice["mentions"]["date"]): typed_reading(choice["when"], Calendar(choice["calendar"]))
        for choice in ledger.records(CHOICES).values()
    }


def choose_reading(ledger: Ledger, mention: Mention, reading: DateReading | None) -> None:
    """Settle what a date means, or with None leave it open again."""
    _choose(ledger, f"Read “{ledger.written(mention)}” as {reading or 'before'}", {mention: reading})


def confirm_readings(ledger: Ledger, readings: Mapping[Mention, DateReading]) -> None:
    """Make the program's readings the user's own, in one step."""
    if readings:
        more = f" and {len(readings) - 1} more" if len(readings) > 1 else ""
        _choose(ledger, f"Confirm the reading of “{ledger.written(min(readings))}”{more}", readings)


def _choose(ledger: Ledger, description: str, readings: Mapping[Mention, DateReading | None]) -> None:
    stored = ledger.records(CHOICES)
    keys = {Mention(*choice["mentions"]["date"]): key for key, choice in stored.items()}
    unused = (key for key in map(str, count(len(stored))) if key not in stored)
    records = {}
    for mention, reading in readings.items():
        if reading and not reading.year:
            raise AnnotatorError(f"{reading} has no year; type the whole date.")
        choice = reading and {"mentions": {"date": list(mention)}, "when": reading.when, "calendar": reading.calendar}
        records[CHOICES, keys.get(mention) or next(unused)] = choice
    ledger.commit(Change(description, records=records))
