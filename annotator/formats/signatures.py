"""How formats are told from their bytes, without importing their readers."""

import re

from annotator.formats.safe_xml import root_name

# The comment of the zip in which a source keeps its pages.
PAGES_MARK = b"Chronicle Annotator pages"

_HEAD = 1 << 15
_HOCR_CLASS = re.compile(rb"""["'\s]ocr(?:-system|_page|_line|x_word)["'\s]""")
_CONLL_ROW = re.compile(rb"(?:\S++[ \t]++){1,9}+(?:O|[BIESLU]-[A-Za-z]\S*)")
_ROWS_TRIED = 40


def _head(data: bytes) -> bytes:
    """The beginning of a text, in which ASCII reads alike in every encoding."""
    return data[:_HEAD].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")


def is_hocr(data: bytes) -> bool:
    return bool(root_name(data).lower() in ("html", "div") and _HOCR_CLASS.search(_head(data)))


def is_docx(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04") and b"word/document" in data and not data.endswith(PAGES_MARK)


def is_pdf(data: bytes) -> bool:
    return data[:1024].lstrip(b"\xef\xbb\xbf \t\r\n\0").startswith(b"%PDF-")


def is_marc(data: bytes) -> bool:
    return bool(re.match(rb"\d{5}[ -~]{7}\d{5}[ -~]{7}(?:\w{3}\d{9})++\x1e", data))


def is_hipe(data: bytes) -> bool:
    return bool(re.search(rb"(?i)\t *NE-COARSE-LIT\s", _head(data[:2048])))


def is_conll(data: bytes) -> bool:
    """Whether nearly all of the first lines end in a tag, so that a damaged one is reported by the reader."""
    rows = [row for line in _head(data[:4096]).splitlines() if (row := line.strip()) and row[:1] != b"#"][:_ROWS_TRIED]
    return 4 * sum(bool(_CONLL_ROW.fullmatch(row)) for row in rows) > 3 * len(rows)
