"""The five experiments of Guo et al. (2015), "Toward Enhanced Metadata Quality of Large-Scale Digital Libraries"."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from annotator.dating import Chronons
from annotator.dating.training.training_volume import TrainingVolume
from annotator.experiments.dating_profiles import METRICS, TERM_TYPES
from annotator.experiments.dating_validation import FOLDS, ChrononScores, CrossValidation, Setup
from annotator.experiments.report import Report
from annotator.progress import Progress, unwatched

CLASSIFIERS = ("LR", "DT", "SVM")
TEMPORAL = ("FD", "DD")
_PROFILE_STEPS = len(TERM_TYPES) * FOLDS * (FOLDS + 1) // 2
_SCORES = ("F-score", "precision", "recall", "macro F", "mean error in years")


class SetupGrid(NamedTuple):
    """A table of F-scores, and a plot with a group of bars for each row."""

    name: str
    title: str
    rows: Mapping[str, Mapping[str, Setup]]


def _grids() -> list[SetupGrid]:
    """Experiments 2 to 5, and the comparison of the metrics."""
    pairs = {
        f"{metric}-{classifier}": Setup(classifier, metric=metric) for metric in METRICS for classifier in CLASSIFIERS
    }

    def across(setups: Mapping[str, Setup], **columns: Mapping[str, object]) -> dict[str, dict[str, Setup]]:
        return {
            row: {name.replace("_", " "): setup._replace(**changes) for name, changes in columns.items()}  # type: ignore[arg-type]
            for row, setup in setups.items()
        }

    grids = [
        SetupGrid(
            "experiment-2",
            "Experiment 2: each type of term alone",
            across(pairs, **{kind: {"terms": (kind,)} for kind in TERM_TYPES}),
        ),
        SetupGrid(
            "experiment-3",
            "Experiment 3: with and without characters",
            across(pairs, without={"terms": TERM_TYPES[1:]}, with_characters={"terms": TERM_TYPES}),
        ),
    ]
    weightings = {"unweighted": {"weighted": False}, "temporal_entropy": {"weighted": True}}
    for number, features, cues in ((4, "text cues", ()), (5, "text and temporal cues", TEMPORAL)):
        full = {row: setup._replace(cues=cues, terms=TERM_TYPES) for row, setup in pairs.items()}
        growing = {f"up to {kind}": Setup(cues=cues, terms=TERM_TYPES[: at + 1]) for at, kind in enumerate(TERM_TYPES)}
        name, title = f"experiment-{number}", f"Experiment {number}: {features}"
        grids.append(SetupGrid(name, title, across(full, **weightings)))
        grids.append(SetupGrid(f"{name}-terms", f"{title}, term by term (NLLR-LR)", across(growing, **weightings)))
    metrics = {metric: Setup(terms=TERM_TYPES, metric=metric) for metric in ("CS", "root CS", "KLD", "NLLR")}
    variants = across(
        metrics,
        as_in_the_paper={"smoothing": "default", "scaled": False},
        features_scaled={"smoothing": "default"},
        Jelinek_Mercer={"scaled": False},
        both={},
    )
    return [*grids, SetupGrid("metrics", "Smoothing, scaling and the cosine (text cues, LR)", variants)]


def _setup_lists(has_records: bool) -> list[tuple[str, str, dict[str, Setup]]]:
    """The name, title and setups of the tables that give every score of each setup."""
    first = {classifier: Setup(classifier, TEMPORAL) for classifier in ("BL", *CLASSIFIERS)}
    best = Setup(cues=TEMPORAL, terms=TERM_TYPES)
    further = {
        "NLLR-LR, all cues": best,
        "with Roman numerals and centuries": best._replace(cues=(*TEMPORAL, "numerals")),
        "ordinal regression": best._replace(classifier="ordinal"),
        "regression tree": best._replace(classifier="regression tree"),
        "BL with Roman numerals and centuries": Setup("BL", (*TEMPORAL, "numerals")),
    }
    if has_records:
        further["with genre and the author's life"] = best._replace(cues=(*TEMPORAL, "catalogue"))
    return [("experiment-1", "Experiment 1: temporal cues", first), ("future-work", "The paper's future work", further)]


def evaluate(
    volumes: Sequence[TrainingVolume], chronons: Chronons, report: Report, progress: Progress = unwatched
) -> None:
    """Run every experiment on the volumes, and write its tables and plots into the report."""
    grids = _grids()
    lists = _setup_lists(
        any(record.genre or record.birth or record.death for volume in volumes if (record := volume.record))
    )
    setups = {setup for grid in grids for row in grid.rows.values() for setup in row.values()}
    setups |= {setup for _, _, rows in lists for setup in rows.values()}
    steps = count()

    def step() -> None:
        progress(next(steps), _PROFILE_STEPS + len(setups))

    validation = CrossValidation(volumes, chronons, step)
    scores: dict[Setup, ChrononScores] = {}
    for setup in setups:
        step()
        scores[setup] = validation.score(setup)

    report.paragraph(
        f"{len(volumes):,} volumes under stratified {FOLDS}-fold validation. F-scores are weighted by the size of the "
        "chronons. Unless a table says otherwise, terms are weighted by temporal entropy, profiles are smoothed by "
        "Jelinek-Mercer, and features are scaled to unit variance."
    )
    report.table(
        "chronons",
        "Chronons",
        ("chronon", "volumes"),
        list(zip(validation.names, validation.sizes.tolist(), strict=True)),
    )
    for name, title, rows in lists:
        report.table(name, title, ("", *_SCORES), [(row, *scores[setup]) for row, setup in rows.items()])
        report.bars(name, title, list(rows), {"F-score": [scores[setup].f_score for setup in rows.values()]}, "F-score")
    for grid in grids:
        _report_grid(report, grid, scores)
    for side, end in enumerate(("most", "least")):
        columns = [validation.ranked_terms[kind][side] for kind in TERM_TYPES]
        report.table(
            f"{end}-distinctive", f"The {end} distinctive terms", TERM_TYPES, list(zip(*columns, strict=False))
        )


def _report_grid(report: Report, grid: SetupGrid, scores: Mapping[Setup, ChrononScores]) -> None:
    columns = list(next(iter(grid.rows.values())))
    series = {column: [scores[row[column]].f_score for row in grid.rows.values()] for column in columns}
    report.table(grid.name, grid.title, ("F-score", *columns), list(zip(grid.rows, *series.values(), strict=True)))
    report.bars(grid.name, grid.title, list(grid.rows), series, "F-score")
