"""Which earlier date a date without a year goes on from.

A traveller's "21 August" goes on from his "19 August", though he has mentioned the year 1190 in between.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce

from annotator.calendars.headings import heads_a_line, heads_a_sentence, is_a_line
from annotator.calendars.lexing.vocabulary import DITTO
from annotator.calendars.reading import DateReading
from annotator.calendars.resolution.reader import FAR_YEARS

ReadAfter = Callable[[DateReading | None], DateReading | None]

# These were set on the diaries and chronicles of benchmarks/dates.py.
_MOST_STORIES = 4
# Annals go forward, so a date up to this many years later ends a story, where a far or an earlier one interrupts it.
_ANNALS_STEP = 40
_FOLLOWS_WITHIN_DAYS = range(-7, 63)
_NEAR_LETTERS = 300
_LONGEST_INTERRUPTION = 4  # dates


class YearContext:
    """The last date of each story that a text is telling, the main one first."""

    def __init__(self, text: str, year: int | None, period: int | None) -> None:
        """`year` is the one that the user gave the document, and `period` that or a year typical of its dates."""
        self._text, self._period = text, period
        self._lasts = [DateReading(year)] if year else []
        self._latest: DateReading | None = None
        self._end = 0
        self._is_headed = False  # the latest date is a year on a line of its own
        self._run = 0  # how many dates in a row have gone on from the one before

    def read(self, read_after: ReadAfter, start: int, end: int) -> DateReading | None:
        """The reading of the date between these offsets. If it may belong to two stories, it has those of both."""
        if not self._lasts:
            return read_after(None)
        stories: list[tuple[DateReading, DateReading]] = []
        is_near = start - self._end <= _NEAR_LETTERS
        if not is_near:  # a far year that was told in passing is over
            self._lasts[1:] = [last for last in self._lasts[1:] if not self._is_far(last)]
        for last in self._open_to(start, end):
            if reading := _going_on(last, read_after):
                if not reading.carried and not stories:
                    return reading
                # "The same day" takes up no earlier story.
                if last is self._latest or last is self._lasts[0] or _days_between(last, reading) != 0:
                    stories.append((last, reading))
        if not stories:
            return None
        last, best = min(stories, key=lambda story: (self._is_far(story[0]), *_misfit(*story)))
        latest = next((reading for each, reading in stories if each is self._latest), best)
        if is_near and self._is_headed and not latest.doubt:
            best = _either(latest, best, True)
        elif is_near or not _follows(last, best):
            best = _either(best, latest, _follows(last, best))
        others = [reading for each, reading in stories if each is not last and each.month]
        return _either(best, others[0], False) if others and not is_near and not last.month else best

    def add(self, reading: DateReading, start: int, end: int, is_bare_number: bool) -> None:
        """Note the date between these offsets. A bare number is one that is neither tagged nor called a year."""
        if not (year := reading.year) or year < 0:
            return
        heads = heads_a_sentence(self._text, start)
        main = self._lasts[0] if self._lasts else None
        if is_bare_number and main and not (heads and abs(year - (main.year or 0)) <= _ANNALS_STEP):
            return
        if not reading.month:
            reading = next((last for last in self._lasts if last.year == year), reading)
        self._run = self._run + 1 if main and _follows(main, reading) else 0
        kept = self._lasts if self._run < _LONGEST_INTERRUPTION else []
        others = [last for last in kept if last is not reading and not _ends(last, reading, heads)]
        looks_back = main and main.month and not (heads or reading.carried) and year < (main.year or 0)
        is_aside = looks_back or (self._is_far(reading) and not heads_a_line(self._text, start))
        lasts = [*others[:1], reading, *others[1:]] if is_aside else [reading, *others]
        self._is_headed = not reading.month and is_a_line(self._text, start, end)
        self._lasts, self._latest, self._end = lasts[:_MOST_STORIES], reading, end

    def _open_to(self, start: int, end: int) -> list[DateReading]:
        """The stories that a date may go on with. "Dito" does not go back to an earlier month of the year."""
        latest = self._latest
        if not (latest and latest.month and latest in self._lasts and DITTO.search(self._text, start, end)):
            return self._lasts
        return [last for last in self._lasts if last.year != latest.year or last.order >= latest.order]

    def _is_far(self, reading: DateReading) -> bool:
        """Whether a date is far from both the document's time and its main story."""
        years = (self._period, self._lasts[0].year if self._lasts else None)
        return all(year and abs((reading.year or 0) - year) > FAR_YEARS for year in years)


def _ends(last: DateReading, reading: DateReading, heads: bool) -> bool:
    """Whether a new date takes the place of the last of a story, and does not just interrupt it."""
    years = (reading.year or 0) - (last.year or 0)
    if not last.month:
        return heads or abs(years) <= FAR_YEARS
    return _follows(last, reading) or (heads and 0 <= years <= _ANNALS_STEP and not reading.carried)


def _going_on(last: DateReading, read_after: ReadAfter) -> DateReading | None:
    """The reading after `last`, in each year that `last` may be of."""
    years = list({one.year: one for one in last.readings}.values())[:_MOST_STORIES]
    first, *rivals = map(read_after, years)
    if not (first and first.carried):
        return first
    return reduce(lambda one, other: _either(one, other, False), filter(None, rivals), first)


def _days_between(last: DateReading, reading: DateReading) -> int | None:
    first, second = last.day_number, reading.day_number
    return None if first is None or second is None else second - first


def _follows(last: DateReading, reading: DateReading) -> bool:
    return _days_between(last, reading) in _FOLLOWS_WITHIN_DAYS


def _misfit(last: DateReading, reading: DateReading) -> tuple[bool, bool, int]:
    """Least for the story that a date most likely goes on with: one that it follows, on the right weekday, soonest."""
    follows = _follows(last, reading)
    days = (_days_between(last, reading) or 0) if follows else 0
    return not follows, bool(reading.doubt), days if days >= 0 else _FOLLOWS_WITHIN_DAYS.stop - days


def _either(first: DateReading, second: DateReading, keeps_first: bool) -> DateReading:
    """The readings of both, unless only one of them is free of doubt."""
    if bool(first.doubt) != bool(second.doubt):
        return second if first.doubt and not keeps_first else first
    return replace(first, alternatives=tuple(dict.fromkeys([*first.readings, *second.readings]))[1:])
