"""A date as it is read: its day, its other readings, and how sure it is."""

from dataclasses import dataclass, replace
from itertools import takewhile

from annotator.calendars import tables
from annotator.calendars.days import Calendar, weekday


@dataclass(frozen=True)
class DateReading:
    """A date in the source's own calendar, with the year counted from 1 January. Any part may be unknown."""

    year: int | None  # negative before Christ: there is no year 0
    month: int | None = None
    day: int | None = None
    calendar: Calendar = Calendar.GREGORIAN
    carried: bool = False  # the year is not in the date itself
    doubt: str = ""  # a sentence on what speaks against it
    alternatives: tuple["DateReading", ...] = ()
    completed: bool = False  # its century, ruler, month or calendar is inferred, or a word of it is misspelt
    until: "DateReading | None" = None  # the end of a range

    @property
    def is_guess(self) -> bool:
        """Whether the words alone do not give this day, or something contradicts it."""
        return self.carried or self.completed or bool(self.doubt)

    @property
    def when(self) -> str:
        """YYYY, YYYY-MM or YYYY-MM-DD; --MM-DD where no year is known. Of a range, this is the start."""
        rest = "".join(f"-{part:02}" for part in (self.month, self.day) if part)
        return f"{'-' * (self.year < 0)}{abs(self.year):04}{rest}" if self.year else f"-{rest}"

    @property
    def day_number(self) -> int | None:
        """The day in `datetime`'s count, which begins within the year 1; None if it has no place there."""
        if self.year and self.year > 1 and self.month and self.day:
            return self.calendar.day(self.year, self.month, self.day)
        return None

    @property
    def in_gregorian(self) -> "DateReading":
        """The start of this reading in the Gregorian calendar. Only a whole date is converted."""
        day = self.day_number
        return DateReading(*((self.year, self.month, self.day) if day is None else Calendar.GREGORIAN.date(day)))

    @property
    def gregorian(self) -> str:
        """`when` in the Gregorian calendar."""
        return self.in_gregorian.when

    @property
    def order(self) -> tuple[int, int, int]:
        """A key that sorts readings by time."""
        start = self.in_gregorian
        return start.year or 0, start.month or 0, start.day or 0

    @property
    def readings(self) -> list["DateReading"]:
        """This reading and its alternatives, each by itself."""
        return [replace(self, alternatives=()), *self.alternatives]

    @property
    def ends(self) -> list["DateReading"]:
        """The start of each reading, and the end of each range."""
        return [end for one in self.readings for end in (one, one.until) if end]

    @property
    def shared(self) -> str:
        """As much of the Gregorian YYYY-MM-DD as all its days have in common, if that holds a year."""
        parts = zip(*(one.order for one in self.ends), strict=True)
        common = [part[0] for part in takewhile(lambda part: len(set(part)) == 1 and part[0], parts)]
        year, month, day = (*common, None, None, None)[:3]
        return DateReading(year, month, day).when if year else ""

    @property
    def in_words(self) -> str:
        month = self.month and english_name("months", self.month - 1)
        year = f"{-self.year} BC" if self.year and self.year < 0 else self.year
        start = " ".join(str(part) for part in (self.day, month, year) if part)
        return f"{start} to {self.until.in_words}" if self.until else start

    def __str__(self) -> str:
        day, plain = self.day_number, self.in_words
        return plain if day is None else f"{english_name('weekdays', weekday(day))} {plain} ({self.calendar.title()})"


def english_name(table: str, index: int) -> str:
    """The name of one of the "months" or the "weekdays", counted from 0."""
    return tables.words("en")[table][index].split()[0]


def one_of(readings: list[DateReading]) -> DateReading | None:
    """The first of these readings, with the others as its alternatives."""
    first, *others = dict.fromkeys(readings) or [None]
    return first and replace(first, alternatives=tuple(filter(None, others)))


def doubted(reading: DateReading, doubt: str) -> DateReading:
    """The reading with this doubt on each of its alternatives that has none yet."""
    first, *others = (replace(one, doubt=one.doubt or doubt) for one in reading.readings)
    return replace(first, alternatives=tuple(others))
