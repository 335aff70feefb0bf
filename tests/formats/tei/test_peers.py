"""Ways in which other tools have damaged an edition or misplaced a tag."""

import unicodedata

import pytest


@pytest.mark.parametrize(
    ("body", "words", "expected"),
    [
        pytest.param("<ab  n='1'>Ulm</ab>", "Ulm", "<ab  n='1'>[Ulm]</ab>", id="spacing and quotes stay"),
        pytest.param(
            "<p>zu <!-- check -->Ulm<?ed x?></p>", "Ulm", "<p>zu <!-- check -->[Ulm]<?ed x?></p>", id="comments"
        ),
        pytest.param('<p><s xml:id="s7">gen Ulm</s></p>', "Ulm", '<p><s xml:id="s7">gen [Ulm]</s></p>', id="ids"),
        pytest.param(
            "<p><choice><abbr>H.</abbr><expan>Herr</expan></choice> Fugger</p>",
            "Fugger",
            "<p><choice><abbr>H.</abbr><expan>Herr</expan></choice> [Fugger]</p>",
            id="after a choice",
        ),
        pytest.param(
            "<p><choice><abbr>A.</abbr><expan>Augsburg</expan></choice></p>",
            "Augsburg",
            "<p>[<choice><abbr>A.</abbr><expan>Augsburg</expan></choice>]</p>",
            id="around a choice",
        ),
        pytest.param(
            "<p><choice><abbr>z. U.</abbr><expan>zu Ulm</expan></choice></p>",
            "Ulm",
            "<p><choice><abbr>z. U.</abbr><expan>zu [Ulm]</expan></choice></p>",
            id="inside a branch",
        ),
        pytest.param(
            '<p><gap extent="3 words"/> Hans<note>sic</note> Fugger</p>',
            "Hans Fugger",
            '<p><gap extent="3 words"/> [Hans<note>sic</note> Fugger]</p>',
            id="gap and note",
        ),
        pytest.param("<p>W<hi>elser</hi></p>", "Welser", "<p>[W<hi>elser</hi>]</p>", id="element begun mid-word"),
        pytest.param("<p><w>Jan</w> <w>Six</w></p>", "Jan Six", "<p>[<w>Jan</w> <w>Six</w>]</p>", id="tokenised"),
        pytest.param("<p><w>Ulmer</w></p>", "Ulm", "<p>[<w>Ulmer</w>]</p>", id="never inside w"),
        pytest.param("<p>Ulmer</p>", "Ulm", "<p>[Ulm]er</p>", id="part of a word"),
        pytest.param('<p>Augs<lb break="no"/>purg</p>', "Augspurg", '<p>[Augs<lb break="no"/>purg]</p>', id="line end"),
        pytest.param("<p>Augs-<pb/>purg, x</p>", "Augspurg", "<p>[Augs-<pb/>purg], x</p>", id="page end"),
        pytest.param("<p>𝔄 zu Ulm</p>", "Ulm", "<p>𝔄 zu [Ulm]</p>", id="outside the BMP"),
        pytest.param("<p>gen\r\nUlm\r\n</p>", "Ulm", "<p>gen\r\n[Ulm]\r\n</p>", id="CRLF"),
        pytest.param("<p>gen\nUlm\n</p>", "Ulm", "<p>gen\n[Ulm]\n</p>", id="LF"),
        pytest.param("<p>Zu\u0364rich</p>", "Zu", "<p>[Zu\u0364]rich</p>", id="a letter keeps its mark"),
        pytest.param(
            "<p>zu S. Gallen den 3. Maij</p>", "S. Gallen", "<p>zu [S. Gallen] den 3. Maij</p>", id="full stop"
        ),
        pytest.param("<p>&amp; Li&#232;ge&#44;</p>", "Liège", "<p>&amp; [Li&#232;ge]&#44;</p>", id="references"),
        pytest.param(
            "<p><![CDATA[< Ulm >]]></p>", "Ulm", "<p><![CDATA[< ]]>[<![CDATA[Ulm]]>]<![CDATA[ >]]></p>", id="CDATA"
        ),
    ],
)
def test_a_tag_lands_on_its_letters_and_nothing_else_changes(edition, body, words, expected):
    opened = edition.of(body)
    assert opened.body(opened.accept(words)).replace("<placeName>", "[").replace("</placeName>", "]") == expected


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_accents_stay_as_they_were_typed(edition, form):
    name = unicodedata.normalize(form, "Liège")
    opened = edition.of(f"<p>{name} Ulm</p>")
    expected = f"<p><placeName>{name}</placeName> <placeName>Ulm</placeName></p>"
    assert opened.body(opened.accept(name), opened.accept("Ulm")) == expected


def test_an_address_is_a_pointer_and_never_an_id(edition):
    opened = edition.of("<p>'s-Hertogenbosch</p>")
    linked = opened.accept("'s-Hertogenbosch", ref='https://example.org/?a=1&b="2"')
    assert opened.body(linked).startswith('<p><placeName ref="https://example.org/?a=1&amp;b=&quot;2&quot;">')


def test_the_element_is_a_setting(edition):
    opened = edition.of("<p>Ulm</p>")
    assert opened.body(opened.accept("Ulm"), elements={"place": "rs"}) == '<p><rs type="place">Ulm</rs></p>'


def test_the_header_is_not_read(edition):
    assert edition.of("<p>Bern</p>").text == "Bern"


def test_a_name_across_a_border_becomes_linked_fragments(edition):
    opened = edition.of('<p xml:id="fragment1"><hi>to Anna</hi> Welser</p>')
    name = opened.accept("Anna Welser", "person")
    assert opened.body(name) == (
        '<p xml:id="fragment1"><hi>to <persName xml:id="fragment2" next="#fragment3">Anna</persName></hi> '
        '<persName xml:id="fragment3" prev="#fragment2">Welser</persName></p>'
    )
    again = edition(opened.export(name))
    assert again.names == [("Anna Welser", "person")]
    assert again.export(again.reject("Anna Welser", "person")) == opened.source.data


@pytest.mark.parametrize("body", ["<p><placeName>Ulm</placeName></p>", "<p><placeName> <w>Ulmer</w></placeName></p>"])
def test_a_name_is_never_tagged_twice(edition, body):
    opened = edition.of(body)
    assert opened.body(opened.accept("Ulm"), opened.propose("Ulm")) == body


def test_nested_names_survive(edition):
    opened = edition.of("<p>Bishop of Ely Andrewes</p>")
    names = [("Bishop of Ely Andrewes", "person"), ("Bishop of Ely", "role"), ("Ely", "place")]
    exported = opened.export(*(opened.accept(*name) for name in reversed(names)))
    assert b"<persName><roleName>Bishop of <placeName>Ely</placeName></roleName> Andrewes</persName>" in exported
    assert edition(exported).names == names
