import json
from dataclasses import asdict, replace

import pytest

from annotator.errors import AnnotatorError
from annotator.formats import TeiOptions, VolumeDate, export_tei, ids_in_use, list_changes, validate_tei
from annotator.text import Annotation, Mention

ULM = "<p>zu <placeName  ref='#u' rend=\"x\" >Neu <hi>Ulm</hi></placeName> hin</p>"
PLACES = '<listPlace><place xml:id="ulm"><placeName>Ulm</placeName></place></listPlace>'


def test_rejecting_takes_out_just_that_tag(edition):
    opened = edition.of(ULM)
    assert opened.body(opened.reject("Neu Ulm")) == "<p>zu Neu <hi>Ulm</hi> hin</p>"
    assert opened.body(opened.reject("Ulm"), opened.reject("Neu Ulm", "person")) == ULM


def test_relabelling_renames_the_tag(edition):
    opened = edition.of(ULM)
    assert opened.body(opened.reject("Neu Ulm"), opened.accept("Neu Ulm", "org")) == ULM.replace("placeName", "orgName")


def test_relabelling_drops_what_the_new_element_cannot_have(edition):
    opened = edition.of('<p><date n="1" when="1600">Mai</date> <rs type="org">Ulm</rs></p>')
    decisions = [opened.reject("Mai", "date"), opened.accept("Mai", "ship", when="1600")]
    decisions += [opened.reject("Ulm", "org"), opened.accept("Ulm")]
    assert opened.body(*decisions) == '<p><rs n="1" type="ship">Mai</rs> <rs type="place">Ulm</rs></p>'


def test_new_edges_move_the_tag_with_its_attributes(edition):
    opened = edition.of(ULM)
    moved = opened.body(opened.reject("Neu Ulm"), opened.accept("Ulm hin"))
    assert moved == "<p>zu Neu <placeName  ref='#u' rend=\"x\" ><hi>Ulm</hi> hin</placeName></p>"


@pytest.mark.parametrize(
    ("attributes", "old", "new"),
    [({"ref": "#v"}, "#u", "#v"), ({"ref": ""}, "  ref='#u'", ""), ({"key": "7"}, '"x"', '"x" key="7"'), ({}, "", "")],
)
def test_linking_edits_one_attribute(edition, attributes, old, new):
    opened = edition.of(ULM)
    assert opened.body(opened.accept("Neu Ulm", **attributes)) == ULM.replace(old, new)


def test_a_rejection_leaves_the_file_valid_and_its_pointers_whole(edition):
    opened = edition.of(
        "<p><address><placeName>Ulm</placeName></address> "
        '<placeName xml:id="b" key="1">Bern</placeName><ptr target="#b"/></p>'
    )
    assert opened.body(opened.reject("Ulm"), opened.reject("Bern")) == (
        '<p><address><addrLine>Ulm</addrLine></address> <seg xml:id="b">Bern</seg><ptr target="#b"/></p>'
    )


def test_an_untyped_name_gets_its_type(edition):
    opened = edition.of("<p><name>Ulm</name></p>")
    assert opened.body(opened.accept("Ulm")) == '<p><name type="place">Ulm</name></p>'
    assert opened.export(opened.propose("Ulm")) == opened.source.data


def test_new_tags_follow_the_editions_habit(edition):
    opened = edition.of('<p><name type="Ort">Ulm</name> Bern Jan 1600 Hope</p>')
    names = [("Bern", "place"), ("Jan", "person"), ("1600", "date"), ("Hope", "tall ship")]
    assert opened.body(*(opened.accept(*name) for name in names)) == (
        '<p><name type="Ort">Ulm</name> <name type="Ort">Bern</name> <name type="person">Jan</name> '
        '<date>1600</date> <rs type="tall_ship">Hope</rs></p>'
    )


def test_names_that_cross_each_other(edition):
    opened = edition.of("<p>Hans von Ulm Stadt</p>")
    again = edition(opened.export(opened.accept("Hans von Ulm", "person"), opened.accept("Ulm Stadt")))
    assert again.names == [("Hans von Ulm", "person"), ("Ulm Stadt", "place")]


def test_a_name_that_ends_inside_a_part_of_a_word(edition):
    opened = edition.of("<p><w>S<hi>ix</hi></w></p>")
    assert opened.body(opened.accept("Si")) == "<p><placeName><w>S<hi>ix</hi></w></placeName></p>"


