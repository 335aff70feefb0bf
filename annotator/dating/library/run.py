"""Dating every volume of a folder."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from annotator.batches import batches_of
from annotator.dating.chronons import Chronons
from annotator.dating.estimation.estimate import YearDistribution
from annotator.dating.estimation.model_scope import CannotTell
from annotator.dating.library.catalogue import Catalogue, Verdict, compare, volumes_in
from annotator.dating.library.resume_cache import Journal, digest, open_journal
from annotator.dating.library.workers import Cluster, Crashed, Processes, Workers, cores
from annotator.dating.models.dating_model import SHIPPED_LANGUAGES, DatingModel, load_model, shipped_path
from annotator.errors import AnnotatorError
from annotator.files import StrPath
from annotator.formats.catalogues.records import Record
from annotator.formats.loading import read_text_and_warnings
from annotator.formats.volumes.discovery import stamp
from annotator.progress import Progress, unwatched

_BATCH = 32
_BATCH_BYTES = 8_000_000


class DateRow(NamedTuple):
    """One volume. `file` is relative to the folder. The fields from `title` to `doubt` are filled by a catalogue.

    `warning` says what was assumed or not understood in the volume or in its record.
    """

    file: str
    year: int | None = None
    earliest: int | None = None
    latest: int | None = None
    chronon: str = ""
    language: str = ""
    evidence: str = ""
    problem: str = ""
    title: str = ""
    catalogue: str = ""
    verdict: str = Verdict.NONE
    proposed: int | None = None
    doubt: float | None = None
    warning: str = ""


class _Task(NamedTuple):
    """`row` is complete if `path` is None, and otherwise has what is known without the text."""

    row: DateRow
    path: Path | None
    record: Record | None
    key: bytes
    size: int


class _Method(NamedTuple):
    model: Path | None
    model_stamps: tuple[tuple[int, int], ...]
    chronons: Chronons | None


def date_folder(
    folder: StrPath,
    *,
    model: StrPath | None = None,
    catalogue: Catalogue | None = None,
    chronons: Chronons | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    resume_file: StrPath | None = None,
    leave_out: Iterable[StrPath] = (),
    progress: Progress = unwatched,
) -> Generator[DateRow, None, None]:
    """A row for each volume, in a stable order, as it is dated. Closing the generator ends the run.

    `jobs` is the number of processes, and None one for each core. Rows that the file `journal` holds from an earlier
    run are not worked out again, unless their volume, record or model has changed.
    """
    top = Path(folder).absolute()
    models = [Path(model).absolute()] if model else list(map(shipped_path, SHIPPED_LANGUAGES))
    method = _Method(models[0] if model else None, tuple(map(stamp, models)), chronons)
    _own_model(method)
    own_files = [*leave_out, model, resume_file, catalogue and catalogue.path]
    volumes = partial(_volumes, top, [Path(path).resolve() for path in own_files if path])
    found = volumes()
    if not (first_found := next(found, None)):
        raise AnnotatorError(f"{folder} holds no volumes; choose a folder of texts, or run OCR on its scans first.")
    found = chain([first_found], found)
    done, total = 0, 0 if progress is unwatched else sum(1 for _ in volumes())

    def report() -> None:
        progress(done, total)

    with open_journal(Path(resume_file) if resume_file else None) as finished:
        tasks = (_task(file, path, catalogue, method, finished) for file, path in found)
        batches = batches_of(tasks, lambda task: task.size, _BATCH, _BATCH_BYTES)
        first = list(islice(batches, 3))
        count = min(jobs or cores(), cores() * 2) if len(first) == 3 else 1
        workers = (
            Cluster(report, scheduler) if scheduler else Processes(report, count) if count > 1 else Workers(report)
        )
        with closing(workers):
            report()
            for batch, future in workers.map(partial(_date_batch, method), chain(first, batches)):
                try:
                    rows = workers.result(future)
                except Crashed:
                    rows = [_date_alone(workers, method, task) for task in batch]
                # A problem may be gone by the next run.
                finished.put((task.key, row) for task, row in zip(batch, rows, strict=True) if task.path and row.year)
                yield from rows
                done += len(rows)
                report()


def _volumes(folder: Path, own_files: list[Path]) -> Iterator[tuple[str, Path]]:
    names = {path.name for path in own_files}
    return (
        (file, path) for file, path in volumes_in(folder) if path.name not in names or path.resolve() not in own_files
    )


def _task(file: str, path: Path, catalogue: Catalogue | None, method: _Method, finished: Journal) -> _Task:
    record = catalogue.records.get(file) if catalogue else None
    row = DateRow(file, verdict=Verdict.NO_RECORD if catalogue else Verdict.NONE)
    if record:
        row = DateRow(
            file,
            title=record.title,
            catalogue=record.written,
            warning=record.warning and f"In the catalogue, {record.warning}.",
        )
    size, changed = stamp(path)
    key = digest(row, str(path), size, changed, record, method)
    if known := finished.get(key):
        return _Task(DateRow(*known), None, None, key, 0)
    return _Task(row, path, record, key, size)


def _date_alone(workers: Workers, method: _Method, task: _Task) -> DateRow:
    """After a crash, which may have been another volume's doing even the first time that this one is tried again."""
    for _ in range(2):
        try:
            return workers.result(workers.submit(partial(_date_batch, method), [task]))[0]
        except Crashed:
            continue
    return task.row._replace(problem=f"{task.row.file} ended the process that read it; it may be damaged or too large.")


@lru_cache(maxsize=1)
def _own_model(method: _Method) -> DatingModel | None:
    return load_model(method.model) if method.model else None


def _date_batch(method: _Method, batch: list[_Task]) -> list[DateRow]:
    model = _own_model(method)
    return [_date_volume(task, task.path, model, method.chronons) if task.path else task.row for task in batch]


def _date_volume(task: _Task, path: Path, model: DatingModel | None, chronons: Chronons | None) -> DateRow:
    row = task.row
    try:
        text, warnings = read_text_and_warnings(path)
        row = row._replace(warning=" ".join([row.warning, *warnings]).strip())
        dating = YearDistribution(text, None, model, task.record.birth if task.record else None)
    except (AnnotatorError, CannotTell) as problem:
        return row._replace(problem=str(problem))
    except Exception as error:  # One file that a reader stumbles over must not end a run of days.
        return row._replace(problem=f"{row.file} could not be read ({error!r}); it may be damaged.")
    return row._replace(
        year=dating.year,
        earliest=dating.earliest,
        latest=dating.latest,
        chronon=(chronons or dating.model.chronons).label(dating.year),
        language=dating.language,
        evidence="; ".join(found.what for found in dating.years_named()) or "style alone",
        **(compare(dating, task.record)._asdict() if task.record else {}),
    )
