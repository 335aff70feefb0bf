"""Labelled texts to evaluate on: files with tagged names, or JSON lines with `text`, `lang` and `entities`."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.formats.volumes.discovery import find_volumes, read_volume
from annotator.project import Incoming
from annotator.text import Annotation, Document, Mention


def labelled_documents(paths: Sequence[Path], words: int) -> list[Document]:
    """Return the first documents of these files and folders, until they hold `words`."""
    documents: list[Document] = []
    volumes = (volume for path in paths for volume in (find_volumes(path) if path.is_dir() else [path]))
    for document in (document for volume in volumes for document in _read(volume)):
        documents.append(document.named(f"d{len(documents)}"))
        words -= len(document.text.split())
        if words <= 0:
            break
    return documents


def numbered_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """Yield the lines of a corpus that are not blank, with their numbers. The file may be compressed."""
    return ((number, line) for number, line in enumerate(read_volume(path)[1].splitlines(), 1) if line.strip())


def _read(path: Path) -> Iterator[Document]:
    if ".jsonl" not in path.suffixes:
        yield Incoming.from_file(path).document
        return
    for number, line in numbered_lines(path):
        try:
            yield _document(line)
        except (KeyError, TypeError, ValueError):
            raise AnnotatorError(
                f"{path} holds no labelled document in line {number}; give each line `text`, `lang` and "
                "`entities` with `start`, `end` and `label`."
            ) from None


def _document(line: bytes) -> Document:
    record = json.loads(line)
    text = str(record["text"])
    names = [Annotation(Mention("", each["start"], each["end"]), each["label"]) for each in record["entities"]]
    if not all(0 <= name.mention.start < name.mention.end <= len(text) for name in names):
        raise ValueError
    return Document("", text, record["lang"], names=tuple(names))
