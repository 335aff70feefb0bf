"""An editor's file through a project and back. The files are ours, written as real editions look."""

import shutil
import unicodedata

import pytest

from annotator import Project
from annotator.calendars import choose_reading, read_date
from annotator.project import TeiSettings
from annotator.text import Change
from tests.project.desks import P4, P5, SURFACES

FUGGER = '<p>an <persName ref="#f"><forename>Hans</forename> <surname>Fugger</surname></persName> zu Ulm</p>'
JOURNEY = (
    '<p>Wir zogen am ersten Tag von <placeName ref="#u" n="1">Ulm</placeName> gen Bamberg'
    '<note place="margin">Nicht weit von Coburg gelegen.</note> hinein.</p>\n'
    "<p>Darnach kamen wir mit vielen Pferden gen Zürich an den See.</p>"
)


def test_a_pointer_is_lent_only_to_names_that_the_user_decided_on(desk):
    xml = P5.format('<p><rs type="place" ref="#u">Ulm</rs>, <rs type="place">Ulm</rs>, zu Ulm.</p>')
    at = desk(xml)
    assert at.export() == xml
    at.names.tag(at.project.search("Ulm"), "place")
    assert at.export() == xml.replace("zu Ulm", 'zu <rs type="place" ref="#u">Ulm</rs>')


def test_a_rejected_name_leaves_no_part_that_says_the_same(desk):
    at = desk(P5.format(FUGGER))
    at.names.reject([at.said("Hans Fugger", "person")])
    assert at.export() == P5.format("<p>an Hans Fugger zu Ulm</p>")
    at.tag("Ulm")
    at.names.forget([at.said("Hans Fugger", "person")])
    at.names.relabel([at.said("Hans Fugger", "person")], "org")
    assert desk(at.export()).confirmed() == [("Hans Fugger", "org"), ("Ulm", "place")]


def test_the_parts_of_a_name_stay_while_it_holds_them(desk):
    at = desk(P5.format(FUGGER))
    at.tag("Fugger", label="person")
    assert at.export() == P5.format(FUGGER)
    at.project.undo()
    at.names.move_edges("person", {at.said("Hans Fugger").mention: at.said("Fugger zu Ulm").mention})
    assert at.export() == P5.format('<p>an Hans <persName ref="#f"><surname>Fugger</surname> zu Ulm</persName></p>')


def test_an_attribute_that_the_user_takes_away_goes(desk):
    at = desk(P5.format(JOURNEY))
    at.names.set_attributes(at.said("Ulm"), {"n": "1"})
    assert at.export() == P5.format(JOURNEY.replace(' ref="#u"', ""))


def test_a_date_in_an_address(desk):
    at = desk(P5.format("<p><address><placeName>Mai</placeName></address></p>"))
    at.names.relabel([at.said("Mai")], "date")
    assert at.export() == P5.format('<p><address><addrLine><date when="--05">Mai</date></addrLine></address></p>')


def test_what_an_element_cannot_have_is_told(desk):
    xml = P5.format('<p>am <rs type="date">3. Mai 1611</rs></p>')
    at = desk(xml)
    choose_reading(at.project.ledger, at.said("3. Mai 1611").mention, read_date("3. Mai 1611", "de"))
    assert at.export() == xml
    [change] = at.left_out
    assert change.words == "3. Mai 1611" and "<rs> cannot have when=" in change.after
    assert at.project.exports.writer().tei_changes(at.name) == [change]


def test_a_day_that_the_user_chose_replaces_the_editions(desk):
    at = desk(P5.format('<p><date n="1" when="1711-05-03">3. Mai</date></p>'))
    choose_reading(at.project.ledger, at.said("3. Mai").mention, read_date("4. Mai 1711", "de"))
    assert at.export() == P5.format('<p><date n="1" when="1711-05-04">3. Mai</date></p>')


