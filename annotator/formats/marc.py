"""MARC 21 records, binary or as XML, reduced to their values."""

import io
import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from annotator.errors import AnnotatorError
from annotator.formats.safe_xml import parse_xml

# The values of each tag and subfield code. A control field has the code "", and the leader the tag "LDR".
Fields = dict[tuple[str, str], list[str]]

_END_OF_RECORD = b"\x1d"


def read_marc(name: str, data: bytes) -> Iterator[Fields]:
    from pymarc import MARCReader

    # It would report every missing indicator, which nothing here depends on.
    logging.getLogger("pymarc").setLevel(logging.ERROR)
    # Some systems end each record with a new line.
    records = re.sub(rb"\x1d[\s\x1a]+", _END_OF_RECORD, data)
    reader = MARCReader(io.BytesIO(records), hide_utf8_warnings=True, utf8_handling="replace")
    for number, record in enumerate(reader, 1):
        if record is None:
            raise AnnotatorError(
                f"{name} is damaged at record {number} ({reader.current_exception}); export the catalogue again."
            )
        fields: Fields = defaultdict(list, {("LDR", ""): [str(record.leader)]})
        for field in record.fields:
            for code, value in [("", field.data)] if field.control_field else field.subfields:
                _add(fields, field.tag, field.indicator2, code, value)
        yield fields


def read_marcxml(name: str, data: bytes) -> Iterator[Fields]:
    for record in parse_xml(name, data).iter("{*}record"):
        fields: Fields = defaultdict(list, {("LDR", ""): [record.findtext("{*}leader") or ""]})
        for field in record.iterchildren("{*}controlfield", "{*}datafield"):
            for part in list(field.iterchildren("{*}subfield")) or [field]:
                _add(fields, field.get("tag", ""), field.get("ind2", ""), part.get("code", ""), part.text or "")
        # OAI-PMH and SRU wrap each record in an element of the same name.
        if len(fields) > 1:
            yield fields


def _add(fields: Fields, tag: str, indicator: str, code: str, value: str) -> None:
    # A copyright date is not the date of printing.
    if (tag, indicator) != ("264", "4"):
        fields[tag, code].append(unicodedata.normalize("NFC", value))
