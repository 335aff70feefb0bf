"""Years as cataloguers write them: 18uu, [1678?], 1678-80, M.DC.LXXVIII."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from annotator.calendars.numerals import read_roman


class Years(NamedTuple):
    """An end that is not known is None."""

    earliest: int | None = None
    latest: int | None = None


_YEAR = re.compile(
    r"(?<!\d)(?:(?P<digits>(?:1\d|20)\d\d)(?:(?P<stroke>[-/]) ?(?P<short>\d\d?)(?![\dux?]|[-/.]\d))?"
    r"|(?P<blanks>(?:1\d|20)\d[-ux?_.#]|(?:1\d|20)(?:[-ux?_#]{2}|\.\.(?!\.))|[12][-ux?_#]{3}))(?!\d)(?P<plural>'?s\b)?"
)
_CENTURY = re.compile(r"(?<!\d)(1\d|2[01])(?:th|st|e|ème|\.)? ?(?:c\b|cent|jh|jahrh|s\b|siècle|eeuw)")
_CORRECTION = re.compile(r"\bi\. ?e\b|\bvielm|\brecte\b")
_BOUND = re.compile(r"\b(?P<not>not |nicht |non |pas )?(?:(?P<after>after|post|nach|après)|before|ante|vor|avant)\W*$")
_OPEN = re.compile(r"[?\]]* ?- ?(?:9999|u{4}|[\s.\]<>]*$)")
_ROMAN = re.compile(r"\b(?:m|c[il]ɔ)(?:[. ]*[mdclxvijɔ])+\b")
# What spreadsheets make of a year: 1,678, 1678.0 and 1.678E+03, and of a day: 16780513.
_SPREADSHEET = re.compile(r"([12])[,.' ’]?(\d{3})(?:[.,]0+|0*e\+?0*3|[01]\d[0-3]\d(?:t.*)?)?")
_PLAIN = str.maketrans(dict.fromkeys("‐‑‒–—−", "-") | {"ↄ": "ɔ"})


@lru_cache(maxsize=1 << 12)
def read_years(written: str) -> Years:
    text = _CORRECTION.split(" ".join(unicodedata.normalize("NFKC", written).lower().translate(_PLAIN).split()))[-1]
    if number := _SPREADSHEET.fullmatch(text):
        text = number[1] + number[2]
    # Brackets only say which digits the cataloguer supplied: [16]78.
    text = re.sub(r"(?<!\d)(\d\d)[\[\]](?=\d\d(?!\d))", r"\1", text)
    found = list(_YEAR.finditer(text))
    if not found:
        return _in_words(text)
    spans = [_ends(match) for match in found]
    # In 184u-18uu the vague end does not widen the start.
    ends = [spans[0][0], *(last for _, last in spans)]
    lead = text[: found[0].start()]
    if len(found) == 1 and (bound := _BOUND.search(lead)):
        return Years(min(ends), None) if bool(bound["after"]) != bool(bound["not"]) else Years(None, max(ends))
    return Years(min(ends), None if _OPEN.match(text, found[-1].end()) else max(ends))


def _ends(match: re.Match[str]) -> tuple[int, int]:
    if blanks := match["blanks"]:
        return int(re.sub(r"\D", "0", blanks)), int(re.sub(r"\D", "9", blanks))
    year = int(match["digits"])
    if match["plural"] and year % 10 == 0:
        return year, year + (9 if year % 100 else 99)
    if not (short := match["short"]):
        return year, year
    end = int(match["digits"][: -len(short)] + short)
    if end > year:
        return year, end
    # 1699/00 is a double year, but 1678-05 is a month.
    return year, year + 1 if str(year + 1).endswith(short) and match["stroke"] == "/" else year


def _in_words(text: str) -> Years:
    if centuries := [int(number) for number in _CENTURY.findall(text)]:
        return Years(100 * min(centuries) - 100, 100 * max(centuries) - 1)
    years = [year for numeral in _ROMAN.findall(text) if (year := read_roman(numeral)) and 1100 < year < 2100]
    return Years(min(years), max(years)) if years else Years()


@lru_cache(maxsize=1 << 12)
def read_life(written: str) -> tuple[int | None, int | None]:
    """The years of birth and death in "1613-1674", "b. 1613" or "-1674". Years of activity give neither."""
    # After a name, the years follow the last comma.
    text = written.lower().translate(_PLAIN).strip(" .,").rpartition(",")[2]
    birth, dash, death = text.rpartition("-")
    if re.search(r"\b(?:fl|active|tätig|cent)", text):
        return None, None
    if dash:
        return read_years(text) if len(death) == 2 else (read_years(birth).earliest, read_years(death).latest)
    if re.search(r"\b(?:d|died|gest)\b|†", text):
        return None, read_years(text).latest
    return read_years(text).earliest if re.search(r"\b(?:b|born|geb)\b|\*", text) else None, None