def test_p4_gets_its_names_and_is_told_that_it_takes_no_lists(desk):
    at = desk(P4.format('<p>zu Ulm am <date value="1600-01-02">Neujahr</date> hin</p>'))
    at.tag("Ulm")
    at.names.move_edges("date", {at.said("Neujahr").mention: at.said("am Neujahr").mention})
    at.project.dates.set_year(at.name, 1611)
    at.project.exports.settings = TeiSettings(date=True, stand_off=True)
    body = '<p>zu <placeName>Ulm</placeName> <date value="1600-01-02">am Neujahr</date> hin</p>'
    assert at.export() == P4.format(body)
    assert [change.words for change in at.left_out] == ["the date", "the lists"]


def test_a_transcription_in_source_doc(desk):
    lines = '<surface n="1r"><zone><line>gen Augs-</line><line>purg und <hi>Ulm</hi></line></zone></surface>'
    at = desk(SURFACES.format(lines))
    assert at.project.text(at.name) == "gen Augs-\npurg und Ulm"
    assert at.project.document(at.name).page_at(0) == "1r"
    at.tag("Augs-\npurg", "Ulm")
    again = desk(at.export())
    assert again.confirmed() == at.confirmed()
    assert again.export() == at.export()
    assert '<line>gen <seg><placeName xml:id="fragment1" next="#fragment2">Augs-</placeName></seg>' in at.export()


def test_source_doc_is_passed_over_beside_a_text(desk):
    at = desk(
        P5.format("<p>Ulm</p>").replace("<text>", "<sourceDoc><surface><line>Vlm</line></surface></sourceDoc><text>")
    )
    assert at.project.text(at.name) == "Ulm"


def test_decisions_come_home_with_their_layer(desk):
    at = desk(P5.format(JOURNEY))
    [coburg, _] = at.tag("Coburg", "Zürich")
    at.project.ledger.commit(Change("", records={("visit", "1"): {"mentions": {"place": list(coburg)}}}))
    exported = at.export()
    assert at.read_layers("text") == ["Coburg", "Coburg"]
    assert "Coburg</placeName>" not in at.export()
    assert [change.words for change in at.left_out] == ["Coburg"]
    at.project.ledger.commit(Change("", records={("visit", "1"): {"mentions": {"place": list(at.at("Zürich"))}}}))
    assert at.read_layers("notes") == ["Zürich", "Zürich"]
    with Project.open(at.project.path) as reopened:
        assert [reopened.ledger.written(mention) for mention in reopened.mentions("place")] == ["Coburg"]
    assert at.read_layers("text", "notes") == []
    assert at.export() == exported
    visited = [record["mentions"]["place"] for record in at.project.ledger.records("visit").values()]
    assert sorted(visited) == [list(at.at("Coburg")), list(at.at("Zürich"))]


def test_a_decision_returns_with_a_paragraph_that_was_taken_out(desk):
    at = desk(P5.format(JOURNEY))
    at.names.reject([at.said("Ulm")])
    first, second = JOURNEY.split("\n")
    assert at.take(P5.format(second)) == ["Ulm"]
    assert at.take(P5.format(second + first)) == []
    assert at.confirmed() == []


@pytest.mark.parametrize(
    "edit",
    [
        lambda body: body.replace(" gen ", "\n      gen\n   "),
        lambda body: "\n".join(reversed(body.split("\n"))),
        lambda body: unicodedata.normalize("NFD", body),
        lambda body: body.replace("Bamberg", 'Bam<lb break="no"/>berg').replace("vielen", "<hi>zwölf</hi>"),
    ],
)
def test_decisions_survive_the_editors_work(desk, edit):
    at = desk(P5.format(JOURNEY))
    at.tag("Bamberg", "Coburg", "Zürich")
    assert at.take(P5.format(edit(JOURNEY))) == []
    found = sorted(unicodedata.normalize("NFC", words) for words, _ in desk(at.export()).confirmed())
    assert found == ["Bamberg", "Coburg", "Ulm", "Zürich"]


def test_a_link_survives_a_new_version_unless_that_changes_it_too(desk):
    at = desk(P5.format(JOURNEY))
    at.names.set_attributes(at.said("Ulm"), {"ref": "#mine", "n": "1"})
    at.take(P5.format(JOURNEY.replace(' n="1"', ' rend="red"')))
    assert '<placeName ref="#mine" rend="red">' in at.export()
    at.take(P5.format(JOURNEY.replace("#u", "#theirs")))
    assert at.export() == P5.format(JOURNEY.replace("#u", "#theirs"))


