"""Parsing untrusted XML: no other file is opened, and bombs and endless nesting are refused."""

import codecs
import re
from typing import cast

from lxml import etree
from lxml.etree import _Element

from annotator.errors import AnnotatorError

# The limit that libxml2 has by default.
MAX_DEPTH = 256

_SIGNATURES = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (b"<\0", "utf-16-le"),
    (b"\0<", "utf-16-be"),
)
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?\sencoding\s*=\s*["']([\w.-]+)""")
_PROLOG = re.compile(r"\ufeff?(?:\s|<\?.*?\?>|<!--.*?-->)*+", re.DOTALL)
_ROOT = re.compile(r"<(?:!DOCTYPE\s+)?(?:[\w.-]+:)?([^\W\d][\w.-]*)(?=[\s/>\[]|$)", re.IGNORECASE)
_OPENS_TAG = re.compile(rb"[\s\0\xef\xbb\xbf\xff\xfe]*+<")
# Where the root element is looked for: first near the start, then behind long comments. Set by hand.
_HEAD_BYTES = (1 << 11, 1 << 18)


def xml_encoding(data: bytes) -> str:
    """The encoding as the XML specification tells it. Decoding with it keeps a byte order mark."""
    for signature, encoding in _SIGNATURES:
        if data.startswith(signature):
            return encoding
    declared = _DECLARED.match(data)
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    return declared[1].decode() if declared and not declared[1].lower().startswith(b"utf-16") else "utf-8"


def _prolog_length(text: str) -> int:
    """How far it is to the doctype or, where there is none, to the root element."""
    prolog = _PROLOG.match(text)
    return prolog.end() if prolog else 0


def root_name(data: bytes) -> str:
    """Return the name of the root element without its prefix, or "" if the file does not begin like XML."""
    if not _OPENS_TAG.match(data):  # spares a plain text the decoding
        return ""
    encoding = xml_encoding(data)
    for length in _HEAD_BYTES:
        head = data[:length].decode(encoding if encoding.startswith("utf-16-") else "utf-8", "replace")
        root = _ROOT.match(head, _prolog_length(head))
        if root and (root.end() < len(head) or length >= len(data)):
            return root[1]
    return ""


def malformed(name: str, line: int, column: int, cause: str) -> AnnotatorError:
    """Return the error for XML that is not well-formed."""
    return AnnotatorError(
        f"{name} is not well-formed XML at line {line}, column {column} ({cause}); mend it in an XML editor."
    )


def parse_xml(name: str, data: bytes) -> _Element:
    """Return the root element of the file `name` with the content `data`.

    Raises `AnnotatorError` if it is not well-formed, is an entity bomb, or nests deeper than `MAX_DEPTH`.
    """
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, load_dtd=False)  # type: ignore[arg-type]
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        line, column = error.position
        raise malformed(name, line, column, re.split(r", (?:line|use|see|try) ", error.msg)[0].strip()) from None


def file_line(element: _Element) -> int:
    """The line of the file, from 1, on which the element's start tag ends."""
    return cast("int | None", element.sourceline) or 0
