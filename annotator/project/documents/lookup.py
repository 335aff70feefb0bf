"""Finding the project in the data folder that belongs to a file or a folder, also after that was moved."""

from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.files import file_digest, is_same_file
from annotator.home import SUFFIX, data_folder, origin_of, project_for
from annotator.project.documents.locations import Locations, volumes_in
from annotator.project.storage.backups import migrate_after_backup, move_backups
from annotator.project.storage.log import Log
from annotator.project.storage.schema import FORMAT_VERSION
from annotator.project.storage.store import Store

# Opening a new file must stay quick: only the latest projects that have lost their texts are compared with it, and
# only some files of a folder.
_MOST_COMPARED = 20
_SAMPLE = 20
_LEAST_SHARE = 0.5  # of them must be the same texts


def existing_project(source: Path) -> Path | None:
    """The project file for `source`, or None if it has none yet.

    A project follows its texts: if they are gone from their old place and are found at another, it is handed over.
    """
    if (own := project_for(source)).exists() and not _has_left(own, source):
        return own
    if not source.exists():
        return None
    orphans = []
    content = file_digest(source)
    for project, origin, digests in _origins():
        if is_same_file(origin, source):
            return project
        if not origin.exists() or (content in digests and file_digest(origin) != content):
            orphans.append((project, origin))
    volumes = list(islice(volumes_in(source), _SAMPLE)) if orphans else []
    shares = {each: _share_found(*each, source, volumes) for each in orphans[:_MOST_COMPARED]}
    if not shares or shares[best := max(shares, key=shares.__getitem__)] < _LEAST_SHARE:
        return None
    _hand_over(*best, source)
    return own


def _has_left(project: Path, source: Path) -> bool:
    """If the file holds another text now and the project's own is found nearby, hand the project over to that."""
    if not source.is_file():
        return False
    with closing(Store(project)) as store:
        if file_digest(source) in store.source_digests():
            return False
        locations, documents = _looking_at(store)
        if len(documents) != 1:
            return False
        path = locations.find_moved(documents).get(documents[0]) or locations.path(documents[0])
    if not path or path == source.resolve() or is_same_file(path, source) or project_for(path).exists():
        return False
    _hand_over(project, source.resolve(), path)
    return True


def _origins() -> Iterator[tuple[Path, Path, set[str]]]:
    """Each project in the data folder, the newest first, with the path it was made for and its sources' digests."""
    for project in sorted(data_folder("projects").glob(f"[!.]*{SUFFIX}"), key=lambda path: -path.stat().st_mtime):
        with suppress(AnnotatorError), closing(Store(project)) as store:
            if origin := origin_of(project, store.source_paths()):
                yield project, origin, store.source_digests()


def _looking_at(store: Store) -> tuple[Locations, list[str]]:
    """The locations and the documents of a project, which is left as it is."""
    if store.format_version < FORMAT_VERSION:
        store.migrate(in_memory=True)
    log = Log(store)
    return Locations(log), [name for name, version in log.versions.items() if version.path]


def _share_found(project: Path, origin: Path, source: Path, volumes: list[Path]) -> float:
    """The share of a project's lost documents, or of the `volumes` if they are fewer, that are the same texts."""
    with suppress(AnnotatorError), closing(Store(project)) as store:
        is_one_text = str(origin) in store.source_paths()
        if volumes and is_one_text == (volumes == [source]):
            locations, documents = _looking_at(store)
            # Those that are found near their old place, or were followed there already, count only if that is here.
            places = {name: locations.path(name) for name in documents if not locations.is_lost(name)}
            places |= locations.find_moved(documents)
            lost = [
                name for name in documents if (places.get(name) or source.resolve()).is_relative_to(source.resolve())
            ]
            return len(locations.match(lost, volumes)) / min(len(lost), len(volumes)) if lost else 0
    return 0


def _hand_over(project: Path, origin: Path, source: Path) -> None:
    """Make the project of `origin` that of `source`. The files of a folder that were also renamed are found later."""
    with closing(Store(project)) as store:
        migrate_after_backup(store)
        log = Log(store)
        locations, source = Locations(log), source.resolve()
        lost = {name: Path(version.path) for name, version in log.versions.items() if locations.is_lost(name)}
        alongside = {name: source / old.relative_to(origin) for name, old in lost.items() if old.is_relative_to(origin)}
        moved = {name: path for name, path in alongside.items() if path.exists()}
        if lost:
            locations.relocate(moved or locations.match(lost, list(islice(volumes_in(source), _SAMPLE))))
        locations.follow_folder(origin, source)
    try:
        project.rename(project_for(source))
        move_backups(project, project_for(source))
    except OSError as error:
        raise AnnotatorError(f"{project} holds the work on {source} but is in use; close its window.") from error
