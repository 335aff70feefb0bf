"""The checks that every registered format must pass, and what is particular to each. All samples are ours."""

import contextlib
import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from annotator.errors import AnnotatorError
from annotator.formats import FORMATS, export_tei, from_bytes, load, read, read_text
from annotator.formats.conll_export import export_conll, names_left_out
from annotator.formats.registry import transcribe
from annotator.text import Annotation, Document, Mention, State
from tests.formats.samples import (
    HIPE,
    SAMPLES,
    alto,
    docx,
    hocr,
    line,
    names,
    opened,
    page,
    pdf,
    region,
    run,
    sample,
    strings,
    zipped,
)

every_format = pytest.mark.parametrize("known", FORMATS, ids=lambda known: known.name)
every_file_format = pytest.mark.parametrize("known", [f for f in FORMATS if f.suffixes], ids=lambda known: known.name)


def check_offsets(document):
    for start, end in [name.mention[1:] for name in document.names] + [span[:2] for span in document.markup]:
        assert 0 <= start < end <= len(document.text)
    starts = [start for start, _ in document.pages]
    assert starts == sorted(starts)
    assert all(0 <= start <= len(document.text) for start in starts)


@every_format
def test_a_format_is_told_by_its_content_and_gives_its_words(known):
    source = sample(known)
    document = read(source, "d")
    assert source.format == known.name
    assert "".join(document.text.split()).replace("-", "") == "ErzoggenWürzburg&blieb"
    assert read(source, "d") == document
    check_offsets(document)


@every_format
def test_a_name_is_exported_as_tei(known):
    source = sample(known)
    document = read(source, "d")
    name = Annotation(Mention("d", document.text.index("Würz"), document.text.index(" &")), "person")
    root = etree.fromstring(export_tei(source, document, [*document.names, name]))
    assert ["".join("".join(tag.itertext()).replace("-", "").split()) for tag in root.iter("{*}persName")] == [
        "Würzburg"
    ]


@every_file_format
def test_a_file_reads_alike_when_compressed(known, tmp_path):
    (tmp_path / "sample.gz").write_bytes(gzip.compress(SAMPLES[known.name]))
    assert load(tmp_path / "sample.gz") == sample(known)
    assert read_text(tmp_path / "sample.gz").split() == opened(SAMPLES[known.name]).text.split()


@every_file_format
@given(data=st.data())
def test_a_damaged_file_is_read_or_refused(known, data):
    whole = SAMPLES[known.name]
    start = data.draw(st.integers(0, len(whole)))
    end = start + data.draw(st.sampled_from([0, 1, 4, 30, len(whole)]))
    with contextlib.suppress(AnnotatorError):
        check_offsets(opened(whole[:start] + data.draw(st.binary(max_size=4)) + whole[end:]))


@pytest.mark.parametrize("root", ["PcGts", "alto"])
def test_xml_reads_no_other_file_and_is_not_endless(root, tmp_path):
    (tmp_path / "other").write_text("Ulm")
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
    for xml in (
        f'<!DOCTYPE {root} [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]><{root}>&e;</{root}>',
        f'<!DOCTYPE {root} [<!ENTITY e0 "Ulm">{entities}]><{root}>&e10;</{root}>',
        f"<{root}>" * 300 + f"</{root}>" * 300,
    ):
        with pytest.raises(AnnotatorError, match=r"line \d+, column \d+"):
            opened(xml.encode())


def test_page_follows_the_reading_order_and_sets_furniture_aside():
    order = '<RegionRefIndexed index="10" regionRef="b"/><RegionRefIndexed index="9" regionRef="a"/>'
    data = page(
        f"<ReadingOrder><OrderedGroup>{order}</OrderedGroup></ReadingOrder>",
        region(line("58"), 'type="page-number"'),
        region(line("ist groß", "readingOrder {index:1;}") + line("lm", "readingOrder {index:0;}"), 'id="b"'),
        region(line("Oeſter-"), 'custom="structure {type:catch-word;}"'),
        region(line("U"), 'id="a" type="drop-capital"'),
    )
    transcript = transcribe(from_bytes("sample", data))
    assert transcript.text == "Ulm\nist groß\n"
    assert [tuple(item[1:]) for item in transcript.margins] == [("58",), ("pageNum", "58"), ("catch", "Oeſter-")]


