"""Time and memory of the commands and the API at five sizes: python -m benchmarks.commands CORPORA_FOLDER

Each row runs in a process of its own, whose peak memory Linux reports. A row of the API is timed without its imports.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator import Project
from annotator.formats.volumes.discovery import find_volumes
from benchmarks.common import seconds
from benchmarks.texts import write_texts

REVIEWED = "reviewed.annot"
COMMANDS = ("text FILE", "tag FILE --out out.xml", f"export {REVIEWED} --out out", "date FOLDER --out dates.csv")


def add(project: Project, folder: Path) -> None:
    for volume in find_volumes(folder):
        project.add_file(volume)


def answer(project: Project) -> None:
    review = project.review("place")
    for _ in range(100):
        if card := review.next_card():
            review.decide(accept=card.mentions)


def first_cycle(project: Project, folder: Path) -> None:
    project.review("place").retrain()


def accept_proposals(project: Project, folder: Path) -> None:
    for label in ("place", "person", "date"):
        project.review(label).decide(accept=project.mentions(label, proposed=True))


def nothing(project: Project, folder: Path) -> None:
    """Prepare nothing."""


def exporting(format: str) -> Callable[[Project, Path], object]:
    return lambda project, folder: project.exports.to_folder(format, f"{folder}-out")


# For each row: whether it starts from a reviewed project, what prepares it, and what is timed.
CALLS = {
    "add_file": (False, nothing, add),
    "first cycle": (False, add, first_cycle),
    "100 cards": (False, lambda *job: (add(*job), first_cycle(*job)), lambda project, _: answer(project)),
    "later cycle": (True, first_cycle, first_cycle),
    "open": (True, nothing, lambda project, _: Project.open(project.path).close()),
    "search": (True, nothing, lambda project, _: project.search("Stadt")),
    "register": (True, nothing, lambda project, _: project.register("place")),
    **{f"export {format}": (True, nothing, exporting(format)) for format in ("tei", "csv", "index", "geojson")},
}


def call(row: str) -> None:
    """Print the seconds of a row in the current folder, after a warm-up on a small text."""
    is_reviewed, prepare, work = CALLS[row]
    for folder in (Path("..", "small"), Path()):
        with Project.open(folder / REVIEWED) as reviewed, Project.scratch(reviewed if is_reviewed else None) as project:
            prepare(project, folder / "texts")
            took = seconds(lambda: work(project, folder / "texts"))  # noqa: B023
    print(took)


def prepare_folder(folder: Path, texts: Path) -> None:
    (folder / "texts").mkdir(parents=True)
    for path in find_volumes(texts) if texts.is_dir() else [texts]:
        shutil.copy(path, folder / "texts")
    with Project.create(folder / REVIEWED) as project:
        add(project, folder / "texts")
        accept_proposals(project, folder)


def measured(arguments: list[str], folder: Path, times_itself: bool) -> str:
    """Run `python -m` with these arguments, and return its seconds and peak memory as a table's cell."""
    variables = os.environ | {"PYTHONPATH": str(Path(__file__).parent.parent)}
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", *arguments], cwd=folder, env=variables, stdout=subprocess.PIPE
    ) as child:
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"{arguments} failed.")
    return f"{float(printed) if times_itself else time.perf_counter() - start:.2f} s, {usage.ru_maxrss >> 10} MB"


def command(row: str, folder: Path) -> str:
    files = list((folder / "texts").iterdir())
    if "FILE" in row and len(files) > 1:
        return ""
    words = [{"FILE": str(files[0]), "FOLDER": "texts"}.get(word, word) for word in row.split()]
    return measured(["annotator", *words], folder, times_itself=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="?")
    parser.add_argument("--call", choices=CALLS, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.call:
        call(args.call)
        return
    with TemporaryDirectory() as scratch:
        # Prepared apart, since a child's peak memory starts from that of its parent.
        with ProcessPoolExecutor(1) as apart:
            texts = apart.submit(write_texts, args.corpora, Path(scratch)).result()
            folders = {Path(scratch, size): path for size, path in texts.items()}
            jobs = {Path(scratch, "small"): Path(scratch, "letters-100", "letter-99.txt"), **folders}
            list(apart.map(prepare_folder, jobs, jobs.values()))
        print("", *texts, sep=" | ")
        for row in COMMANDS:
            print(f"annotator {row.split()[0]}", *(command(row, folder) for folder in folders), sep=" | ", flush=True)
        for row in CALLS:
            cells = (measured(["benchmarks.commands", "--call", row], folder, times_itself=True) for folder in folders)
            print(row, *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
