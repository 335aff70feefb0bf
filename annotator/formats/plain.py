"""Plain text."""

from annotator.formats.encoding import decode
from annotator.formats.source import Source
from annotator.formats.transcript import Transcript


def read_plain(source: Source) -> Transcript:
    text = decode(source.name, source.data, source.options.encoding)
    return Transcript(text.replace("\r\n", "\n").replace("\r", "\n"))


def read_verbatim(source: Source) -> Transcript:
    return Transcript(source.data.decode("utf-8", "surrogatepass"))
