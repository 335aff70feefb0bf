"""The user's data folder, which holds the projects of opened files and folders, and the backups."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from platformdirs import user_data_path

from annotator.errors import AnnotatorError

SUFFIX = ".annot"


def data_folder(*parts: str) -> Path:
    """The data folder, or a folder in it, made if need be."""
    folder = Path(os.environ.get("ANNOTATOR_HOME") or user_data_path("chronicle-annotator", appauthor=False), *parts)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise AnnotatorError(
            f"{folder} could not be made ({error.strerror}); set ANNOTATOR_HOME to a folder that you can write to."
        ) from error
    return folder


def name_for(path: Path) -> str:
    """A file name that a person can recognise, and that no other path shares."""
    path = path.resolve()
    return f"{path.stem[:40]}-{hashlib.sha256(os.fsencode(path)).hexdigest()[:12]}"


def project_for(source: Path) -> Path:
    """Where the project of a file or folder is kept, whether or not it exists."""
    return data_folder("projects") / f"{name_for(source)}{SUFFIX}"


def origin_of(project: Path, sources: Iterable[str]) -> Path | None:
    """The file or folder that a project in the data folder was made for: one of its `sources`, or a folder above."""
    tried: set[Path] = set()
    for source in map(Path, filter(None, sources)):
        for path in {source, *source.parents} - tried:
            tried.add(path)
            if project.stem.startswith(f"{path.stem[:40]}-") and project.stem == name_for(path):
                return path
    return None
