"""Checking an export against the user's RELAX NG schema."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from annotator.errors import AnnotatorError
from annotator.files import StrPath
from annotator.formats.containers import read_content
from annotator.formats.safe_xml import parse_xml

if TYPE_CHECKING:
    from lxml.etree import RelaxNG

_RELAX_NG = "{http://relaxng.org/ns/structure/1.0}"


class Problem(NamedTuple):
    line: int
    message: str


def validate_tei(data: bytes, schema: StrPath) -> list[Problem]:
    """What the schema objects to. Compiling one as large as tei_all takes many seconds."""
    document = parse_xml("The export", data)
    validator = _compile(schema)
    if validator.validate(document):
        return []
    return [Problem(error.line, error.message) for error in validator.error_log]


def _compile(schema: StrPath) -> "RelaxNG":
    from lxml import etree

    if Path(schema).suffix.lower() == ".rnc":
        raise AnnotatorError(f"{schema} is in the compact syntax; choose the .rng form of the schema.")
    grammar = parse_xml(str(schema), read_content(Path(schema)))
    # libxml2 would fetch these, and no file may make the program read another.
    if next(grammar.iter(f"{_RELAX_NG}include", f"{_RELAX_NG}externalRef"), None) is not None:
        raise AnnotatorError(f"{schema} refers to other files; make it one file, as Roma or `jing -s` does.")
    try:
        return etree.RelaxNG(grammar)
    except etree.RelaxNGParseError as error:
        raise AnnotatorError(f"{schema} is not a RELAX NG schema ({error}); choose a .rng file.") from None
