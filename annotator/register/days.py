"""The day of an event, in a form that sorts."""

import re
from datetime import date

from annotator.errors import AnnotatorError
from annotator.text import Ledger, Mention

_DAY = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)
_DATING = ("when", "from", "notBefore", "when-custom", "from-custom", "notBefore-custom", "when-iso")


def day_of(ledger: Ledger, mention: Mention) -> str:
    """The day that the user or the edition gave a date."""
    name = ledger.decisions("date").get(mention)
    given = (_DAY.match(name.attributes.get(key, "")) for key in _DATING) if name else ()
    return next((found[0] for found in given if found), "")


def checked_day(typed: str) -> str:
    day = typed.strip()
    try:
        if day:
            date(*(int(part or 1) for part in _DAY.fullmatch(day).groups()))  # type: ignore[union-attr]
    except (AttributeError, ValueError):
        raise AnnotatorError(
            f"“{day[:40]}” is not a Gregorian day; type it like 1525, 1525-05 or 1525-05-15."
        ) from None
    return day
