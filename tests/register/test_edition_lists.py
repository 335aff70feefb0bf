"""An edition that has its own lists of places and persons."""

import json
from pathlib import Path

import pytest

from annotator import Project
from annotator.register import Linker, Place, places_geojson

EDITION = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc/></teiHeader><text xml:lang="de"><body><p>
<persName ref="#h">Hensel</persName> zog von <placeName ref="#w">Wirtzburg</placeName> gen
<placeName ref="#b">Babenberg</placeName>, in <placeName ref="#f">Francken</placeName>, nit gen
<placeName ref="#nowhere">Vlm</placeName>.</p></body><back><listPlace>
<place xml:id="f"><placeName>Franken</placeName><location><geo>unknown</geo></location>
<place xml:id="w"><placeName type="variant">Herbipolis</placeName><placeName type="reg">Würzburg</placeName>
<location><geo>49.79 9.95</geo></location></place></place>
<place xml:id="b"><placeName/><settlement>Bam<!-- so -->berg<note>A see</note></settlement>
<location><geo>49.9, 10.9</geo></location></place></listPlace>
<listPerson><person xml:id="h"><persName><forename>Hans</forename><surname>Dürr</surname></persName></person>
</listPerson></back></text></TEI>"""


@pytest.fixture
def project(tmp_path):
    with Project.create(tmp_path / "p.annot") as project:
        yield project


def opened(project, text=EDITION, label="place", file="edition.xml"):
    (path := Path(project.path).with_name(file)).write_text(text, "utf-8")
    project.add_file(path)
    return project.register_of(label)


def positions(register):
    return {each.name: each.place and (each.place.lat, each.place.lon) for each in register.entities()}


def named(register, name):
    return next(each for each in register.entities() if each.name == name)


LISTED = {"Bamberg": (49.9, 10.9), "Franken": None, "Vlm": None, "Würzburg": (49.79, 9.95)}


def test_headwords_and_positions(project):
    places = opened(project)
    assert positions(places) == positions(places.for_copy(project.ledger.copy())) == LISTED
    assert named(places, "Würzburg").place.source == "the edition"
    assert Linker(places).suggestion(named(places, "Würzburg")) is None
    features = json.loads(places_geojson(places, {project.documents[0]: 1525}))["features"]
    assert features[-1]["geometry"]["coordinates"] == [9.95, 49.79]


def test_exports_have_them(project, tmp_path):
    opened(project)
    project.exports.to_file("geojson", path := tmp_path / "places.json")
    assert json.loads(path.read_bytes())["features"][-1]["properties"]["title"] == "Würzburg"


def test_the_parts_of_a_persons_name(project):
    assert positions(opened(project, label="person")) == {"Hans Dürr": None}


def test_an_edition_that_puts_the_longitude_first(project):
    turned = EDITION.replace("49.79 9.95", "9.95 49.79").replace("49.9, 10.9", "10.9 49.9")
    assert positions(opened(project, turned)) == LISTED


def test_a_position_off_the_earth_is_none(project):
    assert positions(opened(project, EDITION.replace("49.9, 10.9", "149.9 10.9")))["Bamberg"] is None


def test_one_id_in_two_files(project):
    opened(project)
    other = EDITION.replace("Wirtzburg", "Cölln").replace("Würzburg", "Köln").replace("49.79 9.95", "50.9 6.9")
    assert positions(opened(project, other, file="other.xml")) == LISTED | {"Köln": (50.9, 6.9)}


def test_the_user_has_the_last_word(project):
    places = opened(project)
    places.link(places.rename(named(places, "Würzburg"), "Herbipolis"), Place("W", 50.0, 10.0))
    places.set_note(places.link(named(places, "Bamberg"), None), "Which?")
    assert positions(places) == {"Bamberg": None, "Franken": None, "Herbipolis": (50.0, 10.0), "Vlm": None}
    for _ in range(4):
        project.undo()
    assert positions(places) == LISTED
    places.mark_unidentified(named(places, "Bamberg"))
    assert positions(places)["Bamberg"] is None


def test_a_merge_keeps_the_first_name_and_finds_a_position(project):
    places = opened(project)
    places.merge(named(places, "Franken"), named(places, "Bamberg"))
    places.merge(named(places, "Vlm"), named(places, "Würzburg"))
    assert positions(places) == {"Franken": (49.9, 10.9), "Vlm": (49.79, 9.95)}


def test_what_the_user_left_alone_follows_a_new_version(project, tmp_path):
    places, [name] = opened(project), project.documents
    places.set_note(named(places, "Würzburg"), "On the Main")
    (path := tmp_path / "new.xml").write_text(EDITION.replace("Würzburg", "Wü.").replace("49.79", "49.8"), "utf-8")
    project.sources.update(name, project.sources.reread(name, path=path))
    assert (positions(places)["Wü."], named(places, "Wü.").note) == ((49.8, 9.95), "On the Main")
