"""No markup splits a word, glues two, or lets struck words into the text."""

import pytest

from annotator.formats import LAYERS
from annotator.text import spelling
from annotator.text.tokens import tokenize

UNDO = '<del xml:id="d">Gent</del><undo xml:id="u" target="#d"/>'
CASES = [
    ("<p><w>naer</w><w>de<ex>n</ex></w><w>Gent</w><w><hi>e</hi>n</w><w>toe</w></p>", "naer den Gent en toe"),
    ("<p><w>a<choice><sic>b</sic><corr>n</corr></choice></w><name><w>Gent</w></name></p>", "an Gent"),
    ("<p><w>den</w><num>3</num><w><w>Ge</w><hi><w>nt</w></hi></w><w>zu</w></p>", "den 3 Gent zu"),
    ('<p><w part="I">Ge</w><w>nt</w><w>Brug<lb/>ge</w></p>', "Gent Brugge"),
    ('<p>Gent, Hof-<lb break="yes"/>samt Landleuten</p>', "Gent, Hof- samt Landleuten"),
    ('<p xml:lang="nl">Gent, in-<lb/>en uitvoer, Indi-<lb/>en zelf</p>', "Gent, in-\nen uitvoer, Indien zelf"),
    ('<p xml:lang="de">Gent in Brab-<lb/>ant, Spani-<lb/>en und so</p>', "Gent in Brabant, Spanien und so"),
    ("<p>From Gent the Govern-<lb/>or of Holl-<lb/>and went</p>", "From Gent the Governor of Holland went"),
    ("<p>Gent in the pre-<lb/>and post-war years</p>", "Gent in the pre-\nand post-war years"),
    ('<p>van Ge„<lb/>„nt naer Del=<lb break="no"/>=ft</p>', "van Gent naer Delft"),
    ("<p>GE-<lb/>NT, Gent</p>", "GENT, Gent"),
    ('<p>Ge-<note place="foot">x</note><fw>nt</fw><pb/><fw>Head</fw><lb/>nt</p>', "Gent\n\nx"),
    ('<p>Ge-<label place="margin">x</label><lb/>nt</p>', "Gent\n\nx"),
    ('<p>Ge-<lb/><seg type="marginalia">x</seg>nt</p>', "Gent\n\nx"),
    ('<p>Ge-<lb/><stage place="margin">x</stage>nt</p>', "Gent\n\nx"),
    ('<p>Ge<metamark function="hyphen">=</metamark><lb/>nt</p>', "Gent"),
    ("<p>Gent, Pont-<lb/>sur-Yonne</p>", "Gent, Pont-\nsur-Yonne"),
    ('<p>Gent<hi rend="sup">b</hi><note>x</note> Cap<hi rend="sup">t</hi><note>y</note></p>', "Gent Capt\n\nx\n\ny"),
    ("<p>zu<note>x</note>Gent.<fw>B</fw>Dann</p>", "zu Gent. Dann\n\nx"),
    ('<p>Gent<hi rend="sup">12</hi>, 3 m<hi rend="sup">2</hi>, M<hi rend="sup">r</hi></p>', "Gent, 3 m2, Mr"),
    ('<p>Gent<hi rend="sup">a</hi><note n="a">x</note> zu</p>', "Gent zu\n\nx"),
    ('<p>Gent<ref target="notes.xml#n4">[4]</ref> p. <ref target="#p4">4</ref></p>', "Gent p. 4"),
    (
        "<p><app><rdg>A</rdg><rdgGrp><rdg>B</rdg></rdgGrp><rdgGrp><rdgGrp><lem>Gent</lem></rdgGrp></rdgGrp></app></p>",
        "Gent",
    ),
    ("<p><app><rdg>Gent</rdg><rdgGrp><rdg>B</rdg></rdgGrp></app></p>", "Gent"),
    ("<p><app><rdg><app><lem>A</lem></app></rdg><lem><app><rdg>B</rdg><lem>Gent</lem></app></lem></app></p>", "Gent"),
    ('<p>Ge<delSpan spanTo="#e"/>xx<note>y</note><anchor xml:id="e"/>nt</p>', "Gent"),
    ('<p>a<delSpan spanTo="#e"/> b</p><p>c</p><p><hi>d <anchor xml:id="e"/>Gent</hi></p>', "a\n\nGent"),
    ('<p><delSpan spanTo="#e"/>a <seg xml:id="e">b</seg> Gent</p>', "Gent"),
    ('<p><delSpan spanTo="#e"/>a<delSpan spanTo="#f"/>b<anchor xml:id="e"/>c<anchor xml:id="f"/>Gent</p>', "Gent"),
    ('<p><delSpan spanTo="#nowhere"/>Gent</p>', "Gent"),
    ('<p><addSpan spanTo="#e"/>zu <damageSpan spanTo="#e"/><secl>Gent</secl><anchor xml:id="e"/></p>', "zu Gent"),
    ('<p>Ge<surplus>e</surplus>nt<mod type="deletion">x</mod></p>', "Gent"),
    ("<p>zu<del> Brugge </del>Gent</p>", "zu Gent"),
    ("<p><restore><hi><del>Gent<del>x</del></del></hi></restore></p>", "Gent"),
    ("<p><del>a <restore>Gent</restore> b</del></p>", "Gent"),
    (f"<p>{UNDO}</p>", "Gent"),
    (f'<p>{UNDO}<redo target="#d"/> zu Gent</p>', "zu Gent"),
    ('<p><del>a <seg xml:id="a">zu</seg> b <seg xml:id="b">Gent</seg></del><undo target="#a #b"/></p>', "zu Gent"),
]


