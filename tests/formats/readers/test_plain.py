import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from annotator.errors import AnnotatorError
from annotator.formats import ReadOptions, export_tei, from_bytes, from_text, load, read, read_text
from annotator.text import Annotation, Mention

BOOK = """Titel

[1/0007]
Reiß-Beſchreibung.

Wir zogen nacher Wien in

Oeſterreich

A 2
[2/0008]
Reiß-Beſchreibung.

Oeſterreich und ferner gen Jeruſa-

lem
[72[3]/0009]
Reiß-Beſchreibung.

lem zu.
Ulm
"""


def opened(text):
    source = from_bytes("book.txt", text.encode())
    return source, read(source, "book")


def body(source, document, *spans):
    exported = export_tei(source, document, [Annotation(Mention("book", *span), "place") for span in spans])
    return etree.fromstring(exported).find(".//{*}body"), exported.decode().partition("<body>")[2]


def test_furniture_is_left_out_and_given_back():
    source, document = opened(BOOK)
    assert document.text == "Titel\nWir zogen nacher Wien in\nOeſterreich und ferner gen Jeruſa-\nlem zu.\nUlm\n"
    assert [page.number for page in document.pages] == ["1", "2", "72[3]"]
    start = document.text.index("Jeruſa")
    tree, xml = body(source, document, (start, start + len("Jeruſa-\nlem")))
    assert [fw.get("type") for fw in tree.iter("{*}fw")] == ["header", "catch", "sig", "header", "catch", "header"]
    assert (
        '<placeName>Jeruſa-<fw type="catch">lem</fw>\n<pb n="72[3]" facs="0009"/>'
        '<fw type="header">Reiß-Beſchreibung.</fw><lb break="no"/>lem</placeName>'
    ) in xml
    assert "Jeruſalem zu." in read(from_bytes("book.xml", export_tei(source, document, [])), "book").text


@pytest.mark.parametrize("marker", ["[p. {}]", "[Seite {}]", "[fol. {}]", "--- Page {} ---", "[{}]"])
def test_page_markers(marker):
    _, document = opened("".join(f"{marker.format(number)}\nText {number}\n" for number in (4, 5, 6)))
    assert (document.text, document.page_at(8)) == ("Text 4\nText 5\nText 6\n", "5")


@pytest.mark.parametrize(("line", "is_head"), [("{} Die Reise", True), ("Die Reise {}", True), ("Den {}. Mai", False)])
def test_a_running_head_may_hold_the_page_number(line, is_head):
    _, document = opened("\f".join(f"{line.format(number)}\nText.\n" for number in range(11, 16)))
    assert (line.format(12) not in document.text) == is_head


def test_a_real_book_loses_only_the_brackets_of_its_markers(corpora):
    path = corpora / "unlabelled/neitzschitz-weltbeschauung-1666.txt"
    source = load(path)
    document = read(source, "book")
    tree, _ = body(source, document)
    unmarked, markers = re.subn(r"(?m)^\[(.*/)?\d{4}]$", "", path.read_text(encoding="utf-8"))
    assert "".join("".join(tree.itertext()).split()) == "".join(unmarked.split())
    assert len(tree.findall(".//{*}pb")) == markers == 396
    assert "nacher Wien in\nOeſterreich\n" not in document.text
    assert "Siebenjaͤhrige Welt-Beſchauung." not in document.text


def test_form_feeds_part_pages():
    _, document = opened("1\nzu Ulm\n\fzu Bern\n2\n\f")
    assert (document.text, document.page_at(7)) == ("zu Ulm\nzu Bern\n", "2")


@pytest.mark.parametrize(
    "text", ["[1618]\nKrieg\n[1619]\nKrieg\n[1620]\nKrieg\n", "Ulm\n\nB 2\n\n[1]\nUlm\n", "<Wappen> Ulm"]
)
def test_what_only_looks_like_furniture_stays(text):
    assert opened(text)[1].text == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_files_as_people_save_them(tmp_path, encoding, line_end):
    text = "Von Würzburg zogen wir über den Main\nund kamen nach Nürnberg – in die große Stadt.\n"
    (tmp_path / "a.txt").write_bytes(text.replace("\n", line_end).encode(encoding))
    assert read_text(tmp_path / "a.txt") == text


def test_utf8_with_odd_signs_is_still_utf8(tmp_path):
    text = "The town \x95\x95 lies on the ri\xadver \x95 and has a mar\xadket · on Fridays.\n" * 3
    (tmp_path / "a.txt").write_bytes(text.encode())
    assert read_text(tmp_path / "a.txt") == text


