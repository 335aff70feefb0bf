"""Written dates and numerals to days and years."""

from annotator.calendars.days import Calendar
from annotator.calendars.finding import find_dates
from annotator.calendars.reading import Reading, read_date
from annotator.calendars.settings import NewYear, Reckoning, reckoning_of, set_reckoning

__all__ = ["Calendar", "NewYear", "Reading", "Reckoning", "find_dates", "read_date", "reckoning_of", "set_reckoning"]
