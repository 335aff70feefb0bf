"""The pages of a folder or zip, as one document."""

from dataclasses import replace
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZipFile

from annotator.formats.documents import from_bytes
from annotator.formats.registry import transcribe
from annotator.formats.source import Source
from annotator.formats.transcript import Transcript


def read_pages(source: Source) -> Transcript:
    whole = Transcript()
    with ZipFile(BytesIO(source.data)) as archive:
        for name in archive.namelist():
            whole.add_page(PurePosixPath(name).stem.lstrip("0") or "0")
            if data := archive.read(name):
                whole.extend(transcribe(replace(from_bytes(name, data, source.options))))
                whole.add("\n")
    return whole