def test_the_encoding_is_shown_and_can_be_named(tmp_path):
    (tmp_path / "a.txt").write_bytes("Wir kamen nach Plzeň und blieben dort.".encode("cp1250"))
    assert load(tmp_path / "a.txt").options.encoding == "cp1252"
    assert "Plzeň" in read(load(tmp_path / "a.txt", ReadOptions("cp1250")), "a").text
    with pytest.raises(AnnotatorError, match="'klingon' is unknown"):
        read(load(tmp_path / "a.txt", ReadOptions("klingon")), "a")


@pytest.mark.parametrize("data", [None, b"", b" \n", bytes(range(256)) * 9])
def test_a_bad_file_is_refused_by_name(tmp_path, data):
    if data is not None:
        (tmp_path / "bad.txt").write_bytes(data)
    with pytest.raises(AnnotatorError, match=r"bad\.txt"):
        read(load(tmp_path / "bad.txt"), "bad")


def test_a_scripts_text_keeps_its_line_ends():
    source = from_text("book", "gen\r\nUlm\x00\ud800")
    _, xml = body(source, read(source, "book"), (5, 8))
    assert xml.startswith('\n<p>gen\r\n<lb/><placeName>Ulm</placeName><g n="U+0000"/><g n="U+D800"/></p>')


@given(st.text("ab <&]>-\n\n𝔄", min_size=1), st.lists(st.tuples(st.integers(0, 30), st.integers(1, 9)), max_size=6))
def test_no_character_is_lost(text, spans):
    source = from_text("book", text)
    document = read(source, "book")
    tree, _ = body(source, document, *((start, min(start + size, len(text))) for start, size in spans))
    assert document.text == text
    assert "".join(tree.itertext()) == f"\n{text}\n"


@pytest.mark.parametrize(
    "line",
    [
        "York, June {}",
        "{} March, Hull",
        "Praha, května {}",
        "Letter {}",
        "Psalm {}",
        "Boston 175{}",
        "Dear Sir,",
        "May 3, 1790",
    ],
)
def test_what_opens_an_entry_on_each_page_is_text(line):
    _, document = opened("\f".join(f"{line.format(number)}\n\nWe came home.\n" for number in range(1, 6)))
    assert all(line.format(number) in document.text for number in range(1, 6))


def test_a_date_in_the_middle_of_sentences_is_a_running_head():
    _, document = opened("\f".join(["June 3, 1790.\nand so we came to\n"] * 5))
    assert "June" not in document.text


@pytest.mark.parametrize(
    ("foot", "top"),
    [("\n\n58", ""), ("\n- 58 -", "REISE\n"), ("", "59\n\nDie Reise\n\n"), ("", "Die Reise 59\n")],
)
def test_what_stands_inside_a_broken_word_is_furniture(foot, top):
    source, document = opened(f"Wir kamen gen Lin-{foot}\n\f{top}dau am See.")
    assert document.text == "Wir kamen gen Lin-\ndau am See.\n"
    kept = "".join(body(source, document)[0].itertext())
    assert "".join(kept.split()) == "".join(f"Wir kamen gen Lin-{foot}{top}dau am See.".split())


@pytest.mark.parametrize("note", ["* Eine Insel.", "1) Eine\nInsel.", "¹ Eine Insel.", "1 Insel.", "___\n* Insel"])
def test_a_footnote_does_not_split_a_word(note):
    _, document = opened(f"Es war Tag.\nWir kamen gen Lin-\n\n{note}\n\n58\n\fdau am See.")
    assert document.text == f"Es war Tag.\n\n{note}\n\nWir kamen gen Lin-\ndau am See.\n"
    assert document.page_at(document.text.index("Insel")) == "1"


@pytest.mark.parametrize("pages", [("gen Neu-", "Ulm und\nweiter"), ("gen Lin-\ndau.\n\n* Insel", "und weiter")])
def test_pages_with_no_broken_word_stay(pages):
    assert opened("\f".join(pages))[1].text == "\n".join(pages) + "\n"


@pytest.mark.parametrize(
    ("language", "text", "is_broken"),
    [("nl", "in-\nen uitvoer", False), ("de", "Hof-\nals Landleute", False), ("en", "Edm-\nund went", True)],
)
def test_the_export_judges_a_hyphen_by_the_language(language, text, is_broken):
    source, document = opened(text)
    assert ('break="no"' in body(source, replace(document, language=language))[1]) == is_broken


@pytest.mark.parametrize("top", ["", "[p. 1]\n"])
def test_empty_lines_split_no_word(top):
    source = from_bytes("a.txt", f"{top}naer Middel-\n\n\nburg toe -\n\nen Oost-\n\nNota".encode())
    assert read(source, "a").text.strip() == "naer Middel-\nburg toe -\n\nen Oost-\n\nNota"
