"""From what a date says to the day that it means."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from annotator.calendars import tables
from annotator.calendars.days import SUNDAY, Calendar, Date, next_weekday, previous_weekday, weekday
from annotator.calendars.feasts import feast_day, is_fixed
from annotator.calendars.grammar import parse
from annotator.calendars.scanning import likeliest_language, scan
from annotator.calendars.settings import NewYear, Reckoning
from annotator.calendars.vocabulary import Kind
from annotator.calendars.wording import LAST_YEAR, Wording
from annotator.errors import AnnotatorError

LONGEST_DATE = 1000

_FIRST_YEAR = 100
_LEAP_YEAR = 1600
_NEARBY_YEARS = 60


@dataclass(frozen=True)
class Reading:
    """A date in the source's own calendar, with the year counted from 1 January. Any part may be unknown."""

    year: int | None
    month: int | None = None
    day: int | None = None
    calendar: Calendar = Calendar.GREGORIAN
    carried: bool = False  # the year is not in the date itself
    doubt: str = ""
    alternatives: tuple["Reading", ...] = ()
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
        return self.when if day is None else Reading(*Calendar.GREGORIAN.date(day)).when

    @property
    def readings(self) -> list["Reading"]:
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
    after: Reading | None = None,
) -> Reading | None:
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
    said = parse(scan(text, written_in), written_in)
    return _Context(language or written_in, reckoning, year, after).read(said)


