"""Checking the year in a catalogue's record against the volume's text."""

from enum import StrEnum
from math import inf
from typing import NamedTuple

from annotator.dating.estimation.estimate import YearDistribution
from annotator.dating.models.contradiction import is_near_estimate, record_doubt
from annotator.dating.models.year_model import quantile_years
from annotator.formats.catalogues.records import Record
from annotator.formats.catalogues.years import read_imprint

_DOUBT_DIGITS = 5


class Verdict(StrEnum):
    """What the table's column `verdict` says of a volume's record."""

    NONE = ""
    NO_RECORD = "no record"
    AGREES = "agrees"
    PROPOSED = "year proposed"
    CONTRADICTED = "contradicted"
    NOT_UNDERSTOOD = "not understood"


class RecordCheck(NamedTuple):
    """A verdict, and the year `proposed` for the record. `doubt` runs from 0, where it has the likeliest year, to 1."""

    verdict: Verdict
    proposed: int | None
    doubt: float | None


def check_record(distribution: YearDistribution, record: Record) -> RecordCheck:
    """Set the record against the text. One without a single year is proposed the text's median within its range."""
    if record.earliest is None and record.latest is None:
        is_understood = read_imprint(record.written).is_understood
        return RecordCheck(Verdict.PROPOSED if is_understood else Verdict.NOT_UNDERSTOOD, distribution.year, None)
    years, probabilities = distribution.years, distribution.probabilities
    earliest, latest = record.earliest or -inf, record.latest or inf
    allowed = (earliest <= years) & (years <= latest)
    doubt = record_doubt(years, probabilities, earliest, latest)
    rounded = round(doubt, _DOUBT_DIGITS)
    if doubt > distribution.model.doubt_limit and not is_near_estimate(years, probabilities, earliest, latest):
        return RecordCheck(Verdict.CONTRADICTED, distribution.year, rounded)
    if record.year is not None or not probabilities[allowed].any():
        return RecordCheck(Verdict.AGREES, None, rounded)
    (median,) = quantile_years(years, probabilities * allowed, (0.5,))
    return RecordCheck(Verdict.PROPOSED, median, rounded)
