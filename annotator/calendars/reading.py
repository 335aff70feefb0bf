"""From what a date says to the day that it means."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from annotator.calendars import tables
from annotator.calendars.days import SUNDAY, Calendar, Date, next_weekday, previous_weekday, weekday
from annotator.calendars.feasts import feast_day, is_fixed
from annotator.calendars.grammar import parse
from annotator.calendars.parts import LAST_YEAR, DateParts
from annotator.calendars.scanning import likeliest_language, scan
from annotator.calendars.settings import NewYear, Reckoning
from annotator.calendars.vocabulary import WordKind
from annotator.errors import AnnotatorError

LONGEST_DATE = 1000

_FIRST_YEAR = 100
_LEAP_YEAR = 1600
_NEARBY_YEARS = 60


@dataclass(frozen=True)
class DateReading:
    """A date in the source's own calendar, with the year counted from 1 January. Any part may be unknown."""

    year: int | None
    month: int | None = None
    day: int | None = None
    calendar: Calendar = Calendar.GREGORIAN
    carried: bool = False  # the year is not in the date itself
    doubt: str = ""
    alternatives: tuple["DateReading", ...] = ()
    completed: bool = False  # its century, its ruler or its month is not

    @property
    def is_guess(self) -> bool:
        """The words alone do not give this day, or they contradict it."""
        return self.carried or self.completed or bool(self.doubt)

    @property
    def when(self) -> str:
        """YYYY, YYYY-MM or YYYY-MM-DD; --MM-DD where no year is known."""
        rest = "".join(f"-{part:02}" for part in (self.month, self.day) if part)
        return f"{self.year:04}{rest}" if self.year else f"-{rest}"

    @property
    def day_number(self) -> int | None:
        return self.calendar.day(self.year, self.month, self.day) if self.year and self.month and self.day else None

    @property
    def gregorian(self) -> str:
        """`when` in the Gregorian calendar. Only a whole date is converted."""
        day = self.day_number
        return self.when if day is None else DateReading(*Calendar.GREGORIAN.date(day)).when

    @property
    def readings(self) -> list["DateReading"]:
        """This reading and its alternatives, each by itself."""
        return [replace(self, alternatives=()), *self.alternatives]

    @property
    def shared(self) -> str:
        """As much of the Gregorian YYYY-MM-DD as all its readings have in common, if that holds a year."""
        parts = zip(*(one.gregorian.split("-") for one in self.readings), strict=False)
        day = "-".join(part[0] for part in takewhile(lambda part: len(set(part)) == 1, parts))
        return day if day[:1].isdigit() else ""

    @property
    def in_words(self) -> str:
        month = self.month and _english("months", self.month - 1)
        return " ".join(str(part) for part in (self.day, month, self.year) if part)

    def __str__(self) -> str:
        day, plain = self.day_number, self.in_words
        return plain if day is None else f"{_english('weekdays', weekday(day))} {plain} ({self.calendar.title()})"


