"""The pages of a folder or zip, as one document."""

from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZipFile

from annotator.formats.encoding import decode
from annotator.formats.layout import join_pages
from annotator.formats.registry import recognise, transcribe
from annotator.formats.source import Source
from annotator.formats.transcript import Transcript


def read_pages(source: Source) -> Transcript:
    with ZipFile(BytesIO(source.data)) as archive:
        return join_pages(
            [
                (_number(PurePosixPath(name), count), _page(source, name, archive.read(name)))
                for count, name in enumerate(archive.namelist(), 1)
            ]
        )


def _number(file: PurePosixPath, count: int) -> str:
    return str(file.parent / str(int(file.stem) if file.stem.isdecimal() else count))


def _page(volume: Source, file: str, data: bytes) -> Transcript:
    name = f"{volume.name}/{file}"
    if file.lower().endswith(".txt"):
        text = decode(name, data, volume.options.encoding) if data else ""
        return Transcript(text.replace("\r\n", "\n").replace("\r", "\n").replace("\f", ""))
    return transcribe(Source(name, data, recognise(name, data).name, volume.options))
