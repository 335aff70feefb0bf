"""Copies of a project in the user's data folder. They are found by its path, so also when it no longer opens."""

import os
import re
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.files import replacing
from annotator.home import SUFFIX, data_folder, name_for
from annotator.project.storage.schema import FORMAT_VERSION
from annotator.project.storage.store import Store

KEPT = 10  # backups of each project; set by hand

_STAMP = "%Y%m%dT%H%M%S.%f%z"
_OWN_NAME = re.compile(r"\d{8}T\d{6}\.\d{6}\+0000")  # and not that of a copy which the user has made


@dataclass(frozen=True)
class Backup:
    path: Path
    time: datetime


def list_backups(project: Path) -> list[Backup]:
    """The backups of the project at this path, the newest first."""
    paths = sorted(_folder(project).glob(f"*{SUFFIX}"), reverse=True)
    return [Backup(path, datetime.strptime(path.stem, _STAMP)) for path in paths if _OWN_NAME.fullmatch(path.stem)]


def back_up(store: Store) -> None:
    """Copy the project, unless the newest backup is up to date."""
    existing = list_backups(store.path)
    if existing and _state_of(existing[0].path) == store.state():
        return
    store.copy_to(_new_path(store.path))
    for old in existing[KEPT - 1 :]:
        old.path.unlink(missing_ok=True)


def migrate_after_backup(store: Store) -> None:
    """Bring a project of an earlier format to the present one. If it cannot be written, it opens as read-only."""
    if store.format_version < FORMAT_VERSION:
        is_writable = os.access(store.path, os.W_OK) and os.access(store.path.parent, os.W_OK)
        if is_writable:
            back_up(store)
        store.migrate(in_memory=not is_writable)


def restore(project: Path, backup: Backup) -> None:
    """Put a backup in the place of a closed project, whose present state becomes the newest backup."""
    with closing(Store(backup.path)) as store:
        if project.exists():
            with replacing(_new_path(project)) as scratch:
                scratch.write_bytes(project.read_bytes())
        store.copy_to(project)
    # SQLite would roll a journal that a crash left behind into the restored file.
    Path(f"{project}-journal").unlink(missing_ok=True)


def move_backups(project: Path, new_path: Path) -> None:
    """Let a project that is renamed keep its backups."""
    for backup in list_backups(project):
        backup.path.rename(_folder(new_path) / backup.path.name)


def _state_of(backup: Path) -> object:
    try:
        with closing(Store(backup)) as store:
            return store.state()
    except AnnotatorError:
        return None


def _folder(project: Path) -> Path:
    return data_folder("backups", name_for(project))


def _new_path(project: Path) -> Path:
    return _folder(project) / f"{datetime.now(UTC).strftime(_STAMP)}{SUFFIX}"
