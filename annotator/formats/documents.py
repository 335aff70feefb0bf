"""From a path to a source, and from a source to a document."""

from dataclasses import replace

from annotator.errors import AnnotatorError
from annotator.files import StrPath
from annotator.formats.encoding import choose_encoding
from annotator.formats.registry import VERBATIM, recognise, transcribe
from annotator.formats.source import ReadOptions, Source
from annotator.formats.volumes import read_volume
from annotator.text import Document

_DEFAULTS = ReadOptions()


def load(path: StrPath, options: ReadOptions = _DEFAULTS) -> Source:
    return from_bytes(*read_volume(path), options)


def from_bytes(name: str, data: bytes, options: ReadOptions = _DEFAULTS) -> Source:
    if not data:
        raise AnnotatorError(f"{name} is empty; choose a file that holds text.")
    found = recognise(name, data)
    if found.bare_text and not options.encoding:
        options = replace(options, encoding=choose_encoding(name, data))
    return Source(name, data, found.name, options)


def from_text(name: str, text: str) -> Source:
    """A source whose reading text is `text`, unchanged."""
    return Source(name, text.encode("utf-8", "surrogatepass"), VERBATIM)


def read(source: Source, name: str) -> Document:
    return transcribe(source).document(name)


def read_text(path: StrPath) -> str:
    source = load(path)
    return read(source, source.name).text