def test_transkribus_tags_are_names():
    first = "place {offset:3; length:4; wikiData:Q1;} abbrev {offset:0; length:2;} "
    first += "person {offset:7; length:5; continued:true;}"
    second = "person {offset:0; length:6; continued:true;} boat {offset:7; length:99;}"
    document = opened(page(region(line("𝔄 Ulm Hans", first) + line("Fugger Adler", second))))
    assert names(document) == [("Ulm", "place"), ("Hans\nFugger", "person"), ("Adler", "boat")]
    assert document.names[0].attributes == {"ref": "http://www.wikidata.org/entity/Q1"}


def test_alto_keeps_words_as_printed():
    broken = '<String CONTENT="Augs" SUBS_TYPE="HypPart1" SUBS_CONTENT="Augsburg"/><HYP CONTENT="175"/>'
    data = alto(broken, strings("burg ,") + "<SP/>" + strings("Ulm"), strings("( Bern ) , Chur ."))
    assert opened(data).text == "Augs-\nburg, Ulm\n(Bern), Chur.\n"


def test_hocr_words_are_whole_and_apart():
    letters = "<span class='ocrx_word'>\n <span class='ocrx_cinfo'>z</span>\n <span class='ocrx_cinfo'>u</span></span>"
    assert opened(hocr(letters + "<span class='ocrx_word'><ins>Ulm</ins><del>Vlm</del></span>")).text == "zu Ulm\n"


def test_hocr_that_nests_too_deeply_is_not_cut_short():
    with pytest.raises(AnnotatorError, match="nests deeper"):
        opened(hocr("Ulm", "<b>" * 5000 + "Bern"))


def test_docx_reads_tables_boxes_and_notes_with_changes_accepted():
    box = f"<txbxContent><p>{run('Box')}</p></txbxContent>"
    document = opened(
        docx(
            f'<p><pPr><tabs><tab/></tabs></pPr>{run("zu ")}<r><footnoteReference w:id="2"/></r>'
            f'<del>{run("Bern")}</del><ins><r><rPr><rStyle w:val="s"/></rPr><t>Ulm</t></r></ins>'
            f"<r><Choice>{box}</Choice><Fallback>{box}</Fallback></r></p>"
            f"<tbl><tr><tc><p><hyperlink>{run('Cell')}</hyperlink><r><tab/><t>two</t></r></p></tc></tr></tbl>",
            footnotes=f'<footnote w:id="2"><p>{run(" Note")}</p></footnote>',
            styles='<style w:styleId="s"><name w:val="tei:placeName"/></style>',
        )
    )
    assert document.text == "zu Ulm\n\nNote\n\nBox\n\nCell\ttwo\n"
    assert names(document) == [("Ulm", "place")]
    assert document.markup == ((8, 12, "note"),)


def test_pdf():
    assert opened(pdf("Jeru-", "salem")).text.strip() == "Jeru-\nsalem"
    with pytest.raises(AnnotatorError, match="no text layer; run OCR"):
        opened(pdf())


@pytest.mark.parametrize(
    "rows",
    [
        "Hans B-PER|Fugger I-PER|# O|Ulm B-LOC||Bern I-LOC",
        "-DOCSTART- -X- -X- O||Hans NE B-NP I-PER|Fugger NE I-NP I-PER|# X O O|Ulm NE B-NP I-LOC|Bern NE I-NP B-LOC",
        "Hans\tB-PER|Fugger\tE-PER|#\tO|Ulm\tS-LOC|Bern\tU-GPE",
        "# source|1\tHans\tB-PER\tO|2\tFugger\tI-PER\tO|3\t#\tO\tO|4\tUlm\tB-LOC\tB-LOC|5\tBern\tB-LOC\tO",
    ],
)
def test_conll_in_its_dialects(rows):
    document = opened(rows.replace("|", "\r\n").encode())
    assert document.text.split() == ["Hans", "Fugger", "#", "Ulm", "Bern"]
    assert names(document) == [("Hans Fugger", "person"), ("Ulm", "place"), ("Bern", "place")]


def test_a_row_without_a_tag_is_reported():
    with pytest.raises(AnnotatorError, match="no tag in line 6"):
        opened(b"zu O\n" * 5 + b"Ulm\n")


