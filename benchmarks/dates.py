"""How well and how fast the dates of whole documents are read in order: python benchmarks/dates.py CORPORA"""

import json
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from annotator.calendars import DateReading, find_dates, read_date, read_dates
from annotator.experiments.labelled import numbered_lines
from annotator.text import Annotation, Change, Document, Ledger, Mention

# What the reader is told beside the editors' spans. "first day" is that and the year.
Given = Literal["nothing", "year", "first day"]

IN_ORDER: dict[str, Given] = {
    "august-diary": "year",
    "kronieken": "nothing",
    "ludwig-rudolph-diaries": "first day",
    "mitford-journal": "first day",
}
BOOK = "unlabelled/neitzschitz-weltbeschauung-1666.txt"
YEAR = re.compile(r"(?!0000)\d{4}")  # one edition writes 0000 for a day that recurs every year
DAY = re.compile(rf"{YEAR.pattern}-\d\d-\d\d")


def readings(corpus: Path, given: Given) -> Iterator[tuple[str, DateReading | None, str]]:
    """For each date to which the editors gave a year: their `when`, the program's reading, and the words."""
    for _, line in numbered_lines(corpus):
        yield from _in_document(json.loads(line), given)


def _in_document(document: dict[str, Any], given: Given) -> Iterator[tuple[str, DateReading | None, str]]:
    spans = (entity for entity in document["entities"] if entity["label"] == "date")
    gold = {Mention("text", span["start"], span["end"]): span.get("when", "") for span in spans}
    told = min((at for at in gold if DAY.fullmatch(gold[at])), default=None) if given == "first day" else None
    ledger = Ledger([Document("text", document["text"], document["lang"])])
    dates = [Annotation(at, "date", attributes={"when": gold[at]} if at == told else {}) for at in gold]
    ledger.commit(Change("Tag", dates, records={("year", "text"): None if given == "nothing" else document["year"]}))
    found = read_dates(ledger, "text")
    for at, when in gold.items():
        if at != told and YEAR.match(when):
            yield when, found.get(at), ledger.written(at)


def verdict(when: str, reading: DateReading | None) -> str:
    days = [one.when for one in reading.readings if one.day_number] if reading else []
    return "no day" if not days else "right" if when == days[0] else "among the others" if when in days else "wrong"


def shares(tally: Counter[str]) -> str:
    return ", ".join(f"{what} {count / tally.total():.1%}" for what, count in tally.most_common())


def days_in_order(corpora: Path) -> None:
    for name, given in IN_ORDER.items():
        dates = readings(corpora / "entities" / f"{name}.jsonl.xz", given)
        tally = Counter(verdict(when, reading) for when, reading, _ in dates if DAY.fullmatch(when))
        print(f"{name}, given {given}: {shares(tally)}")


def gross_errors(corpora: Path) -> None:
    """The dates whose first reading is over a century from the editors' year, and the unmarked among them."""
    for corpus in sorted((corpora / "entities").glob("*.jsonl.xz")):
        if dates := list(readings(corpus, "year")):
            off = [one for when, one, _ in dates if one and one.year and abs(one.year - int(when[:4])) > 100]
            tally = Counter(verdict(when, reading) for when, reading, _ in dates if DAY.fullmatch(when))
            name, unmarked = corpus.name.partition(".")[0], sum(not one.is_guess for one in off)
            gross = f"{len(off)} ({len(off) / len(dates):.2%}) over a century off, {unmarked} unmarked"
            print(f"{name}: {len(dates):,} dates, {gross}; days: {shares(tally)}")


def speed(corpora: Path) -> None:
    book = (corpora / BOOK).read_text("utf-8")
    for words in (7_600, 76_000, 760_000):
        text = " ".join((book.split(" ") * 8)[:words])
        start = time.process_time()
        spans = find_dates(text, "de")
        found = time.process_time()
        for first, last in spans:
            read_date(text[first:last], "de", 1636)
        print(f"{words:,} words: found in {found - start:.2f} s, read in {time.process_time() - found:.2f} s")


if __name__ == "__main__":
    for measure in (speed, days_in_order, gross_errors):
        measure(Path(sys.argv[1]))
