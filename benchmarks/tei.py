"""Reading and exporting a large TEI file, beside lxml's time to parse and walk it.

Usage: python benchmarks/tei.py CORPORA
"""

import random
import re
import sys
from collections.abc import Callable
from pathlib import Path

from common import cpu_seconds, repeated
from lxml import etree

from annotator.formats import export_tei, from_bytes, read, read_text
from annotator.text import Annotation, Mention

NAMES = 5_000
ROUNDS = 7


def best_times(*jobs: Callable[[], object]) -> list[float]:
    """Return each job's least processor time. The jobs take turns, so that a busy machine slows them alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(ROUNDS):
        for index, job in enumerate(jobs):
            best[index] = min(best[index], cpu_seconds(job))
    return best


def parse_and_walk(data: bytes) -> None:
    for element in etree.fromstring(data).iter():
        _ = element.tag, element.text, element.tail


def measure(data: bytes, names: int) -> None:
    source = from_bytes("stow.xml", data)
    document = read(source, "stow")
    capitalised = [word.span() for word in re.finditer(r"\b[A-Z]\w+", document.text)]
    spans = random.Random(0).sample(capitalised, names)
    annotations = [Annotation(Mention("stow", *span), "place") for span in spans]
    assert export_tei(source, document, annotations).count(b"<placeName") >= names
    peer, reading, exporting = best_times(
        lambda: parse_and_walk(data), lambda: read(source, "stow"), lambda: export_tei(source, document, annotations)
    )
    print(
        f"{len(data) / 1e6:5.1f} MB  lxml {peer:.3f} s  read {reading:.3f} s ({reading / peer:.1f}x)  "
        f"export of {names:,} names {exporting:.3f} s ({exporting / peer:.1f}x)"
    )


def main(corpora: Path) -> None:
    stow = (corpora / "tei/eebo-tcp/A13049.xml").read_bytes()
    body = stow.index(b"<body>") + len(b"<body>"), stow.rindex(b"</body>")
    for times in (1, 10):
        measure(repeated(stow, times, *body), NAMES * times)
    for path in sorted((corpora / "unlabelled").glob("*.txt")):
        [seconds] = best_times(lambda path=path: read_text(path))
        print(f"{path.name}: {path.stat().st_size / 1e6 / seconds:.0f} MB/s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
