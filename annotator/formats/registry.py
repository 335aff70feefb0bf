"""The one table of the formats that documents come in."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from pkgutil import resolve_name

from annotator.errors import AnnotatorError
from annotator.formats.foreign import identify
from annotator.formats.safe_xml import root_name
from annotator.formats.signatures import PAGES_MARK, is_conll, is_docx, is_hipe, is_hocr, is_pdf
from annotator.formats.source import Source
from annotator.formats.transcript import Transcript


@dataclass(frozen=True)
class Probe:
    """What a file's format is told by."""

    name: str
    data: bytes

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @cached_property
    def root(self) -> str:
        """The name of the root element without its prefix, or "" if the file does not begin like XML."""
        return root_name(self.data)


@dataclass(frozen=True)
class Format:
    """`name` is stored in projects. `reader` is "module:function", imported on first use."""

    name: str
    title: str
    suffixes: tuple[str, ...]
    recognises: Callable[[Probe], bool]
    reader: str = ""
    # Whether the file leaves its encoding unsaid, so that loading has to choose one.
    bare_text: bool = False


TEI = "tei"
VERBATIM = "verbatim"
TEI_ROOTS = {"TEI", "TEI.2", "teiCorpus", "teiCorpus.2", "ETS", "EEBO"}


def _is_conll(file: Probe) -> bool:
    # WebAnno's rows end in tags too.
    return is_conll(file.data) and not identify("", file.data)


def _is_text(file: Probe) -> bool:
    return (not file.root or file.suffix == ".txt") and not identify(file.name, file.data)


# The first that recognises a file reads it.
FORMATS = (
    Format(TEI, "TEI", (".xml", ".tei"), lambda file: file.root in TEI_ROOTS),
    Format("page", "PAGE XML", (".xml",), lambda file: file.root == "PcGts", "readers.page_xml:read_page_xml"),
    Format("alto", "ALTO", (".xml",), lambda file: file.root == "alto", "readers.alto:read_alto"),
    Format(
        "hocr", "hOCR", (".hocr", ".html"), lambda file: is_hocr(file.data), "readers.hocr:read_hocr", bare_text=True
    ),
    Format("docx", "Word", (".docx",), lambda file: is_docx(file.data), "readers.docx:read_docx"),
    Format("pdf", "PDF", (".pdf",), lambda file: is_pdf(file.data), "readers.pdf:read_pdf"),
    Format("hipe", "HIPE TSV", (".tsv",), lambda file: is_hipe(file.data), "readers.conll:read_hipe", bare_text=True),
    Format("conll", "CoNLL", (".conll",), _is_conll, "readers.conll:read_conll", bare_text=True),
    Format("pages", "Zip of pages", (".zip",), lambda file: file.data.endswith(PAGES_MARK), "readers.pages:read_pages"),
    Format("text", "Plain text", (".txt",), _is_text, "readers.plain:read_plain", bare_text=True),
    Format(VERBATIM, "Text from a script", (), lambda file: False, "readers.plain:read_verbatim"),
)


def recognise(name: str, data: bytes) -> Format:
    probe = Probe(name, data)
    for candidate in FORMATS:
        if candidate.recognises(probe):
            return candidate
    if foreign := identify(name, data):
        raise AnnotatorError(f"{name} is {foreign.what}; {foreign.advice}.")
    raise AnnotatorError(f"{name} is XML of a kind that cannot be read (<{probe.root}>); convert it to TEI or text.")


def transcribe(source: Source) -> Transcript:
    """Read a source of any format but TEI, which keeps its own markup."""
    for known in FORMATS:
        if known.name == source.format:
            return resolve_name(f"annotator.formats.{known.reader}")(source)
    raise AnnotatorError(f"{source.name} is in the format {source.format!r} of a later release; update the program.")