def test_no_name_stands_directly_in_an_element_that_takes_none(edition):
    opened = edition.of(
        "<cit><quote>zu Ulm</quote> <ref>Stadt</ref></cit><p><address><postCode>89</postCode></address></p>"
    )
    assert 'prev="#fragment1">Stadt</placeName></ref>' in opened.body(opened.accept("Ulm Stadt"))
    changes = list_changes(opened.source, opened.document, [opened.accept("89")])
    assert changes == [(1, "left out", "89", "", "<postCode> cannot hold a name")]


def test_a_name_that_the_source_tags_twice_is_left_alone(edition):
    opened = edition.of('<p><placeName ref="#a"><placeName ref="#b">Ulm</placeName></placeName></p>')
    assert opened.export() == opened.source.data


def test_p4_gets_its_own_attributes(edition):
    opened = edition("<TEI.2><text><p><hi>am 3.</hi> Mai</p></text></TEI.2>")
    assert b'<date value="1600" id="fragment1" next="fragment2">' in opened.export(
        opened.accept("3. Mai", "date", when="1600")
    )


def test_proposals_stay_the_programs(edition):
    opened = edition.of("<p>Neu Ulm</p>")
    exported = opened.export(opened.propose("Ulm"))
    assert b'<placeName resp="#chronicle-annotator" cert="0.80">Ulm' in exported
    assert b'<appInfo><application xml:id="chronicle-annotator"' in exported
    again = edition(exported)
    assert again.names == []
    assert again.export() == again.export(again.propose("Ulm")) == exported
    assert again.body(again.accept("Ulm")) == "<p>Neu <placeName>Ulm</placeName></p>"
    assert again.body(again.accept("Neu Ulm")) == "<p><placeName>Neu Ulm</placeName></p>"
    assert again.body(again.accept("Ulm", "person")) == "<p>Neu <persName>Ulm</persName></p>"
    assert again.body(again.reject("Ulm")) == "<p>Neu Ulm</p>"


def test_the_header_gains_only_what_a_pointer_needs(edition):
    opened = edition.of("<p>3. Mai</p>", header="<profileDesc/><revisionDesc><change/></revisionDesc>")
    header = opened.source.data.partition(b"<text>")[0]
    assert opened.export(opened.accept("3. Mai", "date", when="1611-05-13")).startswith(header)
    calendar = b'<calendarDesc><calendar xml:id="julian"><p>The Julian calendar.</p></calendar></calendarDesc>'
    exported = opened.export(opened.accept("3. Mai", "date", calendar="#julian", datingMethod="#julian"))
    assert exported.startswith(header.replace(b"<profileDesc/>", b"<profileDesc>" + calendar + b"</profileDesc>"))
    assert b"</appInfo></encodingDesc><revisionDesc>" in opened.export(header=True)


@pytest.mark.parametrize(
    ("described", "before"),
    [
        ("<p>None</p>", "<msName>test</msName></msIdentifier><history><origin>"),
        ("<msDesc><msIdentifier/><additional/></msDesc>", "<msIdentifier/><history><origin>"),
        ("<msDesc><msIdentifier/><p>Old.</p></msDesc>", "<p>Old.</p><p>"),
        ("<msDesc><msIdentifier/><history><provenance/></history></msDesc>", "<history><origin>"),
        ("<msDesc><history><origin><origDate>1600</origDate></origin></history></msDesc>", "1600</origDate>"),
    ],
)
def test_the_volumes_date_stands_beside_the_editors(edition, described, before):
    exported = edition.of("<p>Ulm</p>", described=described).export(date=VolumeDate(1610, 1625))
    date = 'notBefore="1610" notAfter="1625" evidence="internal" cert="medium" resp="#chronicle-annotator"/>'
    assert f'{before}<origDate xml:id="chronicle-annotator-date" {date}' in exported.decode()
    again = edition(exported)
    assert again.export(date=VolumeDate(1610, 1625)) == exported
    assert again.export(date=VolumeDate(1611, 1611, False)).decode() == exported.decode().replace(date, 'when="1611"/>')


