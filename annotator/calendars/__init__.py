"""Written dates and numerals to days and years."""

from typing import TYPE_CHECKING

from annotator.calendars.days import Calendar
from annotator.calendars.reading import DateReading
from annotator.calendars.settings import NewYear, Reckoning, reckoning_of, set_reckoning
from annotator.lazy import lazy_names

if TYPE_CHECKING:
    from annotator.calendars.attributes import has_day, tei_attributes, with_dates
    from annotator.calendars.documents import (
        choices,
        choose_reading,
        confirm_readings,
        confirmed_dates,
        gregorian_days,
        is_guessed,
        read_dates,
        typed_reading,
    )
    from annotator.calendars.finding import find_dates
    from annotator.calendars.resolution.reader import read_date

__all__ = [
    "Calendar",
    "DateReading",
    "NewYear",
    "Reckoning",
    "choices",
    "choose_reading",
    "confirm_readings",
    "confirmed_dates",
    "find_dates",
    "gregorian_days",
    "has_day",
    "is_guessed",
    "read_date",
    "read_dates",
    "reckoning_of",
    "set_reckoning",
    "tei_attributes",
    "typed_reading",
    "with_dates",
]

# The reader of dates takes 60 ms to import, and opening a project does not need it.
__getattr__ = lazy_names(
    __name__,
    {
        "attributes": "has_day tei_attributes with_dates",
        "documents": "choices choose_reading confirm_readings confirmed_dates gregorian_days is_guessed read_dates "
        "typed_reading",
        "finding": "find_dates",
        "resolution.reader": "read_date",
    },
)
