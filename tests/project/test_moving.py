"""A source is known by its content too, and an export is never taken for a source."""

import shutil
import subprocess
import sys
import unicodedata

import pytest

from annotator import AnnotatorError, Project
from annotator.project import list_backups
from tests.project.desks import P5

JOURNEY = "Wir zogen von Ulm gen Bamberg vnd kamen am dritten Tag gen Coburg, allda wir blieben.\n"
OTHER = "Der Rat zu Basel hat heute beschlossen, die Brücke über den Rhein zu bessern.\n"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def open_folder(folder):
    project = Project.for_folder(folder)
    project.intake([folder], asked=False).run()
    return project


def places(project):
    return [project.ledger.written(mention) for mention in project.mentions("place")]


@pytest.fixture
def source(tmp_path):
    with Project.for_file(path := write(tmp_path / "work" / "Jürgen.txt", JOURNEY)) as project:
        project.names.tag(project.search("Ulm"), "place")
        project.back_up()
    return path


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "letters" / "1600" / "letter.txt", JOURNEY)
    write(tmp_path / "letters" / "minutes.xml", P5.format(f"<p>{OTHER}</p>"))
    with open_folder(tmp_path / "letters") as project:
        project.names.tag([*project.search("Ulm"), *project.search("Basel")], "place")
    return tmp_path / "letters"


@pytest.mark.parametrize("preface", ["", "Vorrede.\n"])
@pytest.mark.parametrize("opening", [Project.for_file, Project.find])
def test_a_moved_file_opens_with_its_decisions(source, tmp_path, preface, opening):
    source.unlink()
    with opening(moved := write(tmp_path / "elsewhere" / "journey.txt", preface + JOURNEY)) as project:
        assert (places(project), project.sources.path("Jürgen")) == (["Ulm"], moved)
        assert project.sources.has_changed("Jürgen") == bool(preface)
        assert list_backups(project.path)


def test_neither_a_copy_nor_another_text_takes_a_project_over(source, tmp_path):
    with Project.for_file(shutil.copy(source, tmp_path)) as project:
        assert places(project) == []
    source.unlink()
    with Project.for_file(write(tmp_path / "other" / source.name, OTHER)) as project:
        assert project.text(project.documents[0]) == OTHER


@pytest.mark.parametrize("spelt", ["jürgen.txt", unicodedata.normalize("NFD", "Jürgen.txt")])
def test_other_spellings_of_a_path_are_one_file_where_the_system_says_so(source, spelt):
    if not (other := source.with_name(spelt)).exists():
        other.hardlink_to(source)
    with Project.for_file(other) as project:
        assert (places(project), project.add_file(other)) == (["Ulm"], "Jürgen")


def test_a_file_that_was_moved_nearby_and_edited_is_not_exported_stale(source, tmp_path):
    with Project.for_file(source) as project:
        source.unlink()
        write(source.parent / "done" / "journey.txt", "Vorrede.\n" + JOURNEY)
        with pytest.raises(AnnotatorError, match=r"journey\.txt has changed"):
            project.export_tei("Jürgen", tmp_path / "out.xml")
        project.sources.update("Jürgen")
        assert (places(project), project.text("Jürgen")[:7]) == (["Ulm"], "Vorrede")


def test_an_export_says_that_a_source_is_gone(source, tmp_path):
    with Project.for_file(source) as project:
        source.unlink()
        project.exports.to_folder("tei", tmp_path / "out", writer=(writer := project.exports.writer()))
    assert "no longer at" in writer.warnings[0]


def test_adding_a_moved_file_does_not_double_it(project, tmp_path):
    name = project.add_file(path := write(tmp_path / "a" / "journey.txt", JOURNEY))
    assert project.add_file(moved := path.rename(tmp_path / "renamed.txt")) == name
    assert project.sources.path(name) == moved


def test_files_that_move_within_a_folder_or_with_it_stay_the_same_documents(folder, tmp_path):
    shutil.rmtree(folder / "1600")
    write(folder / "1601" / "renamed.txt", "Vorrede.\n" + JOURNEY)
    for place in (folder, tmp_path / "moved"):
        with open_folder(folder.rename(place)) as project:
            assert (project.documents, places(project)) == (["letter", "minutes"], ["Ulm", "Basel"])
            assert project.sources.changed(project.documents) == ["letter"]


@pytest.mark.parametrize("format", ["tei", "conll", "csv"])
def test_exports_in_the_opened_folder_do_not_join_it(folder, format):
    with open_folder(folder) as project:
        [first, *_] = project.exports.to_folder(format, folder / "export")
    first.write_bytes(first.read_bytes() + b"\n")
    with open_folder(folder) as project:
        assert project.documents == ["letter", "minutes"]


def test_an_export_that_was_renamed_and_edited_does_not_join_either(folder, tmp_path):
    with open_folder(folder) as project:
        project.export_tei("minutes", out := tmp_path / "out.xml")
    copy = write(folder / "final.xml", out.read_text(encoding="utf-8").replace("<placeName", '<placeName n="1"'))
    with open_folder(folder) as project:
        assert project.documents == ["letter", "minutes"]
        project.intake([copy]).run()
        assert project.documents == ["letter", "minutes", "final"]


