"""Time each reader at a usual size and at ten times that: python benchmarks/formats.py CORPORA [NAME...]"""

import sys
import time
import zipfile
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import pymarc
import pypdfium2

from annotator.formats import load, read
from annotator.formats.catalogues import read_catalogue
from annotator.formats.csv_export import write_csv
from annotator.formats.gazetteers.name_lists import read_gazetteer
from annotator.formats.volumes.discovery import find_volumes


def document(path: Path) -> object:
    return read(load(path), "volume")


def pymarc_alone(path: Path) -> None:
    if path.suffix == ".xml":
        pymarc.map_xml(lambda record: record.title, path)
    else:
        for record in pymarc.MARCReader(path.read_bytes(), hide_utf8_warnings=True):
            record.get_fields("245")


def library(path: Path) -> object:
    return list(find_volumes(path))


def folder(sample: Path, target: Path, count: int) -> None:
    target.mkdir()
    for number in range(count):
        (target / f"{number:05}{sample.suffix}").write_bytes(sample.read_bytes())


def volumes(sample: Path, target: Path, count: int) -> None:
    for number in range(count):
        shelf = target / f"shelf-{number % 20}"
        shelf.mkdir(parents=True, exist_ok=True)
        (shelf / f"volume-{number}.txt").write_bytes(sample.read_bytes())


def zipped(sample: Path, target: Path, count: int) -> None:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(count):
            archive.write(sample, f"volume/{number:08}.txt")


def repeated(data: bytes, count: int, first: bytes = b"", after: bytes = b"") -> bytes:
    """`data` with the part from `first` up to `after` written `count` times."""
    start, end = data.index(first), data.rindex(after)
    return data[:start] + data[start:end] * count + data[end:]


def rows(sample: Path, target: Path, count: int, first: bytes = b"", after: bytes = b"") -> None:
    target.write_bytes(repeated(sample.read_bytes(), count, first, after))


def records(sample: Path, target: Path, count: int) -> None:
    rows(sample, target, count, b"<record>", b"</collection>")


def word(sample: Path, target: Path, count: int) -> None:
    with zipfile.ZipFile(sample) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            data = old.read(name)
            new.writestr(name, repeated(data, count, b"<w:p ", b"<w:sectPr") if name == "word/document.xml" else data)


def pdf(sample: Path, target: Path, count: int) -> None:
    old, new = pypdfium2.PdfDocument(sample), pypdfium2.PdfDocument.new()
    new.import_pages(old, list(range(len(old))) * count)
    new.save(target)


def years(sample: Path, target: Path, count: int) -> None:
    titles = cycle(sample.read_text(encoding="utf-8").splitlines())
    write_csv(target, ("file", "year", "title"), ((f"vol-{n}.txt", 1470 + n % 460, next(titles)) for n in range(count)))


Maker = Callable[[Path, Path, int], None]
# Name: the sample, how it is made larger, how often at the usual size, the suffix, and the reader.
CASES: dict[str, tuple[str, Maker, int, str, Callable[[Path], object]]] = {
    "PAGE, 300 pages": ("page/transkribus_basel_tags.xml", folder, 300, "", document),
    "ALTO, 300 pages": ("alto/v3_hyphens.xml", folder, 300, "", document),
    "hOCR, 300 pages": ("hocr/soft_hyphens.html", folder, 300, "", document),
    "HathiTrust zip, 300 pages": ("hathitrust/pd_open/00000001.txt", zipped, 300, ".zip", document),
    "DOCX, 100,000 words": ("docx/inventory_1750.docx", word, 35, ".docx", document),
    "PDF, 300 pages": ("pdf/de_septem_rivis.pdf", pdf, 30, ".pdf", document),
    "CoNLL, 100,000 tokens": ("conll-hipe/voc_missive.conll", rows, 34, ".conll", document),
    "HIPE, 100,000 tokens": ("conll-hipe/hipe2020_de_train.tsv", rows, 98, ".tsv", document),
    "GeoNames, 20,000 places": ("geonames/cities15000_DE_AT_CH.txt", rows, 17, ".txt", read_gazetteer),
    "Linked Places, 20,000 places": ("linked-places/croniken181.tsv", rows, 110, ".tsv", read_gazetteer),
    "MARC, 5,000 records": ("marc/pamphlets_uncertain.mrc", rows, 357, ".mrc", read_catalogue),
    "MARC, the same parsed by pymarc": ("marc/pamphlets_uncertain.mrc", rows, 357, ".mrc", pymarc_alone),
    "MARCXML, 5,000 records": ("marcxml/collection.xml", records, 167, ".xml", read_catalogue),
    "MARCXML, the same parsed by pymarc": ("marcxml/collection.xml", records, 167, ".xml", pymarc_alone),
    "CSV catalogue, 25,000 records": ("hathitrust/pd_open/00000001.txt", years, 25_000, ".csv", read_catalogue),
    "Finding 2,000 volumes": ("hathitrust/pd_open/00000002.txt", volumes, 2000, "", library),
}


def seconds(reader: Callable[[Path], object], path: Path) -> float:
    start = time.process_time()
    reader(path)
    return time.process_time() - start


def main(corpora: str, *chosen: str) -> None:
    print("| Input | Seconds | At ten times the size | Growth |\n|---|---|---|---|")
    for name, (sample, make, count, suffix, reader) in CASES.items():
        if chosen and not name.startswith(chosen):
            continue
        with TemporaryDirectory() as scratch:
            usual, tenfold = Path(scratch, f"usual{suffix}"), Path(scratch, f"tenfold{suffix}")
            make(Path(corpora, "formats", sample), usual, count)
            make(Path(corpora, "formats", sample), tenfold, 10 * count)
            small, large = min(seconds(reader, usual) for _ in range(2)), seconds(reader, tenfold)
        print(f"| {name} | {small:.2f} | {large:.2f} | {large / small:.1f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
