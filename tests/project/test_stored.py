"""A project of every format that was ever released still opens. Its file is ours, and is never written again."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from annotator import AnnotatorError, Project
from annotator.formats import ReadOptions
from annotator.project import list_backups
from annotator.project.storage.schema import FORMAT_VERSION
from annotator.project.storage.store import Store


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


@pytest.fixture
def copy_of(tmp_path):
    return lambda name, to="copy": shutil.copy(Path(__file__).parent / "fixtures" / name, tmp_path / f"{to}.annot")


def rows(path):
    with closing(sqlite3.connect(path)) as db:
        sources = db.execute("SELECT id, file_name, format, options, structure, text, data FROM sources").fetchall()
        return sources, db.execute("SELECT id, time, kind, description, entries FROM steps").fetchall()


def test_migration_keeps_every_row_and_a_backup(copy_of):
    before = rows(path := copy_of("format-1.annot"))
    Project.open(path).close()
    [backup] = list_backups(path)
    assert rows(path) == rows(backup.path) == before
    with closing(Store(path)) as migrated, closing(Store(backup.path)) as kept:
        assert (migrated.format_version, kept.format_version) == (FORMAT_VERSION, 1)


def test_copies_share_the_ids_of_their_old_steps_and_no_others(copy_of):
    histories = []
    for author in ("A. B.", "C. D."):
        with Project.open(copy_of("format-1.annot", author)) as project:
            project.author = author
            project.redo()
        with Project.open(project.path) as project:
            histories.append([(step.uid, step.author) for step in project.ledger.steps])
    (*old, (first, by)), (*same, (second, other)) = histories
    assert old == same and len(set(old)) == len(old)
    assert first != second and (by, other) == ("A. B.", "C. D.")


def test_an_old_project_that_cannot_be_written_opens_and_exports(copy_of, tmp_path, monkeypatch):
    before = (path := copy_of("format-1.annot")).read_bytes()
    monkeypatch.setattr("os.access", lambda *_: False)
    with Project.open(path) as project:
        project.export_tei("edition", tmp_path / "out.xml")
        with pytest.raises(AnnotatorError, match="read-only"):
            project.redo()
    assert path.read_bytes() == before and "Bamberg</placeName>" in (tmp_path / "out.xml").read_text(encoding="utf-8")


def test_an_earlier_reading_stays_exports_rightly_and_can_be_renewed(copy_of, tmp_path):
    with Project.open(copy_of("earlier-reading.annot")) as project:
        assert "genUlm" in project.text("edition") and project.sources.better_read(["edition"]) == ["edition"]
        assert project.export_tei("edition", out := tmp_path / "out.xml") == []
        source = project.sources.stored("edition").data.decode()
        for words in ("<w>Ulm</w>", "Coburg", "Bamberg"):
            source = source.replace(words, f"<placeName>{words}</placeName>")
        assert out.read_text(encoding="utf-8") == source
        assert [lost.written for lost in project.sources.update("edition")] == ["Coburg"]
        assert [project.ledger.written(each) for each in project.mentions("place")] == ["Ulm", "Bamberg"]
        assert "gen Ulm" in project.text("edition") and project.sources.better_read(["edition"]) == []


def test_an_export_of_format_1_that_was_edited_is_not_undone(copy_of, tmp_path):
    with Project.open(copy_of("earlier-reading.annot")) as project:
        xml = project.exports.writer().tei("edition").replace(b"<placeName>Bamberg</placeName>", b"Bamberg")
        (path := tmp_path / "edition.xml").write_bytes(xml)
        project.sources.update("edition", project.sources.reread("edition", path=path))
        assert project.exports.writer().tei("edition") == xml
        assert [each.theirs for each in project.conflicts()] == ["no tag"]
