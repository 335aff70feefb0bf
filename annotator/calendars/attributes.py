"""The TEI attributes of a date."""

from calendar import isleap
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from weakref import WeakKeyDictionary

from annotator.calendars.days import Calendar
from annotator.calendars.documents import PROGRAM, choices, given_day, is_guessed, read_dates
from annotator.calendars.reading import DateReading
from annotator.calendars.resolution.reader import read_date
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
_SAMPLED_DOCUMENTS = 10  # those with the most dates show an edition's convention; set by hand
# With the revision at which it was counted, since an export asks once for each document.
_OF_EDITION: WeakKeyDictionary[Ledger, tuple[int, Counter[Convention]]] = WeakKeyDictionary()
_DATING = ("when", "notBefore", "notAfter", "from", "to")
_GUESS = {"evidence": "internal", "cert": "medium", "resp": PROGRAM}


def with_dates(ledger: Ledger, document: str, annotations: Iterable[Annotation]) -> list[Annotation]:
    """The annotations, with the day of each date in its attributes.

    A date that has a day, or that the edition tagged without one, is changed only by the user's choice.
    """
    annotations = list(annotations)
    dates = [one for one in annotations if one.label == "date" and one.state is not State.REJECTED]
    chosen = choices(ledger)
    open_dates = {
        one.mention
        for one in dates
        if one.mention in chosen or not (has_day(one) or one.by is Decider.SOURCE or one.pinned)
    }
    if not open_dates:
        return annotations
    readings, convention = read_dates(ledger, document, dates), _convention_for(ledger, document)
    return [
        _with_day(one, tei_attributes(readings[one.mention], convention))
        if one.label == "date" and one.mention in open_dates and one.mention in readings
        else one
        for one in annotations
    ]


def _with_day(date: Annotation, day: dict[str, str]) -> Annotation:
    """The date with `day` in place of its former day, whose attributes are emptied so that an export drops them."""
    former = [name for name in date.attributes if _is_day(name) or name == "datingMethod"]
    former += [name for name in (*_GUESS, "calendar") if is_guessed(date) and name in date.attributes]
    return replace(date, attributes={**date.attributes, **dict.fromkeys(former, ""), **day})


def _is_day(attribute: str) -> bool:
    return attribute.partition("-")[0] in _DATING


def has_day(date: Annotation) -> bool:
    """Whether the edition or the user gave it a day."""
    return not is_guessed(date) and any(_is_day(name) and value for name, value in date.attributes.items())


def tei_attributes(reading: DateReading, convention: Convention = TEI_CONVENTION) -> dict[str, str]:
    """`when`, or `from` and `to`; where the readings differ, the bounds of them all. A guess is signed as one."""
    first, *others = (_of_one(one, convention) for one in reading.readings)
    if any(other != first for other in others):
        days = sorted(reading.ends, key=lambda one: one.order)
        first = {"notBefore": days[0].gregorian, "notAfter": days[-1].gregorian}
    return first | (_GUESS if reading.is_guess else {}) | ({"cert": "low"} if reading.doubt else {})


def _of_one(reading: DateReading, convention: Convention) -> dict[str, str]:
    if not reading.until:
        return _of_day(reading, convention, "when")
    if reading.until.calendar is not reading.calendar:
        return {"from": reading.gregorian, "to": reading.until.gregorian}
    if _is_no_gregorian_day(reading) or _is_no_gregorian_day(reading.until):
        convention = TEI_CONVENTION
    return _of_day(reading, convention, "from") | _of_day(reading.until, convention, "to")


def _of_day(reading: DateReading, convention: Convention, attribute: str) -> dict[str, str]:
    if reading.calendar is Calendar.GREGORIAN or reading.day_number is None:
        return {attribute: reading.when}
    forms = {_OWN: reading.when, _GREGORIAN: reading.gregorian}
    written = TEI_CONVENTION if _is_no_gregorian_day(reading) else convention
    return {name.replace("when", attribute): forms.get(value, value) for name, value in written}


def _is_no_gregorian_day(reading: DateReading) -> bool:
    """Whether it is such a day as 29 February 1700, which is no valid @when."""
    return (reading.month, reading.day) == (2, 29) and not isleap(reading.year or 0)


def _convention_for(ledger: Ledger, document: str) -> Convention:
    """How a document most often writes the Julian days that it has tagged, or else how the others do."""
    if not (seen := _conventions_in(ledger.documents[document])):
        if ledger not in _OF_EDITION or _OF_EDITION[ledger][0] != ledger.revision:
            dated = Counter(date.mention.document for date in ledger.decisions("date").values() if given_day(date))
            documents = (ledger.documents[name] for name, _ in dated.most_common(_SAMPLED_DOCUMENTS))
            _OF_EDITION[ledger] = ledger.revision, sum(map(_conventions_in, documents), Counter())
        seen = _OF_EDITION[ledger][1]
    return seen.most_common(1)[0][0] if seen else TEI_CONVENTION


def _conventions_in(document: Document) -> Counter[Convention]:
    seen: Counter[Convention] = Counter()
    for date in (name for name in document.names if name.label == "date"):
        given = given_day(date)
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
    return seen
