"""The pages of a folder or zip, as one document."""

import re
from pathlib import PurePosixPath

from annotator.errors import AnnotatorError
from annotator.formats.containers import Member, open_zip, read_content
from annotator.formats.encoding import decode
from annotator.formats.folders import PAGE_NUMBER
from annotator.formats.layout import join_pages
from annotator.formats.registry import recognise, transcribe
from annotator.formats.source import Source
from annotator.formats.transcript import Transcript


def read_pages(source: Source) -> Transcript:
    archive = open_zip(source.name, source.data).archive
    pages = []
    for count, info in enumerate(archive.infolist(), 1):
        data = read_content(Member(archive, info.filename, info))
        pages.append((_number(PurePosixPath(info.filename), count), _page(source, info.filename, data)))
    return join_pages(pages)


def _number(file: PurePosixPath, count: int) -> str:
    return str(file.parent / (re.sub(r"^0+(?=\d)", "", file.stem) if PAGE_NUMBER.fullmatch(file.stem) else str(count)))


def _page(volume: Source, file: str, data: bytes) -> Transcript:
    name = f"{volume.name}/{file}"
    if file.lower().endswith(".txt"):
        text = decode(name, data, volume.options.encoding) if data else ""
        return Transcript("".join(line + "\n" for line in text.splitlines()))
    kind = recognise(name, data).name
    if kind not in ("page", "alto", "hocr"):
        raise AnnotatorError(f"{name} is a damaged page; mend it, or take it out of the folder.")
    return transcribe(Source(name, data, kind, volume.options))
