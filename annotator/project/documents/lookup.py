"""Finding the project in the data folder that belongs to a file or a folder, also after that was moved."""

from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.files import is_same_file
from annotator.home import SUFFIX, data_folder, origin_of, project_for
from annotator.project.documents.locations import Locations, volumes_in
from annotator.project.storage.backups import migrate_after_backup, move_backups
from annotator.project.storage.log import Log
from annotator.project.storage.store import Store

# Opening a new file must stay quick: only the latest projects that have lost their texts are compared with it, and
# only some files of a folder.
_MOST_COMPARED = 20
_SAMPLE = 20


def existing_project(source: Path) -> Path | None:
    """The project file for `source`, or None if it has none yet.

    A project whose texts are gone from their old place and are found at `source` is handed over to it.
    """
    if (own := project_for(source)).exists():
        return own
    if not source.exists():
        return None
    orphans = []
    for project, origin in _origins():
        if is_same_file(origin, source):
            return project
        if not origin.exists():
            orphans.append((project, origin))
    volumes = list(islice(volumes_in(source), _SAMPLE)) if orphans else []
    shares = [
        (_share_found(project, origin, source, volumes), project, origin)
        for project, origin in orphans[:_MOST_COMPARED]
    ]
    share, project, origin = max(shares, key=lambda each: each[0], default=(0, own, source))
    if share < 0.5:
        return None
    _hand_over(project, origin, source, volumes)
    return own


def _origins() -> Iterator[tuple[Path, Path]]:
    """Each project in the data folder with the path that it was made for, the last changed first."""
    for project in sorted(data_folder("projects").glob(f"[!.]*{SUFFIX}"), key=lambda path: -path.stat().st_mtime):
        with suppress(AnnotatorError), closing(Store(project)) as store:
            if origin := origin_of(project, store.source_paths()):
                yield project, origin


def _share_found(project: Path, origin: Path, source: Path, volumes: list[Path]) -> float:
    """The share of a project's documents, or of the `volumes` if they are fewer, that are the same texts."""
    with suppress(AnnotatorError), closing(Store(project)) as store:
        is_one_text = str(origin) in store.source_paths()
        if volumes and is_one_text == (volumes == [source]):
            store.migrate(in_memory=True)
            log = Log(store)
            locations = Locations(log)
            # Those that were followed to their new place already count too.
            elsewhere = {
                name
                for name in log.documents
                if (path := locations.path(name)) and not path.is_relative_to(source.resolve())
            }
            if lost := [name for name, version in log.versions.items() if version.path and name not in elsewhere]:
                return len(locations.match(lost, volumes)) / min(len(lost), len(volumes))
    return 0


def _hand_over(project: Path, origin: Path, source: Path, volumes: list[Path]) -> None:
    with closing(Store(project)) as store:
        migrate_after_backup(store)
        log = Log(store)
        locations = Locations(log)
        lost = {name: Path(log.version(name).path) for name in locations.missing(log.documents)}
        alongside = {name: source / old.relative_to(origin) for name, old in lost.items() if old.is_relative_to(origin)}
        moved = {name: path for name, path in alongside.items() if path.exists()}
        if lost:
            locations.relocate(moved or locations.match(lost, volumes))
    try:
        project.rename(project_for(source))
        move_backups(project, project_for(source))
    except OSError as error:
        raise AnnotatorError(f"{project} holds the work on {source} but is in use; close its window.") from error