@pytest.mark.parametrize(("body", "text"), CASES)
def test_the_words_are_read_tagged_and_untagged(edition, body, text):
    opened = edition.of(body)
    assert opened.text == text
    assert opened.export() == opened.source.data
    tagged = edition(opened.export(opened.accept("Gent")))
    assert tagged.text == text
    assert ("Gent", "place") in tagged.names
    if not opened.names:
        assert tagged.export(tagged.reject("Gent")) == opened.source.data


def test_a_word_goes_on_in_the_first_paragraph_of_the_next_page(edition):
    opened = edition.of(
        '<p>naer Mid¬<note>x</note></p><ab type="marginalia">y</ab><ab type="catch-word">del</ab>'
        '<pb n="2"/><p>delburg toe</p>'
    )
    assert list(map(spelling, tokenize(opened.text)[0])) == ["naer", "middelburg", "toe", "x", "y"]
    assert edition(opened.export(opened.accept("Mid¬\ndelburg"))).names == [("Mid¬\ndelburg", "place")]


STRUCK = (
    '<pb n="1"/><p>zu <placeName>Neu <delSpan spanTo="#e"/>Ulm</placeName> und</p><pb n="2"/>'
    '<p><placeName>Bern</placeName> Chur <anchor xml:id="e"/>Basel</p>'
)


def test_a_deleted_span_is_a_layer_and_turns_pages(edition):
    opened = edition.of(STRUCK)
    assert (opened.text, opened.names) == ("zu Neu\n\nBasel", [("Neu", "place")])
    assert opened.document.page_at(opened.text.index("Basel")) == "2"
    whole = edition.of(STRUCK, tuple(LAYERS))
    assert whole.text == "zu Neu\n\nBasel\n\nUlm und\n\nBern Chur"
    assert [whole.document.page_at(whole.text.index(word)) for word in ("Ulm", "Chur")] == ["1", "2"]
    assert whole.body(whole.accept("Chur"), whole.reject("Bern")) == STRUCK.replace(
        "<placeName>Bern</placeName> Chur", "Bern <placeName>Chur</placeName>"
    )


@pytest.mark.parametrize(
    ("first", "second"), [('xml:id="a"', 'prev="#a"'), ('next="#b"', 'xml:id="b"'), ('xml:id="a"', 'prev="test.xml#a"')]
)
def test_one_pointer_links_two_fragments(edition, first, second):
    opened = edition.of(
        f"<l>at <placeName {first}>Stoke</placeName></l><l><placeName {second}>on Trent</placeName> so</l>"
    )
    assert opened.names == [("Stoke\non Trent", "place")]
    rejected = opened.reject("Stoke\non Trent")
    assert opened.body(rejected) == "<l>at Stoke</l><l>on Trent so</l>"
    assert edition(opened.export(rejected, opened.accept("Stoke"))).names == [("Stoke", "place")]


def test_a_pointer_with_a_prefix_gives_the_label(edition):
    header = (
        '<encodingDesc><listPrefixDef><prefixDef ident="p" matchPattern="(.+)" replacementPattern="#p.$1"/>'
        '<prefixDef ident="far" matchPattern="(.+)" replacementPattern="b.xml#p.$1"/></listPrefixDef></encodingDesc>'
        '<profileDesc><person xml:id="p.1"/><person xml:id="p.2"/><place xml:id="p.3"/></profileDesc>'
    )
    pointers = ["p:3", "p:1 #p.2", "p:1 p:3", "far:1"]
    opened = edition.of("<p>" + " ".join(f'<rs ref="{each}">x</rs>' for each in pointers) + "</p>", header=header)
    assert [label for _, label in opened.names] == ["place", "person", "name", "name"]


def test_the_markup_of_an_entity_is_read(edition):
    opened = edition(
        '<!DOCTYPE TEI [<!ENTITY n "<lb/>"><!ENTITY t "t"><!ENTITY unused "<hi>">'
        '<!ENTITY St "<choice><abbr>S.</abbr><expan>Sank&t;</expan></choice>">]>'
        "<TEI><text><p>zu&n;&St; Gallen</p></text></TEI>"
    )
    assert opened.text == "zu\nSankt Gallen"
    assert b"&n;<placeName>&St; Gallen</placeName>" in opened.export(opened.accept("Sankt Gallen"))
