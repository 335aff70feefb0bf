"""A catalogue matched to the volumes of a folder, and its years set against the texts."""

from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from math import inf
from pathlib import Path
from typing import NamedTuple

from annotator.dating.estimation.estimate import YearDistribution
from annotator.dating.models.contradiction import doubt_of, is_near
from annotator.dating.models.year_model import quantiles
from annotator.files import StrPath
from annotator.formats.catalogues import read_catalogue
from annotator.formats.catalogues.records import Record, id_key
from annotator.formats.catalogues.years import read_imprint
from annotator.formats.volumes.discovery import find_volumes


class Verdict(StrEnum):
    NONE = ""
    NO_RECORD = "no record"
    AGREES = "agrees"
    PROPOSED = "year proposed"
    CONTRADICTED = "contradicted"
    NOT_UNDERSTOOD = "not understood"


class Comparison(NamedTuple):
    """`doubt` runs from 0, where the record has the likeliest year, to 1."""

    verdict: Verdict
    proposed: int | None
    doubt: float | None


class Catalogue:
    """`records` has the record of each volume, by its path in the folder; `unmatched` has the others, with why.

    `warnings` says what was assumed or not understood in reading it. The fields are as for `read_catalogue`.
    """

    def __init__(
        self, path: StrPath, folder: StrPath, id_field: str | None = None, year_field: str | None = None
    ) -> None:
        self.path = Path(path)
        self.records: dict[str, Record] = {}
        self.unmatched: list[tuple[Record, str]] = []
        self.warnings: list[str] = []
        records = read_catalogue(path, id_field, year_field, self.warnings.append)
        by_path, by_name = _index(Path(folder), {id_key(id) for record in records for id in record.ids})
        claims = defaultdict(list)
        for record in dict.fromkeys(records):
            keys = list(map(id_key, record.ids))
            files = [file for key in keys for file in by_path.get(key, ())]
            namesakes = [by_name[key] for key in keys if key in by_name and key not in by_path]
            # A record may list the several volumes of one work.
            files += [same[0] for same in namesakes if len(same) == 1]
            if not files:
                self.unmatched.append((record, "several volumes have its id" if namesakes else "no volume has its id"))
            for file in dict.fromkeys(files):
                claims[file].append(record)
        for file, rivals in claims.items():
            if len({(record.earliest, record.latest) for record in rivals}) == 1:
                self.records[file] = rivals[0]
            else:
                self.unmatched += [(record, f"another record gives {file} another year") for record in rivals]


def volumes_in(folder: Path) -> Iterator[tuple[str, Path]]:
    """Each volume's name in the table, and its path. One file, or one folder of pages, is a library of one."""
    if folder.is_file():
        return iter([(folder.name, folder)])
    volumes = find_volumes(folder)
    return (
        (folder.resolve().name if path == folder else path.relative_to(folder).as_posix(), path) for path in volumes
    )


def _index(folder: Path, wanted: set[str]) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    by_path, by_name = defaultdict(list), defaultdict(list)
    for file, path in volumes_in(folder):
        if (key := id_key(file)) in wanted:
            by_path[key].append(file)
        elif (key := id_key(path.name)) in wanted:
            by_name[key].append(file)
    return by_path, by_name


def compare(dating: YearDistribution, record: Record) -> Comparison:
    """A record without a single year gets the text's best guess within its range."""
    if record.earliest is None and record.latest is None:
        is_understood = read_imprint(record.written).is_understood
        return Comparison(Verdict.PROPOSED if is_understood else Verdict.NOT_UNDERSTOOD, dating.year, None)
    years, shares = dating.years, dating.shares
    earliest, latest = record.earliest or -inf, record.latest or inf
    allowed = (earliest <= years) & (years <= latest)
    doubt = doubt_of(years, shares, earliest, latest)
    if doubt > dating.model.doubt_limit and not is_near(years, shares, earliest, latest):
        return Comparison(Verdict.CONTRADICTED, dating.year, round(doubt, 5))
    if record.year is not None or not shares[allowed].any():
        return Comparison(Verdict.AGREES, None, round(doubt, 5))
    return Comparison(Verdict.PROPOSED, quantiles(years, shares * allowed, (0.5,))[0], round(doubt, 5))
