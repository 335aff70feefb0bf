"""The TEI attributes of a date."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from annotator.calendars.days import Calendar
from annotator.calendars.documents import choices, read_dates
from annotator.calendars.reading import Reading, read_date
from annotator.text import Annotation, Decider, Document, Ledger, State

# How a Julian day is written: attribute by attribute, one of its two forms or a fixed value.
Convention = tuple[tuple[str, str], ...]

_OWN, _GREGORIAN = "{own}", "{gregorian}"
TEI_CONVENTION: Convention = (
    ("when", _GREGORIAN),
    ("when-custom", _OWN),
    ("datingMethod", "#julian"),
    ("calendar", "#julian"),
)
_DATING = ("when", "notBefore", "notAfter", "from", "to")


def with_dates(ledger: Ledger, document: str, annotations: Iterable[Annotation]) -> list[Annotation]:
    """The annotations, with the day of each date in its attributes. One that has a day already keeps it.

    A date that the edition tagged and left without a day gets one only if the user chose it.
    """
    annotations = list(annotations)
    dates = [one for one in annotations if one.label == "date" and one.state is not State.REJECTED]
    chosen = choices(ledger)
    open_dates = {
        one.mention for one in dates if not has_day(one) and (one.by is not Decider.SOURCE or one.mention in chosen)
    }
    if not open_dates:
        return annotations
    readings, convention = read_dates(ledger, document, dates), convention_of(ledger.documents[document])
    return [
        replace(one, attributes={**tei_attributes(readings[one.mention], convention), **one.attributes})
        if one.label == "date" and one.mention in open_dates and one.mention in readings
        else one
        for one in annotations
    ]


def has_day(date: Annotation) -> bool:
    return any(name.partition("-")[0] in _DATING for name in date.attributes)


def tei_attributes(reading: Reading, convention: Convention = TEI_CONVENTION) -> dict[str, str]:
    """Where the readings differ, the range that holds them all: none is picked."""
    first, *others = (_of_one(one, convention) for one in reading.readings)
    if any(other != first for other in others):
        days = sorted(one.gregorian for one in reading.readings)
        first = {"notBefore": days[0], "notAfter": days[-1]}
    return first | ({"evidence": "internal"} if reading.carried else {}) | ({"cert": "low"} if reading.doubt else {})


def _of_one(reading: Reading, convention: Convention) -> dict[str, str]:
    if reading.calendar is Calendar.GREGORIAN or reading.day_number is None:
        return {"when": reading.when}
    if reading.year and (reading.day or 0) > Calendar.GREGORIAN.month_length(reading.year, reading.month or 1):
        convention = TEI_CONVENTION  # 29 February 1700 is no valid @when
    forms = {_OWN: reading.when, _GREGORIAN: reading.gregorian}
    return {name: forms.get(value, value) for name, value in convention}


def convention_of(document: Document) -> Convention:
    """How the edition most often writes the Julian days that it has tagged."""
    seen: Counter[Convention] = Counter()
    for date in (name for name in document.names if name.label == "date"):
        given = date.attributes.get("when-custom") or date.attributes.get("when", "")
        if not given[:4].isdecimal():
            continue
        found = read_date(document.text[date.mention.start : date.mention.end], document.language, int(given[:4]))
        for reading in found.readings if found else ():
            forms = {reading.gregorian: _GREGORIAN, reading.when: _OWN}
            if reading.calendar is Calendar.JULIAN and reading.day and given in forms:
                days = {name: forms.get(value) for name, value in date.attributes.items() if name.startswith("when")}
                labels = {name: date.attributes.get(name) for name in ("datingMethod", "calendar")}
                if not any("greg" in (label or "").lower() for label in labels.values()) or forms[given] == _GREGORIAN:
                    seen[tuple((name, value) for name, value in (days | labels).items() if value)] += 1
                break
    return seen.most_common(1)[0][0] if seen else TEI_CONVENTION