@dataclass(frozen=True)
class _Context:
    language: str
    reckoning: Reckoning
    hint: int | None
    after: Reading | None

    def read(self, said: Wording) -> Reading | None:
        if lacks_month := said.day is not None and said.month is None:
            said = self._with_carried_month(said)
        year_completed = self._stated_year(said) not in (None, said.year) or (said.ruler_unnamed and not said.year)
        completed = year_completed or (lacks_month and bool(said.month))
        found = [replace(one, completed=completed) for one in dict.fromkeys(self._candidates(said))]
        if said.weekday is not None:
            fitting = [one for one in found if one.day_number is None or weekday(one.day_number) == said.weekday]
            doubt = f"The text names a {_english('weekdays', said.weekday)}, which this day was not."
            found = fitting or [replace(one, doubt=doubt) for one in found]
        return replace(found[0], alternatives=tuple(found[1:])) if found else None

    def _with_carried_month(self, said: Wording) -> Wording:
        if not (self.after and self.after.month and said.day):
            return replace(said, day=None)
        # After the 30th, "the 2nd" is of the next month.
        turned = not said.marked and 0 < said.day < (self.after.day or 0) - 14
        return replace(said, month=self.after.month % 12 + 1 if turned else self.after.month)

    def _candidates(self, said: Wording) -> Iterator[Reading]:
        has_day = said.day is not None or bool(said.feast)
        if said.same_day:
            for one in self.after.readings if self.after else ():
                if one.day_number and one.day_number > 0:
                    yield Reading(*one.calendar.date(one.day_number + said.shift), one.calendar, carried=True)
        elif said.year is None and said.reigns and said.regnal_year:
            yield from self._in_reigns(said, has_day)
        elif said.second_year and said.year:
            if has_day or said.month:
                early = (said.month or 1) <= 4
                yield from self._in_year(said, said.second_year if early else said.year)
            else:
                yield from (Reading(said.year), Reading(said.second_year))
        elif stated := self._stated_year(said):
            styles = self.reckoning.new_years(self.language, stated) if has_day or said.month else []
            for style in styles:
                yield from self._in_written_year(said, stated, style)
            if not styles:
                yield from self._in_year(said, stated)
        elif not (has_day or said.month):
            return
        elif year := self._carried_year(said):
            yield from (replace(one, carried=True) for one in self._in_year(said, year))
        elif all(map(is_fixed, said.feast)) and not said.weeks:
            yield from (Reading(None, one.month, one.day) for one in self._in_year(said, _LEAP_YEAR + bool(said.feast)))

    def _near(self) -> int | None:
        return (self.after and self.after.year) or self.hint

    def _stated_year(self, said: Wording) -> int | None:
        year, near = said.year, self._near()
        if year is None:
            return None
        if year < 100:
            bare = not (said.marked or said.month or said.feast)
            return (
                None
                if bare or not near or not 2 * _FIRST_YEAR <= near < LAST_YEAR
                else near + (year - near + 50) % 100 - 50
            )
        return year + 1000 if year < 1000 and near and abs(year + 1000 - near) <= _NEARBY_YEARS else year

    def _carried_year(self, said: Wording) -> int | None:
        year = self._near()
        if not year or not _FIRST_YEAR <= year < LAST_YEAR:
            return None
        if self.after and self.after.year and (self.after.month or 0) >= 11:
            first = next(self._in_year(said, year), None)
            return year + bool(first and first.month and first.month <= 2)
        return year

    def _in_written_year(self, said: Wording, year: int, style: NewYear) -> list[Reading]:
        def written(one: Reading) -> int:
            return style.year_of(one.calendar.day(one.year or year, one.month or 6, one.day or 15), one.calendar)

        years = [year] if style is NewYear.JANUARY else [year, year + 1, year - 1]
        found = [one for other in years for one in self._in_year(said, other) if written(one) == year]
        return found or list(self._in_year(said, year))

    def _in_reigns(self, said: Wording, has_day: bool) -> Iterator[Reading]:
        near = self._near()
        reigns = [reign for reign in said.reigns if reign.start[0] + said.regnal_year - 1 <= reign.last_year]
        reigns = [reign for reign in reigns if reign.language == self.language] or reigns
        if said.ruler_unnamed:
            reigns = [reign for reign in reigns if near and reign.start[0] <= near <= reign.last_year]
        elif near:
            reigns = [reign for reign in reigns if reign.start[0] - 10 <= near <= reign.last_year + 10] or reigns
        for reign in reigns:
            year = reign.start[0] + said.regnal_year - 1
            first, end = (year, *reign.start[1:]), (year + 1, *reign.start[1:])
            for one in (*self._in_year(said, year), *self._in_year(said, year + 1)):
                if not one.month or first <= (one.year, one.month, one.day or reign.start[2]) < end:
                    yield one

    def _in_year(self, said: Wording, year: int) -> Iterator[Reading]:
        for calendar in self._calendars(said, (year, said.month or 6, max(said.day or 1, 1))):
            if said.feast:
                for rule in said.feast:
                    yield Reading(*calendar.date(_near_feast(said, rule, year, calendar)), calendar)
            elif said.month and said.day is not None:
                if day := _in_month(said, year, said.month, said.day, calendar):
                    yield Reading(*calendar.date(day), calendar)
            else:
                yield Reading(year, said.month, None, calendar)
                return

    def _calendars(self, said: Wording, date: Date) -> list[Calendar]:
        if said.second_day and said.month and said.day:
            for calendar, other in (Calendar, reversed(Calendar)):
                if other.date(calendar.day(date[0], said.month, said.day))[2] == said.second_day:
                    return [calendar]
        return [said.calendar] if said.calendar else self.reckoning.calendars(self.language, date)


def _near_feast(said: Wording, rule: str, year: int, calendar: Calendar) -> int:
    day = feast_day(rule, year, calendar) + said.shift
    if said.weekday is None:
        return day
    if said.weeks > 0:
        return next_weekday(day, said.weekday) + 7 * (said.weeks - 1)
    if said.weeks < 0:
        return previous_weekday(day, said.weekday) + 7 * (said.weeks + 1)
    # "Ostermontag" is in the week that begins on the feast's Sunday.
    return day if is_fixed(rule) else next_weekday(previous_weekday(day + 1, SUNDAY) - 1, said.weekday)


def _in_month(said: Wording, year: int, month: int, day: int, calendar: Calendar) -> int | None:
    length = calendar.month_length(year, month)
    if said.roman_day:
        nones = 7 if month in (3, 5, 7, 10) else 5
        mark = {Kind.KALENDS: 1, Kind.NONES: nones, Kind.IDES: nones + 8}[said.roman_day]
        # The sixth day before the Kalends of March was counted twice in a leap year.
        leap = said.roman_day is Kind.KALENDS and month == 3 and day >= 6 and calendar.month_length(year, 2) == 29
        return calendar.day(year, month, mark) - (day - 1) - leap if day <= 19 else None
    return calendar.day(year, month, day if day > 0 else length + 1 + day) if day <= length else None
