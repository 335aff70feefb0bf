"""Reading order, and what is not running text, in the formats that have a layout. All samples are ours."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from annotator.formats import export_tei, from_bytes, read
from annotator.formats.registry import transcribe
from annotator.formats.transcript import Furniture
from tests.formats.samples import (
    alto_page,
    docx,
    hocr_block,
    hocr_page,
    line,
    names,
    opened,
    page,
    page_block,
    pdf,
    region,
    run,
    text_block,
    volume,
)


def paragraphs(data):
    return opened(data).text.strip().split("\n\n")


def furniture(data):
    return [item[1:] for item in transcribe(from_bytes("sample", data)).margins if isinstance(item, Furniture)]


TYPES = {
    "text": ("paragraph", "MainZone#1", "ocr_par"),
    "head": ("header", "Running Title", "ocr_header"),
    "foot": ("footer", "footer", "ocr_footer"),
    "note": ("marginalia", "MarginTextZone:note", "ocr_textfloat"),
    "caption": ("caption", "GraphicZone", "ocr_caption"),
}
ALTO_TAGS = "".join(f'<OtherTag ID="{role}" LABEL="{kinds[1]}"/>' for role, kinds in TYPES.items())
WRITERS = {
    "page": lambda blocks: page(*(page_block(text, TYPES[role][0]) for role, text in blocks)),
    "alto": lambda blocks: alto_page(
        "".join(text_block(text, f'TAGREFS="{role}"') for role, text in blocks), f"<Tags>{ALTO_TAGS}</Tags>"
    ),
    "hocr": lambda blocks: hocr_page("".join(hocr_block(text, TYPES[role][2]) for role, text in blocks)),
}
every_writer = pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)


@every_writer
@given(between=st.lists(st.sampled_from(["head", "foot", "note", "caption", "turn"]), max_size=6))
def test_nothing_that_stands_between_its_parts_splits_a_word(write, between):
    pages = [[("text", "nous allons à Car-")]]
    for count, role in enumerate(between):
        if role == "turn":
            pages.append([])
        else:
            pages[-1].append((role, f"aparté {count}"))
    pages[-1].append(("text", "cassonne demain."))
    data = volume(*map(write, pages))
    asides = [f"aparté {count}" for count, role in enumerate(between) if role in ("note", "caption")]
    assert paragraphs(data) == ["nous allons à Car-\ncassonne demain.", *asides]
    assert len(furniture(data)) == between.count("head") + between.count("foot")


@every_writer
def test_a_note_follows_its_paragraph_and_keeps_its_page(write):
    first = [("note", "Siege"), ("text", "They came to Don-")]
    data = volume(write(first), write([("text", "caster."), ("text", "Then home.")]))
    source = from_bytes("sample", data)
    document = read(source, "d")
    assert paragraphs(data) == ["They came to Don-\ncaster.", "Siege", "Then home."]
    assert [document.page_at(document.text.index(word)) for word in ("Don", "caster", "Siege", "Then")] == list("1212")
    root = etree.fromstring(export_tei(source, document, []))
    first_page, _ = root.iter("{*}pb")
    [note] = root.iterfind(".//*[@corresp]")
    assert (note.text, note.get("corresp")) == ("Siege", "#" + first_page.xpath("string(@xml:id)"))


def test_a_footnote_goes_on_overleaf():
    first = page(page_block("Fin."), page_block("1 Voir Mont-", "footnote"))
    second = page(page_block("Suite."), page_block("pellier.", "footnote-continued"))
    assert paragraphs(volume(first, second)) == ["Fin.", "1 Voir Mont-\npellier.", "Suite."]


@every_writer
@pytest.mark.parametrize(
    ("first", "second", "aside"),
    [
        (["naar Har-", "Anno 1602"], ["derwijk"], "Anno 1602"),
        (["naar Har-\n*) Zie boven,\nbladzijde 3."], ["derwijk"], "*) Zie boven,\nbladzijde 3."),
        (["naar Har-"], ["14 Reisverhaal\nderwijk"], "14 Reisverhaal"),
        (["naar Har-\n25\nderwijk"], [], "25"),
    ],
)
def test_what_has_no_type_is_set_aside_inside_a_word(write, first, second, aside):
    pages = (write([("text", text) for text in texts]) for texts in (first, second))
    assert paragraphs(volume(*pages)) == ["naar Har-\nderwijk", aside]


@every_writer
def test_a_compound_over_a_page_turn_loses_no_line(write):
    data = volume(write([("text", "à Saint-")]), write([("text", "Malo avec\nses gens")]))
    assert paragraphs(data) == ["à Saint-\nMalo avec\nses gens"]


def test_untyped_heads_are_found_beside_tags_and_headings():
    texts = ["Da zog er gen Lin-", "dau und gen Ravens-", "burg heim"]
    pages = [page(page_block("Chronica der Stadt"), page_block(text)) for text in texts]
    pages.append(page(page_block("Ende", "heading"), region(line("Isny", "place {offset:0; length:4;}"))))
    assert paragraphs(volume(*pages)) == ["\n".join(texts), "Ende", "Isny"]


def test_cells_join_no_word():
    cells = "".join(f"<TableCell>{line(text)}</TableCell>" for text in ("Korn-", "item"))
    assert paragraphs(page(f"<TableRegion>{cells}</TableRegion>")) == ["Korn-", "item"]
    cells = f"<tc><p>{run('Korn-')}</p></tc><tc><p>{run('item Ger-')}</p><p>{run('ste')}</p></tc>"
    assert paragraphs(docx(f"<tbl><tr>{cells}</tr></tbl>")) == ["Korn-", "item Ger-\nste"]


def test_lines_may_have_types_of_their_own():
    lines = line("gen Mem-") + line("oben", "structure {type:InterlinearLine;}") + line("mingen")
    data = page(region(lines + line("und", "structure {type:catch-word;}")))
    assert (paragraphs(data), furniture(data)) == (["gen Mem-\nmingen", "oben"], [("catch", "und")])


def test_page_regions_may_give_their_own_order():
    regions = (region(line(text), f'id="{text}" custom="readingOrder {{index:{text};}}"') for text in "201")
    assert paragraphs(page(*regions)) == list("012")


def test_page_lines_without_an_index_follow_their_regions_text():
    lines = line("Tübin-") + line("heim") + line("gen") + "<TextEquiv><Unicode>Tübin-\ngen\nheim</Unicode></TextEquiv>"
    assert paragraphs(page(region(lines))) == ["Tübin-\ngen\nheim"]


def box(left, top, width=400, height=40):
    return f'HPOS="{left}" VPOS="{top}" WIDTH="{width}" HEIGHT="{height}"'


def test_an_initial_begins_the_line_beside_it():
    blocks = text_block("Y", 'TAGREFS="i"', box(0, 100, 80, 90))
    blocks += text_block("Chapter", "", box(0, 0)) + text_block("ork fell", "", box(90, 100))
    data = alto_page(blocks, '<Tags><OtherTag ID="i" LABEL="DropCapitalZone"/></Tags>')
    assert paragraphs(data) == ["Chapter", "York fell"]


@given(st.permutations(range(5)))
def test_alto_follows_its_links(order):
    blocks = (text_block(f"w{rank}", f'ID="b{rank}" IDNEXT="b{rank + 1}"') for rank in order)
    assert paragraphs(alto_page("".join(blocks))) == [f"w{rank}" for rank in range(5)]


def test_alto_links_lead_through_pictures_and_composed_blocks_and_may_circle():
    blocks = f'<ComposedBlock ID="c" IDNEXT="z">{text_block("Two")}{text_block("Three")}</ComposedBlock>'
    blocks += text_block("Four", 'ID="z"') + '<Illustration ID="i" IDNEXT="c"/>' + text_block("One", 'IDNEXT="i"')
    blocks += text_block("Five", 'ID="x" IDNEXT="y"') + text_block("Six", 'ID="y" IDNEXT="x"')
    assert paragraphs(alto_page(blocks)) == ["One", "Two", "Three", "Four", "Five", "Six"]


@pytest.mark.parametrize(
    "order",
    [
        '<ElementRef REF="outer"/><ElementRef REF="b"/>',
        '<ElementRef REF="a b"/>',
        '<OrderedGroup REF="a"><ElementRef REF="la"/></OrderedGroup><ElementRef REF="lb"/>',
        '<ElementRef REF="s"/><ElementRef REF="b"/><ElementRef REF="s"/>',
    ],
)
def test_alto_reading_order_names_blocks_lines_or_words(order):
    first = '<TextBlock ID="a"><TextLine ID="la"><String ID="s" CONTENT="One"/></TextLine></TextBlock>'
    blocks = text_block("Two", 'ID="b"', 'ID="lb"') + f'<ComposedBlock ID="outer">{first}</ComposedBlock>'
    data = alto_page(blocks, f"<ReadingOrder><OrderedGroup>{order}</OrderedGroup></ReadingOrder>")
    assert paragraphs(data) == ["One", "Two"]


def test_alto_margins():
    data = alto_page(
        f"<TopMargin>{text_block('Annals')}{text_block('17')}</TopMargin>"
        f"<LeftMargin>{text_block('A fire', '', box(0, 210, 90))}</LeftMargin>"
        f"<BottomMargin>{text_block('Vol. II')}{text_block('* See Stow.')}</BottomMargin>"
        f"<PrintSpace>{''.join(text_block(f'Text {n}', '', box(100, 100 * n)) for n in (1, 2, 3))}</PrintSpace>"
    )
    assert paragraphs(data) == ["Text 1", "Text 2", "A fire", "Text 3", "* See Stow."]
    assert furniture(data) == [("header", "Annals"), ("pageNum", "17"), ("footer", "Vol. II")]
    assert opened(data).pages == ((0, "17"),)


def test_alto_names():
    tags = '<NamedEntityTag ID="a" TYPE="Person" LABEL="Jan Hus" URI="https://example.org/7"/>'
    tags += '<NamedEntityTag ID="LOC1" LABEL="Praha"/><NamedEntityTag ID="c" LABEL="Location"/>'
    lines = '<TextLine><String CONTENT="(Jan" TAGREFS="a"/></TextLine><TextLine><String CONTENT="Hus)," TAGREFS="a"/>'
    lines += '<String CONTENT="Brno." TAGREFS="c"/></TextLine>'
    lines += '<TextLine><String CONTENT="kde Praha leží" TAGREFS="LOC1"/></TextLine>'
    document = opened(alto_page(f"<TextBlock>{lines}</TextBlock>", f"<Tags>{tags}</Tags>"))
    assert names(document) == [("Jan\nHus", "person"), ("Brno", "place"), ("Praha", "place")]
    assert document.names[0].attributes == {"ref": "https://example.org/7"}


def test_tesseracts_headings_are_text():
    data = hocr_page(hocr_block("Of Kent", line_kind="ocr_header") + hocr_block("It lies east."))
    assert paragraphs(data) == ["Of Kent", "It lies east."]


def test_hocr_order_initials_and_breaks():
    data = hocr_page(
        hocr_block("Sec-<br>ond", title="order 2")
        + hocr_block("<span class='ocr_dropcap'>F</span>irst one", title="bbox 0 0 9 9; order 1")
    )
    assert paragraphs(data) == ["First one", "Sec-\nond"]


RAISED = '<r><rPr><vertAlign w:val="superscript"/></rPr><t>12</t></r>'


@pytest.mark.parametrize(
    "data",
    [
        page(region(line("Gent12", "textStyle {offset:4; length:2; superscript:true;}"))),
        alto_page(
            '<TextBlock><TextLine><String CONTENT="Gent"/><String CONTENT="12" STYLE="superscript"/><SP/>'
            "</TextLine></TextBlock>"
        ),
        hocr_page(hocr_block("<span class='ocrx_word'>Gent<sup>12</sup></span>")),
        docx(f"<p>{run('Gent')}{RAISED}</p>"),
        pdf("Gent) Tj /F 7 Tf 5 Ts (12"),
    ],
    ids=["page", "alto", "hocr", "docx", "pdf"],
)
def test_raised_digits_stay_raised(data):
    assert paragraphs(data) == ["Gent¹²"]


@pytest.mark.parametrize(
    "data",
    [
        page(region(line("Gentb Capt", "textStyle {offset:4; length:1; superscript:true;}"))),
        hocr_page(hocr_block("<span class='ocrx_word'>Gent<sup>b</sup></span> Cap<sup>t</sup>")),
        docx(f"<p>{run('Gent')}{RAISED.replace('12', 'b')}{run(' Cap')}{RAISED.replace('12', 't')}</p>"),
    ],
    ids=["page", "hocr", "docx"],
)
def test_a_raised_letter_that_marks_a_note_stays_raised(data):
    assert paragraphs(data) == ["Gentᵇ Capt"]


def test_tesseracts_letters_and_choices_make_whole_words():
    def word(inner):
        return f"<span class='ocrx_word'>{inner}</span>"

    spelt = [
        word("".join(f" <span class='ocrx_cinfo'>{letter}</span>" for letter in each)) for each in ("naer", "Gent")
    ]
    choices = "<span class='ocrx_cinfo' id='lstm_choices_1_3_1'><span class='ocrx_cinfo' id='choice_1'>c</span></span>"
    assert paragraphs(hocr_page(hocr_block("".join([*spelt, word(f"toe{choices}")])))) == ["naer Gent toe"]


def test_a_space_before_the_hyphen_keeps_a_note_out_of_the_word():
    data = page(region(line("Mid ¬")) + region(line("Nota"), 'type="marginalia"') + region(line("delburg")))
    assert paragraphs(data) == ["Mid ¬\ndelburg", "Nota"]


def test_a_pdf_has_only_those_digits_raised_that_stand_higher():
    data = pdf("A4 and 125000 in 1650) Tj /F 7 Tf 5 Ts (3")
    assert paragraphs(data) == ["A4 and 125000 in 1650³"]


@pytest.mark.parametrize(
    "properties",
    [
        '<framePr w:dropCap="drop"/>',
        '<framePr w:dropCap="margin"/>',
        '<pStyle w:val="initial"/>',
        "<rPr><del/></rPr>",
        "<rPr><moveFrom/></rPr>",
        "<rPr><vanish/><specVanish/></rPr>",
    ],
)
def test_docx_paragraphs_that_do_not_end(properties):
    styles = '<style w:styleId="initial"><pPr><framePr w:dropCap="drop"/></pPr></style>'
    for first, second in ("E", "ly fell"), ("At ", "Ely"):
        body = f"<p><pPr>{properties}</pPr>{run(first)}</p><p>{run(second)}</p><p>{run('Next')}</p>"
        assert paragraphs(docx(body, styles=styles)) == [first + second, "Next"]


def test_docx_marks_notes_boxes_and_hidden_text_split_no_word():
    mark = '<r><footnoteReference w:customMarkFollows="1" w:id="2"/><t>a</t></r>'
    hidden = "<r><rPr><vanish/></rPr><t>check</t></r>"
    box = f"<r><txbxContent><p>{run('Box')}</p></txbxContent></r>"
    body = f"<p>{run('Wor')}{mark}{hidden}{run('ces-')}{box}</p><p>{run('ter')}</p>"
    data = docx(body, footnotes=f'<footnote w:id="2"><p>{run("Note")}</p></footnote>')
    assert paragraphs(data) == ["Worces-\nter", "Note", "Box"]


def test_docx_attributes_are_no_text():
    tagged = '<r><rPr><rStyle w:val="s"/></rPr><t>Bath&lt;ref=https://example.org/b&gt;</t></r>'
    styles = '<style w:styleId="s"><name w:val="tei:placeName"/></style>'
    document = opened(docx(f"<p>{tagged}{run(' lies')}</p>", styles=styles))
    assert (document.text, document.names[0].attributes) == ("Bath lies\n", {"ref": "https://example.org/b"})
