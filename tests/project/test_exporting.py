"""An export loses nothing, and says truly what it holds."""

import pytest

from annotator import AnnotatorError
from annotator.text import Annotation, Decider, State
from tests.project.desks import P5


@pytest.mark.parametrize("format", ["tei", "conll", "index"])
def test_a_folder_of_exports_is_renewed_but_never_over_an_edit(project, tmp_path, find, format):
    project.exports.to_folder(format, tmp_path / "out")
    project.names.tag([find(project, "letter", "Ulm")], "place")
    [written] = project.exports.to_folder(format, tmp_path / "out")
    written.write_text("my afternoon's work")
    with pytest.raises(AnnotatorError, match="was changed after"):
        project.exports.to_folder(format, tmp_path / "out")
    assert written.read_text() == "my afternoon's work"


def test_an_edited_export_is_replaced_only_once_the_project_holds_it(desk):
    at = desk(P5.format("<p>gen Ulm</p>"))
    at.out.write_text(xml := at.export().replace("gen", "nach"), encoding="utf-8")
    with pytest.raises(AnnotatorError, match="was changed after"):
        at.export()
    at.take(xml)
    assert at.export() == xml


def test_old_proposals_are_counted_until_the_document_is_reviewed(desk):
    first = desk(P5.format("<p>von Ulm gen Bamberg</p>"))
    proposals = [
        Annotation(first.said(each).mention, "place", State.PROPOSED, Decider.PROGRAM) for each in ("Ulm", "Bamberg")
    ]
    at = desk(first.project.exports.writer(proposals=proposals).tei(first.name).decode())
    at.tag("Ulm")
    at.project.exports.to_file("tei", at.out, at.name, writer=(writer := at.project.exports.writer()))
    assert writer.old_proposals == 1 and "still undecided" in writer.warnings[0]
    at.project.mark_reviewed(at.name)
    assert "<p>von <placeName>Ulm</placeName> gen Bamberg</p>" in at.export()


@pytest.mark.parametrize("body", ["an Hans zu Ulm", "an Hans zu Ulm und <persName>Anna</persName>"])
def test_a_file_with_few_tags_follows_the_editions_conventions(desk, body):
    at = desk(P5.format(f"<p>{body}</p>"))
    (other := at.path.with_name("other.xml")).write_text(P5.format('<p><rs type="pers" ref="#f">Fugger</rs></p>' * 2))
    at.project.add_file(other)
    at.tag("Hans", label="person")
    at.tag("Ulm")
    assert 'an <rs type="pers">Hans</rs> zu <rs type="place">Ulm</rs>' in at.export()


def test_a_file_with_a_habit_of_its_own_keeps_it(desk):
    at = desk(P5.format("<p>an Hans" + " <persName>Anna</persName>" * 3 + "</p>"))
    (other := at.path.with_name("other.xml")).write_text(
        P5.format("<p>" + '<rs type="person">Fugger</rs> ' * 9 + "</p>")
    )
    at.project.add_file(other)
    at.tag("Hans", label="person")
    assert "<persName>Hans</persName>" in at.export()


def test_layers_are_counted_and_chosen_for_the_whole_project(desk):
    at = desk(xml := P5.format('<p>von Ulm<note type="commentary">Heute Neu Ulm</note> gen Bamberg</p>'))
    layers = at.project.layers
    assert layers.unread() is None
    layers.count()
    assert (layers.unread(), layers.share_read(at.name)) == ({"commentary": 3}, 4 / 7)
    layers.choose(("text", "commentary"))
    (later := at.path.with_name("later.xml")).write_text(xml.replace("von", "aus"))
    assert all("Heute" in at.project.text(name) for name in (at.name, at.project.add_file(later)))
    layers.count()
    assert layers.unread() == {}


def test_conll_tells_which_nested_names_it_lacks(desk, tmp_path):
    at = desk(P5.format("<p>der Bischof von Ely</p>"))
    at.tag("Bischof von Ely", label="role")
    at.tag("Ely")
    at.project.exports.to_folder("conll", tmp_path / "out", writer=(writer := at.project.exports.writer()))
    assert [change.words for change in writer.left_out[at.name]] == ["Ely"]


def test_a_julian_day_is_written_as_the_editions_other_files_write_it(desk):
    at = desk(P5.format("<p>am 4. Mai 1511</p>"))
    other = at.path.with_name("other.xml")
    other.write_text(P5.format('<p><date when-custom="1520-06-03" datingMethod="#j">3. Juni 1520</date></p>'))
    at.project.add_file(other, "de")
    at.tag("4. Mai 1511", label="date")
    assert '<date when-custom="1511-05-04" datingMethod="#j">' in at.export()


def test_the_table_of_mentions_gives_a_range_of_days(desk):
    at = desk(P5.format("<p>am 3.-5. Mai 1720</p>"))
    at.tag("3.-5. Mai 1720", label="date")
    assert b"1720-05-03/1720-05-05" in at.project.exports.writer().mentions()


def test_no_call_replaces_somebody_elses_file_or_a_source(desk):
    at = desk(xml := P5.format("<p>gen Ulm</p>"))
    at.out.write_text("my thesis")
    for writing in (at.export, lambda: at.project.save_copy(at.path)):
        with pytest.raises(AnnotatorError, match="never overwritten"):
            writing()
    assert (at.out.read_text(), at.path.read_text()) == ("my thesis", xml)
