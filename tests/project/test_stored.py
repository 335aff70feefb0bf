"""A project of every format that was ever released still opens. Its file is ours, and is never written again."""

import shutil
from pathlib import Path

import pytest

from annotator import Project
from annotator.formats import ReadOptions
from annotator.project.store import FORMAT_VERSION


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_project_opens_with_all_its_work(version, tmp_path):
    stored = Path(__file__).parent / "fixtures" / f"format-{version}.annot"
    with Project.open(shutil.copy(stored, tmp_path)) as project:
        assert project.documents == ["edition", "letter"]
        assert (project.dates.year("edition"), project.is_reviewed("edition")) == (1611, True)
        assert [entity.name for entity in project.register("place")] == ["Bamberg", "Ulm an der Donau"]
        assert [lost.written for lost in project.sources.unmoved("edition")] == ["Coburg"]
        project.redo()
        assert project.mentions("person") == [("letter", 0, 11)]
        project.sources.update("edition", project.sources.reread("edition", ReadOptions()))
        project.export_tei("edition", tmp_path / "out.xml")
    assert (
        '<p>Von <placeName ref="#u">Ulm</placeName> gen <placeName>Bamberg</placeName>'
        "<note>Bey <placeName>Coburg</placeName>.</note> zum Essen.</p>"
    ) in (tmp_path / "out.xml").read_text(encoding="utf-8")