def _english(table: str, index: int) -> str:
    return tables.words("en")[table][index].split()[0]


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

    `year` completes a short or missing year, and `after`, the date before it in the text, a missing month too.
    """
    if len(text) > LONGEST_DATE:
        return None
    try:
        reckoning = Reckoning(Calendar(calendar) if calendar else None, NewYear(new_year) if new_year else None)
    except ValueError as error:
        known = f"{' or '.join(Calendar)}, and a new year in {', '.join(NewYear)}"
        raise AnnotatorError(f"{error}; choose the calendar {known}.") from error
    written_in = likeliest_language(text, language)
    parts = parse(scan(text, written_in), written_in)
    return _Context(language or written_in, reckoning, year, after).read(parts)


@dataclass(frozen=True)
class _Context:
    language: str
    reckoning: Reckoning
    hint: int | None
    after: DateReading | None

    def read(self, parts: DateParts) -> DateReading | None:
        if lacks_month := parts.day is not None and parts.month is None:
            parts = self._with_carried_month(parts)
        year_completed = self._stated_year(parts) not in (None, parts.year) or (parts.ruler_unnamed and not parts.year)
        completed = year_completed or (lacks_month and bool(parts.month))
        found = [replace(one, completed=completed) for one in dict.fromkeys(self._candidates(parts))]
        if parts.weekday is not None:
            fitting = [one for one in found if one.day_number is None or weekday(one.day_number) == parts.weekday]
            doubt = f"The text names a {_english('weekdays', parts.weekday)}, which this day was not."
            found = fitting or [replace(one, doubt=doubt) for one in found]
        return replace(found[0], alternatives=tuple(found[1:])) if found else None

    def _with_carried_month(self, parts: DateParts) -> DateParts:
        if not (self.after and self.after.month and parts.day):
            return replace(parts, day=None)
        # After the 30th, "the 2nd" is of the next month.
        turned = not parts.marked and 0 < parts.day < (self.after.day or 0) - 14
        return replace(parts, month=self.after.month % 12 + 1 if turned else self.after.month)

    def _candidates(self, parts: DateParts) -> Iterator[DateReading]:
        has_day = parts.day is not None or bool(parts.feast)
        if parts.same_day:
            for one in self.after.readings if self.after else ():
                if one.day_number and one.day_number > 0:
                    yield DateReading(*one.calendar.date(one.day_number + parts.shift), one.calendar, carried=True)
        elif parts.year is None and parts.reigns and parts.regnal_year:
            yield from self._in_reigns(parts, has_day)
        elif parts.second_year and parts.year:
            if has_day or parts.month:
                early = (parts.month or 1) <= 4
                yield from self._in_year(parts, parts.second_year if early else parts.year)
            else:
                yield from (DateReading(parts.year), DateReading(parts.second_year))
        elif stated := self._stated_year(parts):
            styles = self.reckoning.new_years(self.language, stated) if has_day or parts.month else []
            for style in styles:
                yield from self._in_written_year(parts, stated, style)
            if not styles:
                yield from self._in_year(parts, stated)
        elif not (has_day or parts.month):
            return
        elif year := self._carried_year(parts):
            yield from (replace(one, carried=True) for one in self._in_year(parts, year))
        elif all(map(is_fixed, parts.feast)) and not parts.weeks:
            yield from (
                DateReading(None, one.month, one.day) for one in self._in_year(parts, _LEAP_YEAR + bool(parts.feast))
            )

    def _near(self) -> int | None:
        return (self.after and self.after.year) or self.hint

    def _stated_year(self, parts: DateParts) -> int | None:
        year, near = parts.year, self._near()
        if year is None:
            return None
        if year < 100:
            bare = not (parts.marked or parts.month or parts.feast)
            return (
                None
                if bare or not near or not 2 * _FIRST_YEAR <= near < LAST_YEAR
                else near + (year - near + 50) % 100 - 50
            )
        return year + 1000 if year < 1000 and near and abs(year + 1000 - near) <= _NEARBY_YEARS else year

    def _carried_year(self, parts: DateParts) -> int | None:
        year = self._near()
        if not year or not _FIRST_YEAR <= year < LAST_YEAR:
            return None
        if self.after and self.after.year and (self.after.month or 0) >= 11:
            first = next(self._in_year(parts, year), None)
            return year + bool(first and first.month and first.month <= 2)
        return year

    def _in_written_year(self, parts: DateParts, year: int, style: NewYear) -> list[DateReading]:
        def written(one: DateReading) -> int:
            return style.year_of(one.calendar.day(one.year or year, one.month or 6, one.day or 15), one.calendar)

        years = [year] if style is NewYear.JANUARY else [year, year + 1, year - 1]
        found = [one for other in years for one in self._in_year(parts, other) if written(one) == year]
        return found or list(self._in_year(parts, year))

    def _in_reigns(self, parts: DateParts, has_day: bool) -> Iterator[DateReading]:
        near = self._near()
        reigns = [reign for reign in parts.reigns if reign.start[0] + parts.regnal_year - 1 <= reign.last_year]
        reigns = [reign for reign in reigns if reign.language == self.language] or reigns
        if parts.ruler_unnamed:
            reigns = [reign for reign in reigns if near and reign.start[0] <= near <= reign.last_year]
        elif near:
            reigns = [reign for reign in reigns if reign.start[0] - 10 <= near <= reign.last_year + 10] or reigns
        for reign in reigns:
            year = reign.start[0] + parts.regnal_year - 1
            first, end = (year, *reign.start[1:]), (year + 1, *reign.start[1:])
            for one in (*self._in_year(parts, year), *self._in_year(parts, year + 1)):
                if not one.month or first <= (one.year, one.month, one.day or reign.start[2]) < end:
                    yield one

    def _in_year(self, parts: DateParts, year: int) -> Iterator[DateReading]:
        for calendar in self._calendars(parts, (year, parts.month or 6, max(parts.day or 1, 1))):
            if parts.feast:
                for rule in parts.feast:
                    yield DateReading(*calendar.date(_near_feast(parts, rule, year, calendar)), calendar)
            elif parts.month and parts.day is not None:
                if day := _in_month(parts, year, parts.month, parts.day, calendar):
                    yield DateReading(*calendar.date(day), calendar)
            else:
                yield DateReading(year, parts.month, None, calendar)
                return

    def _calendars(self, parts: DateParts, date: Date) -> list[Calendar]:
        if parts.second_day and parts.month and parts.day:
            for calendar, other in (Calendar, reversed(Calendar)):
                if other.date(calendar.day(date[0], parts.month, parts.day))[2] == parts.second_day:
                    return [calendar]
        return [parts.calendar] if parts.calendar else self.reckoning.calendars(self.language, date)


def _near_feast(parts: DateParts, rule: str, year: int, calendar: Calendar) -> int:
    day = feast_day(rule, year, calendar) + parts.shift
    if parts.weekday is None:
        return day
    if parts.weeks > 0:
        return next_weekday(day, parts.weekday) + 7 * (parts.weeks - 1)
    if parts.weeks < 0:
        return previous_weekday(day, parts.weekday) + 7 * (parts.weeks + 1)
    # "Ostermontag" is in the week that begins on the feast's Sunday.
    return day if is_fixed(rule) else next_weekday(previous_weekday(day + 1, SUNDAY) - 1, parts.weekday)


def _in_month(parts: DateParts, year: int, month: int, day: int, calendar: Calendar) -> int | None:
    length = calendar.month_length(year, month)
    if parts.roman_day:
        nones = 7 if month in (3, 5, 7, 10) else 5
        mark = {WordKind.KALENDS: 1, WordKind.NONES: nones, WordKind.IDES: nones + 8}[parts.roman_day]
        # The sixth day before the Kalends of March was counted twice in a leap year.
        leap = parts.roman_day is WordKind.KALENDS and month == 3 and day >= 6 and calendar.month_length(year, 2) == 29
        return calendar.day(year, month, mark) - (day - 1) - leap if day <= 19 else None
    return calendar.day(year, month, day if day > 0 else length + 1 + day) if day <= length else None
