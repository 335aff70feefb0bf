"""What is particular to each reader. All samples are ours."""

import pytest

from annotator.errors import AnnotatorError
from annotator.formats import from_bytes
from annotator.formats.registry import transcribe
from tests.formats.samples import (
    HIPE,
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
    strings,
)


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