def test_a_removed_document_stays_out_and_its_namesake_joins(folder):
    with open_folder(folder) as project:
        project.sources.remove("letter", "minutes")
        project.undo()
        assert places(project) == ["Ulm", "Basel"]
        project.sources.remove("letter")
    write(folder / "1601" / "letter.txt", "Ein neuer Brief aus Nürnberg.")
    with open_folder(folder) as project:
        assert (project.documents, project.text("letter")) == (["minutes", "letter"], "Ein neuer Brief aus Nürnberg.")


def test_a_file_that_was_followed_nearby_opens_by_its_new_name(source):
    with Project.for_file(source) as project:
        renamed = source.rename(source.with_name("journey.txt"))
        project.sources.update("Jürgen")
    with Project.for_file(renamed) as project:
        assert places(project) == ["Ulm"]


@pytest.mark.parametrize("reopened", [False, True])
def test_renumbered_files_keep_their_own_decisions(tmp_path, reopened):
    first, second = write(tmp_path / "all" / "a1.txt", JOURNEY), write(tmp_path / "all" / "a2.txt", OTHER)
    with open_folder(first.parent) as project:
        project.names.tag([*project.search("Ulm"), *project.search("Basel")], "place")
        third = second.rename(second.with_name("a3.txt"))
        first.rename(second)
        write(first, "Ein neuer Brief aus Nürnberg.")
        project.intake([first.parent], asked=False).run() if reopened else project.sources.update("a1")
        assert [project.sources.path(name) for name in project.documents] == [second, third, first][: 2 + reopened]
        assert (places(project), project.sources.changed(project.documents)) == (["Ulm", "Basel"], [])


def test_a_transcription_that_has_grown_is_not_exchanged_for_its_backup(source):
    shutil.copy(source, source.with_name("backup.txt"))
    write(source, JOURNEY + " ".join(f"Tag {number} geritten." for number in range(60)))
    with Project.for_file(source) as project:
        project.sources.update("Jürgen")
        assert project.sources.path("Jürgen") == source and "geritten" in project.text("Jürgen")


def test_another_charter_of_the_same_formula_is_another_text(tmp_path):
    formula = "Ich {} tue kund allen die diesen brief sehen oder hören lesen dass ich mein gut "
    formula += "zu {} verkauft habe mit allem recht das dazu gehört."
    with Project.for_file(first := write(tmp_path / "a" / "one.txt", formula.format("Hans", "Ulm"))) as project:
        project.names.tag(project.search("Ulm"), "place")
    first.unlink()
    with Project.for_file(write(tmp_path / "a" / "two.txt", formula.format("Jost", "Bern"))) as project:
        assert (project.documents, places(project)) == (["two"], [])


@pytest.mark.parametrize("order", [1, -1])
def test_a_renamed_file_keeps_its_project_when_its_name_is_used_again(source, order):
    renamed = source.rename(source.with_name("old.txt"))
    write(source, OTHER)
    for path, text, found in [(source, OTHER, []), (renamed, JOURNEY, ["Ulm"])][::order]:
        with Project.for_file(path) as project:
            assert (project.text(project.documents[0]), places(project)) == (text, found)


def test_exports_and_removed_documents_stay_out_of_a_folder_that_is_renamed(folder, tmp_path):
    with open_folder(folder) as project:
        project.sources.remove("letter")
        [export] = project.exports.to_folder("tei", folder / "export")
    write(export, export.read_text(encoding="utf-8").replace("heute", "gestern"))
    with open_folder(folder.rename(tmp_path / "moved")) as project:
        assert project.documents == ["minutes"]


def test_an_export_that_is_edited_in_the_place_of_its_text_becomes_the_source(folder):
    with open_folder(folder) as project:
        project.export_tei("letter", export := folder / "1600" / "letter.xml")
    (folder / "1600" / "letter.txt").unlink()
    write(export, export.read_text(encoding="utf-8").replace("Bamberg", "<placeName>Bamberg</placeName>"))
    with open_folder(folder) as project:
        project.sources.update("letter")
        assert places(project) == ["Ulm", "Bamberg", "Basel"]


def test_a_new_text_at_the_path_of_an_old_export_joins(folder):
    with open_folder(folder) as project:
        project.export_tei("letter", export := folder / "new.xml")
    write(export, P5.format("<p>Ein neuer Brief aus Nürnberg.</p>"))
    with open_folder(folder) as project:
        assert project.documents == ["letter", "minutes", "new"]


def test_what_the_commands_write_into_the_folder_does_not_join_it(folder):
    for arguments in (["tag", folder / "1600" / "letter.txt", "--out", "a.xml"], ["date", folder, "--out", "a.csv"]):
        subprocess.run([sys.executable, "-m", "annotator", *arguments], cwd=folder, check=True)
    with open_folder(folder) as project:
        assert project.documents == ["letter", "minutes"]