def test_lists_take_the_files_prefix_and_replace_earlier_ones(edition):
    opened = edition(
        '<t:TEI xmlns:t="http://www.tei-c.org/ns/1.0"><t:teiHeader><t:fileDesc/></t:teiHeader>'
        '<t:text xml:id="a"><t:p>Ulm</t:p></t:text></t:TEI>'
    )
    exported = opened.export(opened.accept("Ulm", ref="#ulm"), stand_off=PLACES)
    assert b'</t:teiHeader><t:standOff type="annotator"><t:listPlace><t:place xml:id="ulm">' in exported
    again = edition(exported)
    assert ids_in_use(again.source) == {"a"}
    assert again.export(stand_off=PLACES) == exported


def test_the_list_of_changes(edition):
    opened = edition.of("<p>\n<placeName>Bern</placeName>\n\nUlm</p>")
    assert list_changes(opened.source, opened.document, [opened.accept("Ulm"), opened.reject("Bern")]) == [
        (2, "removed", "Bern", "<placeName>", ""),
        (4, "added", "Ulm", "", "<placeName>"),
    ]


def test_a_reading_text_that_an_earlier_release_stored(edition):
    opened, stored = edition.of("<p>zu Ulm</p>"), edition.of("<p>B 2 zu Ulm</p>")
    assert export_tei(opened.source, stored.document, [stored.accept("Ulm")]) == opened.export(opened.accept("Ulm"))
    [change] = list_changes(opened.source, stored.document, [stored.accept("B 2")])
    assert (change.action, change.words) == ("left out", "B 2")


def test_options_survive_json_and_are_checked():
    options = TeiOptions({"place": "rs"}, True, VolumeDate(1600, 1610), PLACES)
    assert TeiOptions(**json.loads(json.dumps(asdict(options)))) == options
    with pytest.raises(AnnotatorError, match="cannot be the element for place"):
        replace(options, elements={"place": "a b"})


def test_validation_against_the_users_schema(tmp_path):
    schema = tmp_path / "own.rng"
    schema.write_text('<element name="TEI" xmlns="http://relaxng.org/ns/structure/1.0"><text/></element>')
    assert validate_tei(b"<TEI>Ulm</TEI>", schema) == []
    [problem] = validate_tei(b"<TEI>\n<placeName>Ulm</placeName></TEI>", schema)
    assert problem.line == 2 and "placeName" in problem.message
    schema.write_text('<grammar xmlns="http://relaxng.org/ns/structure/1.0"><include href="more.rng"/></grammar>')
    with pytest.raises(AnnotatorError, match="refers to other files"):
        validate_tei(b"<TEI/>", schema)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("own.rnc", "start = element TEI { text }", "compact syntax"),
        ("own.odd", '<TEI xmlns="http://www.tei-c.org/ns/1.0"><schemaSpec/></TEI>', "an ODD"),
        ("own.xsd", '<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema"/>', "an XML Schema"),
        ("own.dtd", "<!ELEMENT TEI (#PCDATA)>", "a DTD"),
        ("own.rng", "start = element TEI { text }", "in the XML syntax"),
    ],
)
def test_a_schema_of_another_kind_is_refused_by_name(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(AnnotatorError, match=cause):
        validate_tei(b"<TEI/>", tmp_path / name)


def test_every_tag_that_a_rejection_takes_out_is_listed_with_its_attributes(edition):
    tags = '<persName next="#b">', '<forename type="nick">', '<persName xml:id="b" n="2">', '<surname key="f">'
    opened = edition.of("<l>{}{}Hans</forename></persName></l><l>{}{}Fugger</surname></persName></l>".format(*tags))
    rejection = opened.reject("Hans\nFugger", "person")
    assert opened.body(rejection) == "<l>Hans</l><l>Fugger</l>"
    assert [(change.action, change.before) for change in list_changes(opened.source, opened.document, [rejection])] == [
        ("removed", f"{tags[0]}…{tags[2]}"),
        ("part removed", tags[1]),
        ("part removed", tags[3]),
    ]


def test_a_name_that_an_earlier_release_read_in_deleted_text_keeps_its_tag(edition):
    opened = edition.of('<p>Ulm, nach <delSpan spanTo="#e"/>Ulm <anchor xml:id="e"/>Basel</p>')
    stored = edition.of("<p>Ulm, nach Ulm Basel</p>").document
    name = Annotation(Mention(stored.name, 10, 13), "place")
    assert b'"#e"/><placeName>Ulm</placeName> <anchor' in export_tei(opened.source, stored, [name])
