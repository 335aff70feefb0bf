import csv
import json
import re

import pytest
from click.testing import CliRunner

from annotator.cli import main

TOWNS = (
    ["Ulm"] * 5 + ["Bamberg"] * 4 + [f"{start}{end}" for start in ("Ober", "Nider", "Gros") for end in ("ach", "au")]
)
TEXT = " ".join(f"Da zogen wir gen {town} vnd assen Brot mit dem Wirt." for town in TOWNS)


def evaluate(path, *options):
    arguments = ["evaluate", str(path), "--out", str(path.parent / "report"), "--known", "2", "--cycles", "2", *options]
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def table(path):
    with path.open(encoding="utf-8-sig") as rows:
        return list(csv.DictReader(rows))


@pytest.fixture
def edition(tmp_path):
    path = tmp_path / "edition.xml"
    tagged = re.sub(r"(?<= gen )\w+", r"<placeName>\g<0></placeName>", TEXT)
    path.write_text(f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text xml:lang="de"><p>{tagged}</p></text></TEI>')
    return path


def test_the_cycles_find_the_hidden_names_and_do_not_count_the_given_ones(edition):
    assert evaluate(edition, "--modules", "distance,capitalisation", "--modules", "ngrams").exit_code == 0
    report = edition.parent / "report"
    assert [row["modules"] for row in table(report / "modules.csv")] == ["distance,capitalisation", "ngrams"]
    last = table(report / "cycles.csv")[-1]
    assert (last["distinct names"], last["total mentions"], float(last["recall %"])) == ("6", "6", 100)
    assert {path.name for path in report.glob("*.png")} == {"modules.png", "cycles.png"}


def test_json_lines_give_the_same_figures_as_tei(edition):
    entities = [{"start": m.start(), "end": m.end(), "label": "place"} for m in re.finditer(r"(?<= gen )\w+", TEXT)]
    lines = edition.with_name("corpus.jsonl")
    lines.write_text(json.dumps({"text": TEXT, "lang": "de", "entities": entities}) + "\n\n")
    assert evaluate(lines, "--modules", "distance").stdout == evaluate(edition, "--modules", "distance").stdout != ""


def test_what_cannot_be_evaluated_is_said(edition):
    assert "leaves none to find" in evaluate(edition, "--label", "person").stderr
    assert "no feature module 'luck'" in evaluate(edition, "--modules", "luck").stderr
    lines = edition.with_name("corpus.jsonl")
    lines.write_text('{"text": "Ulm"}')
    assert "line 1" in evaluate(lines).stderr