def test_the_new_edges_of_an_editions_name_survive_a_new_version(desk):
    at = desk(P5.format(JOURNEY))
    at.names.move_edges("place", {at.said("Ulm").mention: at.said("von Ulm").mention})
    assert at.take(P5.format("<p>Vorrede</p>" + JOURNEY)) == []
    assert '<placeName ref="#u" n="1">von Ulm</placeName>' in at.export()


def test_a_tag_that_the_editor_took_out_is_not_put_back(desk):
    at = desk(P5.format(JOURNEY.replace(' ref="#u" n="1"', "")))
    register = at.project.register_of("place")
    register.rename(register.entities()[0], "Ulm an der Donau")
    untagged = P5.format(JOURNEY.replace('<placeName ref="#u" n="1">Ulm</placeName>', "Ulm"))
    assert at.take(untagged) == []
    assert at.export() == untagged


@pytest.mark.parametrize("settings", [TeiSettings(), TeiSettings(header=True, stand_off=True)])
def test_the_export_as_the_new_version_changes_nothing(desk, settings):
    at = desk(P5.format(JOURNEY + FUGGER + "<p>am 3. Mai 1611 und den 5. Juni</p>"))
    at.project.exports.settings = settings
    at.tag("Bamberg", "Coburg", "Zür")
    at.tag("3. Mai 1611", "5. Juni", label="date")
    at.names.relabel([at.said("Hans Fugger", "person")], "org")
    confirmed, exported = at.confirmed(), at.export()
    assert desk(exported).confirmed() == confirmed
    assert at.take(exported) == []
    assert (at.confirmed(), at.export()) == (confirmed, exported)
    assert at.project.exports.writer().tei_changes(at.name) == []


def test_decisions_on_plain_text_follow_into_its_own_tei(project, tmp_path, find):
    path, out = tmp_path / "journey.txt", tmp_path / "journey.xml"
    path.write_text("Wir zogen gen Jeruſa-\nlem hinauf.\n", encoding="utf-8")
    name = project.add_file(path)
    project.names.tag([find(project, name, "Jeruſa-\nlem")], "place")
    project.export_tei(name, out)
    assert project.sources.update(name, project.sources.reread(name, path=out)) == []
    assert [project.ledger.written(mention) for mention in project.mentions("place")] == ["Jeruſalem"]


def test_linking_edits_one_pointer_and_merging_leaves_the_editions_own(desk):
    xml = P5.format("<p><placeName ref='#a'>Ulm</placeName> und <placeName ref='#b' >Vlma</placeName></p>")
    at = desk(xml)
    register = at.project.register_of("place")
    ulm, vlma = (at.said(words).mention for words in ("Ulm", "Vlma"))
    register.merge(register.entity_of(ulm), register.entity_of(vlma))
    assert at.export() == xml
    at.project.undo()
    register.move(vlma, register.entity_of(ulm))
    assert at.export() == xml.replace("#b", "#a")
    at.project.undo()
    assert at.export() == xml


def test_a_source_that_moved_with_its_project_is_not_added_twice(desk, tmp_path):
    at = desk(P5.format(JOURNEY))
    moved = shutil.copytree(at.path.parent, tmp_path / "moved")
    with Project.open(moved / "edition.annot") as project:
        assert project.add_file(moved / "edition.xml") == at.name


def test_a_pointer_that_the_user_types_on_a_name_in_the_register_is_written(desk):
    at = desk(P5.format("<p>zu Ulm</p>"))
    at.tag("Ulm")
    register = at.project.register_of("place")
    register.set_note(register.entities()[0], "On the Danube")
    at.names.set_attributes(at.said("Ulm"), {"ref": "LOC_7"})
    assert at.export() == P5.format('<p>zu <placeName ref="LOC_7">Ulm</placeName></p>')