def test_hipe_keeps_spacing_nesting_and_links():
    rows = "Rat\tB-org\tO\tQ7\tEndOfLine\nUlm\tI-org\tB-loc.adm\tQ7\tNoSpaceAfter\n.\tO\tO\t_\t_\n"
    document = opened(f"{HIPE}# hipe2022:document_id = a\n# hipe2022:language = de\n{rows}".encode())
    assert (document.text, document.language, document.pages) == ("Rat\nUlm.\n", "de", ((0, "a"),))
    assert names(document) == [("Rat\nUlm", "org"), ("Ulm", "place")]
    assert [len(name.attributes) for name in document.names] == [1, 0]


def test_conll_out_has_the_accepted_outer_names():
    document = Document("d", "Bischof von Würz-\nburg kam heim. Ulmer Bern")
    marked = [
        Annotation(Mention("d", 0, 22), "role"),
        Annotation(Mention("d", 12, 22), "place"),
        Annotation(Mention("d", 33, 36), "place"),
        Annotation(Mention("d", 39, 43), "place", State.PROPOSED),
    ]
    assert export_conll(document, marked).decode() == (
        "Bischof B-ROLE\nvon I-ROLE\nWürzburg I-ROLE\nkam O\nheim O\n. O\n\nUlm B-LOC\ner O\nBern O\n"
    )
    assert names_left_out(document, marked) == [marked[1]]
    crossing, relabelled = Annotation(Mention("d", 35, 38), "org"), Annotation(Mention("d", 0, 22), "title")
    assert names_left_out(document, [*marked, marked[0], crossing, relabelled]) == [relabelled, marked[1], crossing]


WORDS = st.lists(st.sampled_from(["Ulm", "ſo", "𝔄", "O", "7", ".", "Zuͤrich"]), min_size=1, max_size=3).map(" ".join)


@given(st.lists(st.tuples(WORDS, st.sampled_from(["", "place", "person", "org", "role", "date", "ship"])), min_size=1))
def test_conll_out_is_read_back(parts):
    text, marked = "", []
    for words, label in parts:
        if label:
            marked.append(Annotation(Mention("d", len(text), len(text) + len(words)), label))
        text += words + " "
    back = opened(export_conll(Document("d", text), marked))
    assert back.text.split() == text.split()
    assert names(back) == [part for part in parts if part[1]]


@pytest.mark.parametrize(
    ("name", "data", "advice"),
    [
        ("a.odt", zipped({"mimetype": "application/vnd.oasis.opendocument.text"}), "ODT.; save it as DOCX"),
        ("a.xlsx", zipped({"xl/workbook.xml": ""}), "save the sheet as CSV"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "save it as DOCX"),
        ("a.rtf", b"{\\rtf1 Ulm}", "RTF"),
        ("a.xml", b"<mets:mets/>", "METS"),
        ("a.html", b"<!DOCTYPE html><p>Ulm", "save it as plain text"),
        ("a.tsv", b"#FORMAT=WebAnno TSV 3.3\n", "export the document as CoNLL"),
        ("a.csv", b"file,year\n", "as the catalogue"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_refused_by_name(name, data, advice):
    with pytest.raises(AnnotatorError, match=advice):
        from_bytes(name, data)


# For each folder of real files, words that one of them holds, or the name by which all are refused.
READ = {
    **{"page": "Aufklaͤrung iſt der", "alto": "disinter-\n", "hocr": "verbun\xad\nden", "docx": "Ansitz Gethreuenstain"},
    **{"conll-hipe": "(8. Jän.) ward\n", "hathitrust": "BAILEY & DELORU", "pdf": "inportu-\nne"},
}
REFUSED = {
    **{"mets": "METS", "htrc-ef": "Extracted Features", "odt": "ODT", "recogito": "Recogito", "uima-xmi": "UIMA"},
    **{"webanno-tsv": "WebAnno", "marc": "MARC", "marcxml": "MARCXML", "geonames": "GeoNames"},
    "linked-places": "Linked Places",
}


@pytest.mark.parametrize("folder", READ)
def test_real_files_are_read(corpora, folder):
    files = [file for file in (corpora / "formats" / folder).iterdir() if file.name != "scan_without_text.pdf"]
    documents = [read(load(file), "d") for file in files]
    for document in documents:
        check_offsets(document)
    assert any(READ[folder] in document.text for document in documents)


@pytest.mark.parametrize("folder", REFUSED)
def test_real_files_are_refused_by_name(corpora, folder):
    for file in (corpora / "formats" / folder).iterdir():
        with pytest.raises(AnnotatorError, match=f" is .*{REFUSED[folder]}.*; "):
            load(file)
