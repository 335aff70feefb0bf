import gzip

import pymarc
import pytest

from annotator.errors import AnnotatorError
from annotator.formats import containers
from annotator.formats.catalogues import Record, id_key, read_catalogue


def record(dates="s1678    ", *extra):
    made = pymarc.Record(leader="00000nam a2200000 a 4500")
    made.add_field(pymarc.Field("001", data=" 42 "), pymarc.Field("008", data=f"880525{dates}".ljust(33) + "p ger d"))
    for tag, second, code, value in [("245", "0", "a", "Zu\u0308rich /"), ("100", " ", "d", "1613-1674."), *extra]:
        made.add_field(pymarc.Field(tag, pymarc.Indicators(" ", second), [pymarc.Subfield(code, value)]))
    return made


def as_marc(*records):
    return b"\n".join(made.as_marc() for made in records)


def as_xml(*records):
    wrapped = (b"<record>" + pymarc.record_to_xml(made, namespace=True) + b"</record>" for made in records)
    return b"<ListRecords>" + b"".join(wrapped) + b"</ListRecords>"


@pytest.fixture
def read(tmp_path):
    def read(data, id_field=None, name="catalogue"):
        (tmp_path / name).write_bytes(data)
        return read_catalogue(tmp_path / name, id_field)

    return read


either = pytest.mark.parametrize("written", [as_marc, as_xml])


@either
def test_records_are_read_across_the_pieces_of_a_file(read, written, monkeypatch):
    monkeypatch.setattr(containers, "_CHUNK", 101)
    expected = Record(("42",), "Zürich", "1678", 1678, 1678, "poetry", "", 1613, 1674)
    assert read(gzip.compress(written(*[record()] * 3)), name="all.gz") == [expected] * 3


@either
@pytest.mark.parametrize(
    ("dates", "imprints", "years"),
    [
        ("s18uu    ", [], (1800, 1899)),
        ("s18uu    ", [("260", " ", "c", "[185-?]")], (1850, 1859)),
        ("q16701680", [], (1670, 1680)),
        ("m19079999", [], (1907, None)),
        ("r19781650", [], (1978, 1978)),
        ("s9999    ", [("260", " ", "c", "1703.")], (1703, 1703)),
        ("         ", [("264", "4", "c", "©1690"), ("264", "1", "c", "[1678?]")], (1678, 1678)),
        ("nuuuuuuuu", [("260", " ", "c", "[n.d.]")], (None, None)),
    ],
)
def test_years_of_marc(read, written, dates, imprints, years):
    [found] = read(written(record(dates, *imprints)))
    assert (found.earliest, found.latest) == years


@either
def test_the_id_can_be_chosen(read, written):
    data = written(record("s1678    ", ("974", " ", "u", "hvd.1"), ("852", " ", "j", "Gb 7")))
    assert read(data)[0].ids == ("42", "hvd.1")
    assert read(data, "852$j")[0].ids == ("Gb 7",)
    with pytest.raises(AnnotatorError, match=r"has an id in 999\$a"):
        read(data, "999$a")


def test_marc8(read):
    data = as_marc(record()).replace("u\u0308r".encode(), b"\xe8urr").replace(b"nam a", b"nam  ")
    assert read(data)[0].title == "Zürrich"


def test_a_sheet(read):
    data = "Signatur;Datei;Jahr;Titel;Autor\r\n007;a.txt;[167-?];Köln;Merian, M., 1593-1650\r\n".encode("cp1252")
    assert read(data) == [Record(("a.txt",), "Köln", "[167-?]", 1670, 1679, "", "Merian, M., 1593-1650", 1593, 1650)]
    assert read(data, "signatur")[0].ids == ("007",)
    assert [found.year for found in read(b"file,year\na,1650\nb,18uu\nc,\n")] == [1650, None, None]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"a.txt,1650\n", "headings 'file' and 'year'"),
        (b"file,year\n", "no records"),
        (b"file,date\na,28623\n", "28623 as the year in line 2"),
        (b"PK\x03\x04 xl/workbook.xml", "save the sheet as CSV"),
        (b"<TEI/>", "no records"),
        (as_marc(record(), record())[:-9], "breaks off in record 2"),
        (as_marc(record()) + b"rubbish\x1d", "damaged at record 2"),
        (as_xml(record())[:-9], "line 1, column"),
        (b'<!DOCTYPE record [<!ENTITY x SYSTEM "other.txt">]><record>&x;</record>', "not well-formed"),
    ],
)
def test_refusals(read, data, cause):
    with pytest.raises(AnnotatorError, match=cause):
        read(data)


def test_ids_match_file_names():
    assert id_key("loc.ark:/13960/t33") == id_key("LOC.ark+=13960=t33.zip")
    assert id_key("shelf\\Köln") == id_key("shelf/Ko\u0308ln.txt.xz")
    assert id_key("hvd.1") != id_key("hvd.2")


def test_real_records_agree_with_pymarc(corpora):
    files = sorted((corpora / "formats").glob("marc*/*"))
    assert files
    for file in files:
        peers = pymarc.parse_xml_to_array(file) if file.suffix == ".xml" else pymarc.MARCReader(file.read_bytes())
        for ours, theirs in zip(read_catalogue(file), peers, strict=True):
            assert ours.ids[0] == theirs["001"].data.strip()
            assert id_key(ours.title) in id_key(theirs["245"]["a"])
