"""From the parts of a date to the days that it may mean."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from annotator.calendars import tables
from annotator.calendars.days import SUNDAY, Calendar, Date, next_weekday, previous_weekday, republican_day, weekday
from annotator.calendars.lexing.vocabulary import Script, WordKind
from annotator.calendars.parsing.feasts import feast_day, feast_days, is_fixed, is_past_the_season
from annotator.calendars.parsing.parts import LAST_YEAR, DateParts
from annotator.calendars.reading import DateReading, english_name, one_of
from annotator.calendars.settings import NewYear, Reckoning

_FIRST_YEAR = 100
_LEAP_YEAR = 1600
# "612" is 1612 if that is up to a lifetime before the document, or a little after it.
_NEARBY_YEARS, _YEARS_AHEAD = 60, 10
_SHORT_YEARS = range(400, 700)  # the centuries in which scribes often left out the thousand
_REPUBLIC = range(1792, 1807)
# From this year on, January was England's first month.
_ENGLISH_REFORM = 1752


@dataclass(frozen=True)
class DateContext:
    """What is known of a date beside its words."""

    language: str  # of the document, or ""
    reckoning: Reckoning
    year: int | None  # the year that the user gave the document
    after: DateReading | None  # the date before
    period: int | None  # that year, or else one that is typical of the document's dates

    def read(self, parts: DateParts, written_in: str) -> DateReading | None:
        """The reading of a date or a range. One with `unread` words gives at most its year."""
        if parts.in_either_order and self.language not in ("en", ""):
            parts = replace(parts, in_either_order=False)
        context = replace(self, language=self.language or written_in)
        if parts.unread:
            return _year_alone(parts)
        if written_in == "fr" and _may_count_the_republic(parts) and (self._near() or LAST_YEAR) >= _REPUBLIC.start:
            parts = replace(parts, republican=True)
        found = context._readings(parts)
        if parts.other:
            found += context._readings(parts.other)
        if parts.until:
            found = [span for start in found if (span := context._range(start, parts.until))]
        return one_of(found)

    def _range(self, start: DateReading, until: DateParts) -> DateReading | None:
        ends = replace(self, after=start)._readings(until)
        later = [end for end in ends if (end.until or end).order > start.order]
        if not later:
            return None
        end = min(later, key=lambda end: (end.calendar is not start.calendar, end.order))
        last = end.until or end
        return replace(
            start, until=DateReading(last.year, last.month, last.day, last.calendar), doubt=start.doubt or end.doubt
        )

    def _readings(self, parts: DateParts) -> list[DateReading]:
        if parts.republican:
            found = list(self._in_the_republic(parts))
        elif parts.day is not None and parts.month is None:
            months = [self._fitting(each) for each in self._with_carried_month(parts)]
            fitting = next((each for each in months if each and not each[0].doubt), months[0] if months else [])
            found = [replace(one, completed=True) for one in fitting]
        else:
            found = self._fitting(parts)
        return [replace(one, doubt=one.doubt or parts.doubt) for one in found]

    def _fitting(self, parts: DateParts) -> list[DateReading]:
        """The readings that fit the weekday, if need be in an unusual calendar; or else all, with a doubt."""
        stated = self._stated_year(parts)
        completed = stated not in (None, parts.year) or (parts.ruler_unnamed and not parts.year)
        is_guess = completed or any(token.misspelt and token.kind in "NMFr" for token in parts.tokens)
        found = [replace(one, completed=is_guess) for one in dict.fromkeys(self._in_any_sense(parts))]
        if stated and 0 < stated < 1000 and not (self.period or parts.year_is_whole):
            found = [replace(one, doubt="Its thousand may have been left out.") for one in found]
        if parts.weekday is None or not found:
            return found
        if fitting := [one for one in found if _fits(one, parts)]:
            return fitting
        if not (parts.calendar or parts.second_day or found[0].carried or completed):
            for calendar in self.reckoning.unusual_calendars(self.language, found[0].order):
                others = self._in_any_sense(replace(parts, calendar=calendar))
                if fitting := [replace(one, completed=True) for one in others if _fits(one, parts)]:
                    return fitting
        doubt = f"The text names a {english_name('weekdays', parts.weekday)}, which this day was not."
        return [replace(one, doubt=doubt) for one in found]

    def _in_any_sense(self, parts: DateParts) -> Iterator[DateReading]:
        """The candidates of each way in which the figures can be meant."""
        if self._may_lack_its_thousand(parts):
            yield from self._candidates(replace(parts, year=(parts.year or 0) + 1000))
        yield from self._candidates(parts)
        if parts.in_either_order:
            yield from self._candidates(replace(parts, day=parts.month, month=parts.day))

    def _may_lack_its_thousand(self, parts: DateParts) -> bool:
        """Whether this may be the "3. Mai 517" of a charter that was copied long after 1517."""
        year, near = parts.year or 0, min(self._near() or 0, self.period or 0)
        is_as_written = parts.year_is_whole or self.language == "en" or self._stated_year(parts) != year
        return parts.has_day and not is_as_written and year in _SHORT_YEARS and year + 1000 < near

    def _with_carried_month(self, parts: DateParts) -> list[DateParts]:
        """The date in the month of the date before or in the next, the likelier first."""
        after = self.after
        if not (after and after.month and parts.day):
            return []
        if parts.month_shift:
            steps = [parts.month_shift]
        elif parts.marked or not 0 < parts.day <= (after.day or 0):
            steps = [0]
        else:  # After the 30th, "the 2nd" is of the next month.
            steps = [1, 0] if parts.day < (after.day or 0) - 14 else [0, 1]
        months = [divmod(after.month - 1 + step, 12) for step in steps]
        return [replace(parts, month=month + 1, year_shift=min(years, 0)) for years, month in months]

    def _candidates(self, parts: DateParts) -> Iterator[DateReading]:
        if parts.same_day:
            for one in self.after.readings if self.after else ():
                if one.day_number:
                    yield DateReading(*one.calendar.date(one.day_number + parts.shift), one.calendar, carried=True)
        elif parts.numbered_month:
            yield from self._in_numbered_month(parts)
        elif parts.year is None and parts.reigns and parts.regnal_year:
            yield from self._in_reigns(parts)
        elif parts.year is not None and parts.year_is_whole and parts.year < _FIRST_YEAR:
            yield from _in_antiquity(parts)
        elif parts.second_year and parts.year:
            if parts.has_day or parts.month:
                early = (parts.month or 1) <= 4
                yield from self._in_year(parts, parts.second_year if early else parts.year)
            else:
                yield from (DateReading(parts.year), DateReading(parts.second_year))
        elif stated := self._stated_year(parts):
            styles = self.reckoning.new_years(self.language, stated) if parts.has_day or parts.month else []
            for style in styles:
                yield from self._in_written_year(parts, stated, style)
            if not styles:
                yield from self._in_year(parts, stated)
        elif not (parts.has_day or parts.month):
            return
        elif year := self._carried_year(parts):
            yield from (replace(one, carried=True) for one in self._in_year(parts, year))
        elif all(map(is_fixed, parts.feast)) and not parts.weeks:
            some_year = _LEAP_YEAR + bool(parts.feast)
            yield from (DateReading(None, one.month, one.day) for one in self._in_year(parts, some_year))

    def _near(self) -> int | None:
        return (self.after and self.after.year) or self.year

    def _stated_year(self, parts: DateParts) -> int | None:
        """The written year, with its century or its thousand from the context."""
        year, near = parts.year, self._near()
        if year is None or parts.year_is_whole:
            return year
        if 1000 < year < 1100 and parts.has_day and _skips_the_hundreds(parts) and (self.period or 0) > 1200:
            year -= 1000  # "millesimo etc. vicesimo"
        if year < 100:
            is_bare = not (parts.marked or parts.month or parts.feast)
            if is_bare or not near or not 2 * _FIRST_YEAR <= near < LAST_YEAR:
                return None
            return near + (year - near + 50) % 100 - 50
        before = _NEARBY_YEARS if parts.marked or parts.month or parts.feast else _YEARS_AHEAD
        is_near = any(each and -before <= year + 1000 - each <= _YEARS_AHEAD for each in (near, self.period))
        return year + 1000 if year < 1000 and is_near else year

    def _carried_year(self, parts: DateParts) -> int | None:
        year = self._near()
        if not year or not _FIRST_YEAR <= year < LAST_YEAR:
            return None
        if not parts.year_shift and self.after and self.after.year and (self.after.month or 0) >= 11:
            first = next(self._in_year(parts, year), None)
            return year + bool(first and first.month and first.month <= 2)
        return year + parts.year_shift

    def _in_written_year(self, parts: DateParts, year: int, style: NewYear) -> list[DateReading]:
        """The days to which a writer of this style gave this year."""

        def written(one: DateReading) -> int:
            return style.year_of(one.calendar.day(one.year or year, one.month or 6, one.day or 15), one.calendar)

        counts_back = bool(parts.roman_day)
        years = [year] if style is NewYear.JANUARY and not counts_back else [year, year + 1, year - 1]
        found = [one for other in years for one in self._in_year(parts, other) if written(one) == year]
        # The year of "XIV Kal. Januarii 1516" is that of the day, or else that of the Kalends.
        return (
            [*found, *self._in_year(parts, year)]
            if counts_back and parts.month == 1
            else found or list(self._in_year(parts, year))
        )

    def _in_numbered_month(self, parts: DateParts) -> Iterator[DateReading]:
        """Until 1752 the English counted the months from March, and January was the eleventh of the old year."""
        named = replace(parts, numbered_month=False)
        stated = self._stated_year(parts)
        year, month = stated or self._near(), parts.month or 1
        if self.language != "en" or (year and year >= _ENGLISH_REFORM) or self.reckoning.new_year is NewYear.JANUARY:
            yield from self._candidates(named)
            return
        from_march = replace(named, month=(month + 1) % 12 + 1)
        if stated and not parts.second_year and month != 1:
            yield from self._in_year(from_march, stated + (month > 10))
        else:
            yield from self._candidates(from_march)
        if not year:
            yield from self._candidates(named)

    def _in_the_republic(self, parts: DateParts) -> Iterator[DateReading]:
        """A month or a year of the French Republic is a range of days."""
        near = self._near()
        is_stated = parts.year is not None and 0 < parts.year < len(_REPUBLIC)
        known = None if is_stated else parts.year or near
        if not is_stated and known not in _REPUBLIC:
            return
        month, spans = parts.month, []
        for year in [parts.year or 1] if is_stated else range(1, len(_REPUBLIC)):
            first, end = republican_day(year, month or 1, 1), republican_day(year + 1, 1, 1)
            last = min(first + 30, end) - 1 if month else end - 1
            if not parts.day:
                spans.append((first, last))
            elif first + parts.day - 1 <= last:
                spans.append((first + parts.day - 1,) * 2)
        for first, last in spans:
            start, until = (DateReading(*Calendar.GREGORIAN.date(day)) for day in (first, last))
            if is_stated or start.year == known:
                yield replace(start, until=until if last > first else None, carried=parts.year is None)

    def _in_reigns(self, parts: DateParts) -> Iterator[DateReading]:
        near = self._near()
        reigns = [reign for reign in parts.reigns if reign.start[0] + parts.regnal_year - 1 <= reign.last_year]
        reigns = [reign for reign in reigns if reign.language == self.language] or reigns
        if parts.ruler_unnamed:
            sole = (reign for reign in reigns if "_" not in reign.name)
            reigns = [reign for reign in sole if near and reign.start[0] <= near <= reign.last_year]
        elif near:
            reigns = [reign for reign in reigns if reign.start[0] - 10 <= near <= reign.last_year + 10] or reigns
        for reign in reigns:
            year = reign.start[0] + parts.regnal_year - 1
            first, end = _anniversary(reign, year), _anniversary(reign, year + 1)
            for one in (*self._in_year(parts, year), *self._in_year(parts, year + 1)):
                if not one.month or first <= (one.year, one.month, one.day or reign.start[2]) < end:
                    yield one

    def _in_year(self, parts: DateParts, year: int) -> Iterator[DateReading]:
        for calendar in self._calendars(parts, (year, parts.month or 6, max(parts.day or 1, 1))):
            if parts.feast:
                for rule in parts.feast:
                    for day in feast_days(rule, year, calendar, self.language):
                        moved = _moved(parts, day, not is_fixed(rule))
                        if parts.weekday != SUNDAY or not is_past_the_season(moved, rule, year, calendar):
                            yield DateReading(*calendar.date(moved + parts.step), calendar)
            elif parts.month and parts.day is not None:
                if found := _in_month(parts, year, parts.month, parts.day, calendar):
                    yield DateReading(*calendar.date(_moved(parts, found, False)), calendar)
            else:
                yield DateReading(year, parts.month, None, calendar)
                return

    def _calendars(self, parts: DateParts, date: Date) -> list[Calendar]:
        if parts.second_day and parts.month and parts.day:
            for calendar, other in (Calendar, reversed(Calendar)):
                if other.date(calendar.day(date[0], parts.month, parts.day))[2] == parts.second_day:
                    return [calendar]
        if parts.calendar:
            return [parts.calendar]
        usual, after = self.reckoning.calendars(self.language, date), self.after
        # The date before may have shown that the writer keeps an unusual calendar.
        if after and after.day and after.year and abs(after.year - date[0]) <= 1 and after.completed:
            return [
                *(each for each in self.reckoning.unusual_calendars(self.language, date) if each is after.calendar),
                *usual,
            ]
        return usual


def _year_alone(parts: DateParts) -> DateReading | None:
    """What is left of a date that is not understood whole: a year in four figures, if nothing may change it."""
    years = {
        token.value for token in (*parts.tokens, *parts.unread) if token.script is Script.ARABIC and token.value > 1000
    }
    if years != {parts.year} or any(token.kind in "ABeb" for token in parts.unread):
        return None
    return DateReading(parts.year, doubt=f"“{parts.unread[0].written}” is not understood, so only the year is read.")


def _may_count_the_republic(parts: DateParts) -> bool:
    """Whether it is such a year as "l'an VIII"."""
    is_alone = parts.marked and not (parts.month or parts.has_day or parts.year_is_whole)
    return is_alone and 0 < (parts.year or 0) < len(_REPUBLIC)


def _in_antiquity(parts: DateParts) -> Iterator[DateReading]:
    """A day before the year 100 is taken as it is written, in a year that is no leap year."""
    if parts.feast or parts.weeks or not parts.year:
        return
    if not (parts.month and parts.day is not None):
        yield DateReading(parts.year, parts.month, None, Calendar.JULIAN)
    elif day := _in_month(parts, _LEAP_YEAR + 1, parts.month, parts.day, Calendar.JULIAN):
        year, month, in_month = Calendar.JULIAN.date(day + parts.shift)
        if year == _LEAP_YEAR + 1:
            yield DateReading(parts.year, month, in_month, Calendar.JULIAN)


def _skips_the_hundreds(parts: DateParts) -> bool:
    """Whether the thousand of the year stands apart from its last part."""
    return any(token.value == 1000 and token.script is not Script.ARABIC for token in parts.tokens)


def _fits(reading: DateReading, parts: DateParts) -> bool:
    return reading.day_number is None or weekday(reading.day_number - parts.step) == parts.weekday


def _anniversary(reign: tables.Reign, year: int) -> Date:
    """The day of this year on which a new year of the reign began."""
    if reign.feast:
        return Calendar.JULIAN.date(feast_day(reign.feast, year, Calendar.JULIAN))
    return year, reign.start[1], reign.start[2]


def _moved(parts: DateParts, named: int, is_movable: bool) -> int:
    """The day that is so many days or weekdays before or after the named one."""
    day = named + parts.shift
    if parts.weekday is None:
        return day
    if parts.weeks > 0:
        return next_weekday(day, parts.weekday) + 7 * (parts.weeks - 1)
    if parts.weeks < 0:
        return previous_weekday(day, parts.weekday) + 7 * (parts.weeks + 1)
    # "Ostermontag" is in the week that begins on the feast's Sunday.
    return next_weekday(previous_weekday(day + 1, SUNDAY) - 1, parts.weekday) if is_movable else day


def _in_month(parts: DateParts, year: int, month: int, day: int, calendar: Calendar) -> int | None:
    length = calendar.month_length(year, month)
    if parts.roman_day:
        nones = 7 if month in (3, 5, 7, 10) else 5
        # The day of the month from which each counts back, and its highest count.
        marks = {WordKind.KALENDS: (1, 19), WordKind.NONES: (nones, nones), WordKind.IDES: (nones + 8, 9)}
        mark, highest = marks[parts.roman_day]
        # The sixth day before the Kalends of March was counted twice in a leap year.
        leap = parts.roman_day is WordKind.KALENDS and month == 3 and day >= 6 and calendar.month_length(year, 2) == 29
        return calendar.day(year, month, mark) - (day - 1) - leap if day <= highest else None
    return calendar.day(year, month, day if day > 0 else length + 1 + day) if day <= length else None
