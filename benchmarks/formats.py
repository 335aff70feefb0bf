"""Time each reader at a usual size and at ten times that: python benchmarks/formats.py CORPORA [NAME...]"""

import sys
import zipfile
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import pymarc
import pypdfium2
from common import cpu_seconds, repeated

from annotator.formats import load, read
from annotator.formats.catalogues import read_catalogue
from annotator.formats.csv_export import write_csv
from annotator.formats.gazetteers.name_lists import read_gazetteer
from annotator.formats.volumes.discovery import find_volumes


def read_document(path: Path) -> object:
    return read(load(path), "volume")


def pymarc_alone(path: Path) -> None:
    if path.suffix == ".xml":
        pymarc.map_xml(lambda record: record.title, path)
    else:
        for record in pymarc.MARCReader(path.read_bytes(), hide_utf8_warnings=True):
            record.get_fields("245")


def list_volumes(path: Path) -> object:
    return list(find_volumes(path))


def make_page_folder(sample: Path, target: Path, count: int) -> None:
    target.mkdir()
    for number in range(count):
        (target / f"{number:05}{sample.suffix}").write_bytes(sample.read_bytes())


def make_library(sample: Path, target: Path, count: int) -> None:
    for number in range(count):
        shelf = target / f"shelf-{number % 20}"
        shelf.mkdir(parents=True, exist_ok=True)
        (shelf / f"volume-{number}.txt").write_bytes(sample.read_bytes())


def make_zip(sample: Path, target: Path, count: int) -> None:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(count):
            archive.write(sample, f"volume/{number:08}.txt")


def make_rows(sample: Path, target: Path, count: int, first: bytes = b"", after: bytes = b"") -> None:
    """Write the sample with the part from `first` up to `after` repeated."""
    data = sample.read_bytes()
    target.write_bytes(repeated(data, count, data.index(first), data.rindex(after)))


def make_marcxml(sample: Path, target: Path, count: int) -> None:
    make_rows(sample, target, count, b"<record>", b"</collection>")


def make_docx(sample: Path, target: Path, count: int) -> None:
    with zipfile.ZipFile(sample) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            data = old.read(name)
            if name == "word/document.xml":
                data = repeated(data, count, data.index(b"<w:p "), data.rindex(b"<w:sectPr"))
            new.writestr(name, data)


def make_pdf(sample: Path, target: Path, count: int) -> None:
    old, new = pypdfium2.PdfDocument(sample), pypdfium2.PdfDocument.new()
    new.import_pages(old, list(range(len(old))) * count)
    new.save(target)


def make_catalogue(sample: Path, target: Path, count: int) -> None:
    titles = cycle(sample.read_text(encoding="utf-8").splitlines())
    write_csv(target, ("file", "year", "title"), ((f"vol-{n}.txt", 1470 + n % 460, next(titles)) for n in range(count)))


Maker = Callable[[Path, Path, int], None]
# Name: the sample, how it is made larger, how often at the usual size, the suffix, and the reader.
CASES: dict[str, tuple[str, Maker, int, str, Callable[[Path], object]]] = {
    "PAGE, 300 pages": ("page/transkribus_basel_tags.xml", make_page_folder, 300, "", read_document),
    "ALTO, 300 pages": ("alto/v3_hyphens.xml", make_page_folder, 300, "", read_document),
    "hOCR, 300 pages": ("hocr/soft_hyphens.html", make_page_folder, 300, "", read_document),
    "HathiTrust zip, 300 pages": ("hathitrust/pd_open/00000001.txt", make_zip, 300, ".zip", read_document),
    "DOCX, 100,000 words": ("docx/inventory_1750.docx", make_docx, 35, ".docx", read_document),
    "PDF, 300 pages": ("pdf/de_septem_rivis.pdf", make_pdf, 30, ".pdf", read_document),
    "CoNLL, 100,000 tokens": ("conll-hipe/voc_missive.conll", make_rows, 34, ".conll", read_document),
    "HIPE, 100,000 tokens": ("conll-hipe/hipe2020_de_train.tsv", make_rows, 98, ".tsv", read_document),
    "GeoNames, 20,000 places": ("geonames/cities15000_DE_AT_CH.txt", make_rows, 17, ".txt", read_gazetteer),
    "Linked Places, 20,000 places": ("linked-places/croniken181.tsv", make_rows, 110, ".tsv", read_gazetteer),
    "MARC, 5,000 records": ("marc/pamphlets_uncertain.mrc", make_rows, 357, ".mrc", read_catalogue),
    "MARC, the same parsed by pymarc": ("marc/pamphlets_uncertain.mrc", make_rows, 357, ".mrc", pymarc_alone),
    "MARCXML, 5,000 records": ("marcxml/collection.xml", make_marcxml, 167, ".xml", read_catalogue),
    "MARCXML, the same parsed by pymarc": ("marcxml/collection.xml", make_marcxml, 167, ".xml", pymarc_alone),
    "CSV catalogue, 25,000 records": (
        "hathitrust/pd_open/00000001.txt",
        make_catalogue,
        25_000,
        ".csv",
        read_catalogue,
    ),
    "Finding 2,000 volumes": ("hathitrust/pd_open/00000002.txt", make_library, 2000, "", list_volumes),
}


def main(corpora: str, *chosen: str) -> None:
    print("| Input | Seconds | At ten times the size | Growth |\n|---|---|---|---|")
    for name, (sample, make, count, suffix, reader) in CASES.items():
        if chosen and not name.startswith(chosen):
            continue
        with TemporaryDirectory() as scratch:
            usual, tenfold = Path(scratch, f"usual{suffix}"), Path(scratch, f"tenfold{suffix}")
            make(Path(corpora, "formats", sample), usual, count)
            make(Path(corpora, "formats", sample), tenfold, 10 * count)
            small, large = min(cpu_seconds(reader, usual) for _ in range(2)), cpu_seconds(reader, tenfold)
        print(f"| {name} | {small:.2f} | {large:.2f} | {large / small:.1f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
