"""The text layer of a PDF."""

import re
import threading
import zlib
from contextlib import closing, suppress

import pypdfium2

from annotator.errors import AnnotatorError
from annotator.formats.containers import check_ratio
from annotator.formats.plain import transcribe_pages
from annotator.formats.source import Source, check_size
from annotator.formats.transcript import Transcript

MAX_PAGES = 20_000

# PDFium must not be called from two threads at once.
_PDFIUM = threading.Lock()
_STREAM = re.compile(rb"stream\r?\n")
_CHUNK = 1 << 12


def read_pdf(source: Source) -> Transcript:
    _check_streams(source)
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(source.data)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise AnnotatorError(f"{source.name} has more than the limit of {MAX_PAGES:,} pages; split it.")
            pages, size = [], 0
            for index in range(len(pdf)):
                pages.append((pdf.get_page_label(index) or str(index + 1), _text(pdf, index)))
                size += len(pages[-1][1])
                check_size(f"The text of {source.name}", size)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error):
            raise AnnotatorError(f"{source.name} is locked with a password; save a copy without one.") from error
        raise AnnotatorError(f"{source.name} is a damaged PDF; get a fresh copy.") from error
    if not any(text.strip() for _, text in pages):
        raise AnnotatorError(f"{source.name} is a PDF with no text layer; run OCR on it, for instance with OCRmyPDF.")
    return transcribe_pages(pages)


def _text(pdf: pypdfium2.PdfDocument, index: int) -> str:
    with closing(pdf[index]) as page, closing(page.get_textpage()) as layer:
        text = layer.get_text_range()
    # PDFium puts one of these for a hyphen and the line end after it.
    lines = text.replace("\ufffe", "-\n").replace("\x02", "-\n").splitlines()
    return "".join(line.rstrip() + "\n" for line in lines)


def _check_streams(source: Source) -> None:
    """PDFium inflates a stream whole, however large it gets. Images are spared, since it never opens them here."""
    data, end = source.data, 0
    while stream := _STREAM.search(data, end):
        start = end = stream.end()
        if re.search(rb"/Subtype\s*/Image", data[max(0, start - 500) : start].rpartition(b" obj")[2]):
            continue
        inflater, size = zlib.decompressobj(), 0
        with suppress(zlib.error):
            while not inflater.eof and end < len(data):
                size += len(inflater.decompress(data[end : end + _CHUNK]))
                end += min(_CHUNK, len(data) - end) - len(inflater.unused_data)
                check_ratio(source.name, size, end - start)
                check_size(f"A part of {source.name}", size)
