"""From a path to a source, and from a source to a document."""

from dataclasses import replace
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.files import StrPath
from annotator.formats.encoding import choose_encoding
from annotator.formats.registry import VERBATIM, recognise, transcribe
from annotator.formats.source import MAX_BYTES, ReadOptions, Source, check_size
from annotator.text import Document

_DEFAULTS = ReadOptions()


def read_bytes(path: StrPath) -> bytes:
    try:
        with Path(path).open("rb") as file:
            check_size(str(path), Path(path).stat().st_size)
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise AnnotatorError(f"{path} could not be opened ({error.strerror}); check its name and place.") from error
    check_size(str(path), len(data))
    return data


def load(path: StrPath, options: ReadOptions = _DEFAULTS) -> Source:
    return from_bytes(Path(path).name, read_bytes(path), options)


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
