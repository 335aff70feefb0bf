import io
import zipfile

import pytest

from annotator.errors import AnnotatorError
from annotator.formats import ReadOptions, Source, from_bytes, load, read
from annotator.formats.catalogues import read_catalogue
from annotator.formats.gazetteers.name_lists import read_gazetteer
from annotator.formats.registry import transcribe
from annotator.formats.signatures import PAGES_MARK

FILLER = "and so we went on our way to the next town"
HOCR = '{}<html><head>{}</head><body><div class="ocr_page"><span class="ocr_line">{}</span></div></body></html>'


def with_stray(word, end="\n"):
    return f"name{end}{word} {FILLER}{end}the king".encode() + b"\x92s " + FILLER.encode()


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "word", ["Görlitz", "Meiſſen", "Mu\u0364nster", "“York”", "Ἀθῆναι", "Москва", "Brașov", "北京"]
)
def test_utf8_with_a_stray_byte_is_refused_with_its_line(word, end):
    with pytest.raises(AnnotatorError, match="line 3 \\(“the king\ufffds and"):
        from_bytes("a.txt", with_stray(word, end))


@pytest.mark.parametrize("reader", [read_catalogue, read_gazetteer, lambda path: read(load(path.parent), "pages")])
def test_so_are_tables_and_pages(tmp_path, reader):
    (tmp_path / "1.txt").write_bytes(with_stray("Görlitz"))
    with pytest.raises(AnnotatorError, match="line 3"):
        reader(tmp_path / "1.txt")


def test_what_a_project_has_stored_is_still_read():
    data, packed = with_stray("Görlitz"), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.comment = PAGES_MARK
        archive.writestr("1.txt", data)
    for stored in (Source("a.txt", data, "text", ReadOptions("cp1252")), Source("a", packed.getvalue(), "pages")):
        assert "GÃ¶rlitz" in transcribe(stored).text


@pytest.mark.parametrize(
    "words",
    ["„Gruß“", "«\xa0l’été\xa0»", "CAFÉ’S thé", "SÃO JOÃO", "“IRMÃ” é", "”PÅ” är", "«está…»", "Île", "voilà\xa0» ÉTÉ…"],
)
def test_windows_1252_is_not_taken_for_damaged_utf8(words):
    text = f"{FILLER} {words} {FILLER} {FILLER}"
    assert read(from_bytes("a.txt", text.encode("cp1252")), "a").text == text


@pytest.mark.parametrize(
    ("prolog", "meta", "encoding", "word"),
    [
        ("", '<meta charset="ISO-8859-2">', "iso8859-2", "Wrocław"),
        ("", "<meta http-equiv='Content-Type' content='text/html;charset=windows-1251'/>", "cp1251", "Псков"),
        ('<?xml version="1.0" encoding="windows-1250"?>', "", "cp1250", "Třebíč"),
        ("", '<meta charset="iso-8859-1">', "cp1252", "Bœuf"),
        ("", '<meta charset="iso-8859-2">', "utf-8", "Wrocław"),
    ],
)
def test_a_declared_encoding_is_heeded(tmp_path, prolog, meta, encoding, word):
    (tmp_path / "1.hocr").write_bytes(HOCR.format(prolog, meta, word).encode(encoding))
    for path in (tmp_path / "1.hocr", tmp_path):
        document = read(load(path), "a")
        assert (document.text.strip(), document.warnings) == (word, ())


@pytest.mark.parametrize(
    ("encoding", "word", "shown"), [("mac_roman", "Lübeck", "LŸbeck"), ("cp1250", "Přerov", "Pøerov")]
)
def test_an_assumed_encoding_is_said_with_a_word_to_check(tmp_path, encoding, word, shown):
    path, said = tmp_path / "1.txt", []
    path.write_bytes(f"file,year,name\nfirst volume,1702,the town of {word}\n".encode(encoding))
    read_catalogue(path, warn=said.append)
    read_gazetteer(path, warn=said.append)
    said += [*read(load(path), "a").warnings, *read(load(tmp_path), "a").warnings]
    assert len(said) == 4
    assert all("Windows-1252" in each and f"“{shown}” in line 2" in each for each in said)
    for named in (encoding, "cp1252"):
        assert not read(load(path, ReadOptions(named)), "a").warnings


@pytest.mark.parametrize(
    "xml",
    [
        "<TEI><text><body><p>{}</p></body></text></TEI>",
        "<PcGts><Page><TextRegion><TextEquiv><Unicode>{}</Unicode></TextEquiv></TextRegion></Page></PcGts>",
    ],
)
def test_utf8_under_another_declaration_is_said(xml):
    text = '<?xml version="1.0" encoding="ISO-8859-1"?>\n' + xml.format("Görlitz")
    [warning] = read(from_bytes("a.xml", text.encode()), "a").warnings
    assert "“GÃ¶rlitz” in line 2" in warning
    assert not read(from_bytes("a.xml", text.encode("latin-1")), "a").warnings
