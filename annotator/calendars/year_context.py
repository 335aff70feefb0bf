"""Which earlier date a date without a year goes on from.

A traveller's "21 August" goes on from his "19 August", though he has mentioned the year 1190 in between.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce

from annotator.calendars.reading import DateReading

ReadAfter = Callable[[DateReading | None], DateReading | None]

_MOST_STORIES = 4
# Annals go forward, so a date up to this many years later ends a story, where a far or an earlier one interrupts it.
_ANNALS_STEP = 40
_FOLLOWS_WITHIN_DAYS = range(-7, 63)
_NEAR_LETTERS = 300
_LONGEST_INTERRUPTION = 4


class YearContext:
    """The last date of each story that a text is telling, the latest first."""

    def __init__(self) -> None:
        self._lasts: list[DateReading] = []
        self._end = 0
        self._run = 0  # how many dates in a row have gone on from the one before

    def read(self, read_after: ReadAfter, start: int) -> DateReading | None:
        """If the date may belong to either of two stories, it has the readings of both."""
        if not self._lasts:
            return read_after(None)
        latest, *earlier = self._lasts
        reading = _going_on(latest, read_after)
        if not (reading and reading.carried) or _follows(latest, reading):
            return reading
        others = [(last, other) for last in earlier if (other := _going_on(last, read_after))]
        resumed = next((other for last, other in others if _follows(last, other)), None)
        is_near = start - self._end <= _NEAR_LETTERS
        if resumed:
            return _either(resumed, reading) if is_near else resumed
        return _either(reading, others[0][1]) if others and not is_near and not latest.month else reading

    def add(self, reading: DateReading, end: int) -> None:
        if not (year := reading.year):
            return
        if not reading.month:
            reading = next((last for last in self._lasts if last.year == year), reading)
        self._run = self._run + 1 if self._lasts and _follows(self._lasts[0], reading) else 0
        kept = self._lasts if self._run < _LONGEST_INTERRUPTION else []
        others = [last for last in kept if last.month and not 0 <= year - (last.year or 0) <= _ANNALS_STEP]
        self._lasts, self._end = [reading, *others][:_MOST_STORIES], end


def _going_on(last: DateReading, read_after: ReadAfter) -> DateReading | None:
    """A doubt about the year lasts until the text or the user settles it."""
    years = list({one.year: one for one in last.readings}.values())[:_MOST_STORIES]
    first, *rivals = map(read_after, years)
    return reduce(_either, filter(None, rivals), first) if first and first.carried else first


def _follows(last: DateReading, reading: DateReading) -> bool:
    first, second = last.day_number, reading.day_number
    return first is not None and second is not None and second - first in _FOLLOWS_WITHIN_DAYS


def _either(first: DateReading, second: DateReading) -> DateReading:
    """A weekday that fits only one of them decides."""
    if bool(first.doubt) != bool(second.doubt):
        return second if first.doubt else first
    return replace(first, alternatives=tuple(dict.fromkeys([*first.readings, *second.readings]))[1:])
