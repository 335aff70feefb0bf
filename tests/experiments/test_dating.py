import csv
from math import log
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import sparse

from annotator.cli import main
from annotator.dating import read_chronons
from annotator.dating.training.training_volume import TrainingVolume
from annotator.errors import AnnotatorError
from annotator.experiments.dating_profiles import ChrononProfiles, count_terms, similarities_by_fold
from annotator.experiments.dating_validation import CrossValidation, Setup
from annotator.experiments.report import Report
from annotator.formats.catalogues.records import Record

SENTENCE = "the king came to town and his men went by water with all their goods"
THIRDS = read_chronons("1700,1800")


def nonsense(seed, *more):
    return " ".join(Random(seed).choices([*SENTENCE.split(), *more], k=120))


def test_terms_are_those_seen_five_times():
    found = [
        {terms.name(column): terms.counts[:, [column]].sum() for column in range(terms.counts.shape[1])}
        for terms in count_terms(["a b c. " * 4, "A b c d", "b", ""])
    ]
    assert found == [{"b": 6, "c": 5}, {"a": 5, "b": 6, "c": 5}, {"a b": 5, "b c": 5}, {"a b c": 5}]


def test_the_papers_equations():
    profiles = ChrononProfiles(np.array([[10.0, 10], [30, 0], [1, 1]]))
    found = {key: value[0] for key, value in profiles.similarities(sparse.csr_array([[1.0, 1, 7]])).items()}
    assert profiles.entropy == pytest.approx([0, 1])
    assert profiles.distinctive().tolist() == [1, 0]
    assert found["CS", False, "default"] == pytest.approx([2 / 5**0.5, 0.5**0.5])
    assert found["CS", True, "default"] == pytest.approx([1, 0])
    assert found["KLD", False, "default"][1] == pytest.approx(0.5 * log(0.5 / 1) + 0.5 * log(0.5 / 0.0001))
    assert found["KLD", True, "default"][0] == pytest.approx(0.5 * log(0.5 / 0.75))
    assert found["NLLR", False, "default"][0] == pytest.approx(0.5 * log(0.25 / 0.4) + 0.5 * log(0.75 / 0.6))
    assert found["NLLR", True, "Jelinek-Mercer"][1] == pytest.approx(0.5 * log(0.1))


def test_no_volume_is_scored_against_a_profile_that_holds_it():
    counts = sparse.csr_array(np.random.default_rng(0).integers(1, 9, (12, 6)).astype(float))
    labels, folds = np.arange(12) % 2, np.arange(12) // 3
    relabelled = np.array([1, *labels[1:]])
    before, after = (
        similarities_by_fold(counts, given, folds, lambda: None)["NLLR", True, "default"]
        for given in (labels, relabelled)
    )
    assert before[:, 0] == pytest.approx(after[:, 0])
    assert before[0] == pytest.approx(after[0])
    assert before[1, 6] != pytest.approx(after[1, 6])


def test_genre_and_the_authors_life_are_features():
    years = [1650, 1750, 1850] * 10
    records = {1650: Record((), genre="sermon"), 1750: Record((), death=1760), 1850: Record((), birth=1810)}
    volumes = [
        TrainingVolume.from_text(nonsense(seed), year)._replace(record=records[year]) for seed, year in enumerate(years)
    ]
    validation = CrossValidation(volumes, THIRDS, lambda: None)
    assert validation.score(Setup(terms=("unigrams",))).f_score < 60
    assert validation.score(Setup(cues=("catalogue",))).f_score == 100
    assert validation.catalogue_features()[2, -3:].tolist() == [1, 1, 0]


def test_the_command_writes_tables_and_plots(tmp_path):
    years = [1650, 1750] * 10
    for seed, year in enumerate(years):
        imprint, spelling = ("l65O", "vnto") if year == 1650 else ("MDCCL", "unto")
        (tmp_path / f"book-{seed}.txt").write_text(f"{imprint} {nonsense(seed, *[spelling] * 3)}")
    (tmp_path / "years.csv").write_text("file,year\n" + "".join(f"book-{at},{year}\n" for at, year in enumerate(years)))
    out = tmp_path / "report"
    arguments = ["evaluate-dating", tmp_path, "--catalogue", tmp_path / "years.csv", "--out", out, "--chronons", "100"]
    assert CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False).exit_code == 0

    def table(name):
        with (out / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row[0]: row[1:] for row in csv.reader(file)}

    assert all((out / f"experiment-{number}.png").read_bytes().startswith(b"\x89PNG") for number in range(1, 6))
    assert float(table("experiment-1")["BL"][0]) < 50
    assert {row[0] for row in list(table("future-work").values())[1:]} == {"100.0"}
    assert table("experiment-4")["NLLR-LR"][1] == "100.0"
    assert {row[0] for row in list(table("most-distinctive").values())[1:3]} == {"vnto", "unto"}


def test_too_few_volumes_are_refused():
    with pytest.raises(AnnotatorError, match="Fewer than two chronons"):
        CrossValidation([TrainingVolume.from_text(nonsense(0), 1650)] * 30, THIRDS, lambda: None)


def test_a_report_replaces_only_a_report(tmp_path):
    for _ in range(2):
        Report(tmp_path / "new", "Title").table("terms", "Terms", ["term"], [["<b>|"]])
    assert r"\<b\>\|" in (tmp_path / "new" / "report.md").read_text()
    with pytest.raises(AnnotatorError, match="holds other files"):
        Report(tmp_path, "Title")
