"""How well and how fast the dates of whole documents are read in order: python benchmarks/dates.py CORPORA"""

import json
import lzma
import sys
import time
from collections import Counter
from pathlib import Path

from annotator.calendars import find_dates, read_date, read_dates
from annotator.text import Annotation, Change, Document, Ledger, Mention

DIARIES = ("august-diary", "kronieken")
BOOK = "unlabelled/neitzschitz-weltbeschauung-1666.txt"


def tagged(text: str, language: str, spans: list[tuple[int, int]], year: int | None = None) -> Ledger:
    ledger = Ledger([Document("text", text, language)])
    dates = [Annotation(Mention("text", *span), "date") for span in spans]
    ledger.commit(Change("Tag", dates, records={("year", "text"): year}))
    return ledger


def verdicts(corpus: Path) -> Counter[str]:
    """The editors' spans are given, and for a diary of one year that year, but none of their days."""
    tally: Counter[str] = Counter()
    with lzma.open(corpus, "rt", encoding="utf-8") as lines:
        for document in map(json.loads, lines):
            gold = {(e["start"], e["end"]): e.get("when", "") for e in document["entities"] if e["label"] == "date"}
            year = document["year"] if "diary" in corpus.name else None
            readings = read_dates(tagged(document["text"], document["lang"], list(gold), year), "text")
            for span, when in gold.items():
                if len(when) == len("YYYY-MM-DD"):
                    reading = readings.get(Mention("text", *span))
                    days = [one.when for one in reading.readings if one.day_number] if reading else []
                    verdict = "right" if when in days[:1] else "among the alternatives" if when in days else "wrong"
                    tally[verdict if days else "no day"] += 1
    return tally


def main(corpora: Path) -> None:
    for name in DIARIES:
        tally = verdicts(corpora / "entities" / f"{name}.jsonl.xz")
        print(f"{name}:", ", ".join(f"{what} {count / tally.total():.1%}" for what, count in tally.most_common()))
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
    main(Path(sys.argv[1]))
