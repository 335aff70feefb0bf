"""The first words of a document, for the window's start-up preview, without reading all of it."""

import re
from pathlib import Path

from annotator.formats.loading import from_bytes, read
from annotator.formats.safe_xml import root_name
from annotator.formats.volumes.folders import is_companion, listing

_HEAD = 1 << 17  # bytes; set by hand, to reach past a long TEI header
_TAG = re.compile(rb"<!--.*?(?:-->|\Z)|<(/?)([\w:.-]++)[^<>]*?(/?)>", re.DOTALL)


def read_beginning(path: Path) -> str:
    """Return the text at the start of a file, or of a folder's first file.

    Raises `AnnotatorError` for what cannot be read in part, such as a long PDF.
    """
    files = (path / node.name for node in listing(path) if not is_companion(node)) if path.is_dir() else iter([path])
    if not (file := next(filter(Path.is_file, files), None)):
        return ""
    with file.open("rb") as stream:
        head = stream.read(_HEAD)
    if len(head) == _HEAD:
        head = _closed(head.rpartition(b"<")[0]) if root_name(head) else head.rpartition(b" ")[0]
    return read(from_bytes(file.name, head), file.name).text


def _closed(xml: bytes) -> bytes:
    """Return truncated XML with an end tag for each element that is still open. It is not checked here."""
    opened: list[bytes] = []
    for is_end, name, is_empty in _TAG.findall(xml):
        if is_end:
            del opened[-1:]
        elif name and not is_empty:
            opened.append(name)
    return xml + b"".join(b"</%s>" % name for name in reversed(opened))
