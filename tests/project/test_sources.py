import shutil
from zipfile import ZipFile

import pytest

from annotator import AnnotatorError, Project
from annotator.formats import ReadOptions
from annotator.home import data_folder
from annotator.text import Annotation, Change, Decider

LETTER = "Wir zogen von Ulm gen Bamberg vnd kamen am dritten Tag gen Coburg, allda wir blieben.\n"
TEI = '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><p>{}</p></body></text></TEI>'


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "work" / "journey.txt"
    path.parent.mkdir()
    path.write_text(LETTER, encoding="utf-8")
    return path


def written(project):
    return [project.ledger.written(mention) for mention in project.mentions("place")]


def test_a_files_project_is_found_again_by_its_path(source, find):
    with Project.for_file(source) as project:
        assert project.document("journey").language == "de"
        project.names.tag([find(project, "journey", "Ulm")], "place")
    with Project.for_file(source.parent / ".." / "work" / source.name) as again:
        assert written(again) == ["Ulm"]


@pytest.mark.parametrize("content", [None, b"", bytes(range(256)) * 9, b"<TEI><text>Ulm</TEI>"])
def test_a_bad_file_is_named_and_leaves_no_project(tmp_path, content):
    path = tmp_path / "bad.xml"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(AnnotatorError, match=r"bad\.xml"):
        Project.for_file(path)
    assert list(data_folder("projects").iterdir()) == []


def test_files_of_one_name_are_told_apart_and_one_file_is_added_once(project, source, tmp_path):
    namesake = shutil.copy(source, tmp_path)
    assert [project.add_file(path) for path in (source, namesake, source)] == ["journey", "journey (2)", "journey"]


def test_add_text_keeps_its_text_unchanged(project):
    text = "𝔄 zu\r\nUlm\0 [3]\n\n Zuͤ-\nrich "
    project.add_text("odd", text)
    with Project.open(project.path) as reopened:
        assert reopened.text("odd") == text


def test_a_changed_source_is_not_exported_in_silence(project, source, tmp_path):
    name = project.add_file(source)
    source.write_text("Vorrede.\n" + LETTER, encoding="utf-8")
    with pytest.raises(AnnotatorError, match=r"journey\.txt has changed"):
        project.export_tei(name, tmp_path / "out.xml")
    assert not (tmp_path / "out.xml").exists()
    project.export_tei(name, tmp_path / "out.xml", stored=True)
    assert "Vorrede" not in (tmp_path / "out.xml").read_text(encoding="utf-8")


def test_decisions_follow_their_words_and_the_others_are_listed(project, source, find):
    name = project.add_file(source)
    ulm, bamberg, coburg = (find(project, name, word) for word in ("Ulm", "Bamberg", "Coburg"))
    project.names.tag([ulm, bamberg, coburg], "place")
    tagging = project.ledger.steps[-1]
    project.ledger.commit(Change("", records={("visit", "1"): {"mentions": {"place": list(coburg)}}}))
    source.write_text("Vorrede.\n" + LETTER.replace(" gen Bamberg", ""), encoding="utf-8")
    assert [lost.written for lost in project.sources.update(name)] == ["Bamberg"]
    assert written(project) == ["Ulm", "Coburg"]
    assert project.ledger.records("visit")["1"]["mentions"]["place"] == list(find(project, name, "Coburg"))
    with pytest.raises(AnnotatorError, match="replaced"):
        project.ledger.reverse(tagging)
    project.undo()
    assert (project.text(name), written(project)) == (LETTER, ["Ulm", "Bamberg", "Coburg"])


def test_a_source_can_be_read_again_in_another_encoding(project, source):
    source.write_bytes("Jechali do Łodzi i do Krakowa.".encode("cp1250"))
    name = project.add_file(source)
    project.sources.update(name, project.sources.reread(name, ReadOptions("cp1250")))
    assert "Łodzi" in project.text(name)
    assert not project.sources.has_changed(name)


def test_forgetting_a_rejection_lets_the_source_speak_again(project, tmp_path, find):
    path = tmp_path / "edition.xml"
    path.write_text(TEI.format('gen <placeName ref="#u">Ulm</placeName>'))
    name = project.add_file(path, language="de")
    ulm = Annotation(find(project, name, "Ulm"), "place")
    project.names.reject([ulm])
    project.names.forget([ulm])
    assert [(each.by, each.attributes) for each in project.names.confirmed_in(name)] == [
        (Decider.SOURCE, {"ref": "#u"})
    ]


def test_a_project_exports_without_its_sources(project, source, tmp_path, find):
    name = project.add_file(source)
    project.names.tag([find(project, name, "Ulm")], "place")
    source.unlink()
    with Project.open(shutil.copy(project.path, tmp_path / "copy.annot")) as copy:
        copy.export_tei(name, tmp_path / "out.xml")
    assert "<placeName>Ulm</placeName>" in (tmp_path / "out.xml").read_text(encoding="utf-8")


def test_neither_a_source_nor_the_project_is_overwritten_even_after_a_move(source, tmp_path):
    with Project.create(source.parent / "p.annot") as project:
        name = project.add_file(source)
    moved = source.parent.rename(tmp_path / "moved")
    (tmp_path / "link.xml").hardlink_to(moved / source.name)
    with Project.open(moved / "p.annot") as project:
        for target in (moved / source.name, tmp_path / "link.xml", project.path):
            with pytest.raises(AnnotatorError, match="never overwritten"):
                project.export_tei(name, target)
    assert (moved / source.name).read_text(encoding="utf-8") == LETTER


def test_a_folder_in_a_zip_keeps_the_dots_of_its_name(tmp_path):
    with ZipFile(tmp_path / "set.zip", "w") as archive:
        for volume in ("uc1.b1", "uc1.b2"):
            archive.writestr(f"{volume}/00000001.txt", "gen Ulm")
    with Project.scratch() as project:
        assert project.add_file(tmp_path / "set.zip" / "uc1.b2", "de") == "uc1.b2"
