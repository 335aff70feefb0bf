"""Writing a project out, never over a source and never from a stale text unasked."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.files import StrPath, write_whole
from annotator.progress import Progress, unwatched
from annotator.project.log import Log
from annotator.project.naming import file_stems
from annotator.project.outputs import OUTPUTS, Output, TeiSettings, Writer
from annotator.project.sources import Sources
from annotator.project.topics import EXPORT
from annotator.text import Annotation, Change, Ledger


class Exports:
    """`stored` allows a text whose file has changed since. A `writer` brings other settings, or proposals."""

    def __init__(self, log: Log, sources: Sources) -> None:
        self._log, self._sources = log, sources
        self._copy: tuple[int, Ledger] | None = None

    @property
    def settings(self) -> TeiSettings:
        return TeiSettings(**self._log.records(EXPORT).get("tei", {}))

    @settings.setter
    def settings(self, settings: TeiSettings) -> None:
        self._log.commit(Change("Change the settings for TEI", records={(EXPORT, "tei"): asdict(settings)}))

    def writer(self, settings: TeiSettings | None = None, proposals: Sequence[Annotation] = ()) -> Writer:
        # What an export works out about a ledger is then worked out once, however many documents are written.
        if not self._copy or self._copy[0] != self._log.revision:
            self._copy = self._log.revision, self._log.copy()
        return Writer(self._copy[1], self._sources.stored, settings or self.settings, proposals)

    def to_file(
        self, format: str, path: StrPath, name: str = "", *, stored: bool = False, writer: Writer | None = None
    ) -> None:
        """`name` is the document, for a format that has a file for each."""
        output = _output(format)
        self._write(output, {Path(path): name}, stored, writer or self.writer(), unwatched)

    def to_folder(
        self,
        format: str,
        folder: StrPath,
        *,
        stored: bool = False,
        writer: Writer | None = None,
        progress: Progress = unwatched,
    ) -> list[Path]:
        targets = self.targets(format, folder)
        try:
            Path(folder).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise AnnotatorError(f"{folder} could not be made ({error.strerror}); choose another folder.") from error
        self._write(_output(format), targets, stored, writer or self.writer(), progress)
        return list(targets)

    def targets(self, format: str, folder: StrPath) -> dict[Path, str]:
        """The files that `to_folder` writes, each with its document."""
        output = _output(format)
        names = [output.file_name] if output.file_name else list(self._log.documents)
        return {Path(folder, stem + output.suffix): name for stem, name in zip(file_stems(names), names, strict=True)}

    def require_free(self, *paths: Path) -> None:
        """Refuse a target that is the project, one of its sources, or a page of one."""
        if existing := [path for path in paths if path.exists()]:
            sources = (source for name in list(self._log.documents) for source in self._sources.paths(name))
            kept = {_identity(path) for path in (self._log.store.path, *sources)} - {None}
            for path in existing:
                if _identity(path) in kept or _identity(path.resolve().parent) in kept:
                    raise AnnotatorError(
                        f"{path} belongs to the project and is never overwritten; choose another name."
                    )

    def _write(
        self, output: Output, targets: dict[Path, str], stored: bool, writer: Writer, progress: Progress
    ) -> None:
        self.require_free(*targets)
        if not stored:
            for name in list(self._log.documents) if output.file_name else targets.values():
                self._sources.require_unchanged(name)
        for done, (path, name) in enumerate(targets.items()):
            progress(done, len(targets))
            write_whole(path, output.render(writer) if output.file_name else output.render(writer, name))


def _output(format: str) -> Output:
    if format not in OUTPUTS:
        raise AnnotatorError(f"There is no export format {format!r}; choose among {', '.join(OUTPUTS)}.")
    return OUTPUTS[format]


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
