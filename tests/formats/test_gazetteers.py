import json
import zipfile

import pytest

from annotator.errors import AnnotatorError
from annotator.formats.coordinates import read_point
from annotator.formats.gazetteers import GazetteerEntry, read_gazetteer

DUMP = '7\tKöln\tKoeln\tCGN,"Collen",Köln\t50.5\t7\tP\tPPL\tDE\t\t07\t\t\t\t900\t\t50\tEurope/Berlin\t2020-01-01\n'
COLOGNE = GazetteerEntry(("Köln", "Collen"), 50.5, 7.0, "p1")
FEATURE = {
    "@id": "p1",
    "properties": {"title": "Köln"},
    "names": [{"toponym": "Collen"}],
    "geometry": {"geometries": [{"coordinates": []}, {"coordinates": [[[6, 50], [8, 50], [8, 51]]]}]},
}


@pytest.fixture
def read(tmp_path):
    def read(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_gazetteer(tmp_path / name)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "name,variants,lat,lon,id\nKöln,Collen,50.5,7,p1\n"),
        ("a.csv", "Meine Orte\r\n\r\nID;Ort;Varianten;Breite;Länge\r\np1;Köln;Collen|Köln;50,5;7,0\r\n"),
        ("a.tsv", "id\ttitle\ttitle_source\tvariants\tlat\tlon\tgeowkt\np1\tKöln\tX\tCollen@de\t\t\tPOINT(7 50.5)\n"),
        ("a.json", json.dumps({"features": [FEATURE]}, ensure_ascii=False)),
        ("a.jsonl", json.dumps(FEATURE) + "\n"),
    ],
)
def test_one_place_in_each_format(read, name, text, encoding):
    assert read(name, text, encoding) == [COLOGNE]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "# towns\nKöln\r\n\r\n Frankfurt, Oder \nOrt\n"),
        ("a.csv", 'Köln\n"Frankfurt, Oder"\nOrt\n'),
        ("a.csv", 'Towns\n""\nName\nKöln\nFrankfurt, Oder\nOrt\n'),
    ],
)
def test_word_lists(read, name, text):
    assert [entry.names for entry in read(name, text)] == [("Köln",), ("Frankfurt, Oder",), ("Ort",)]


def test_a_geonames_dump_as_it_is_downloaded(tmp_path):
    with zipfile.ZipFile(tmp_path / "DE.zip", "w") as archive:
        archive.writestr("readme.txt", "About the dump")
        archive.writestr("DE.txt", DUMP)
    assert read_gazetteer(tmp_path / "DE.zip") == [
        GazetteerEntry(("Köln", "Koeln", '"Collen"'), 50.5, 7, "https://sws.geonames.org/7/", "PPL", "DE", 900)
    ]


@pytest.mark.parametrize(
    ("written", "degrees"),
    [("−1,5", -1.5), ("1°30′S", -1.5), ("N 1° 30' 36\"", 1.51), ("1.5e1", 15), ("n/a", None), ("NaN", None)],
)
def test_degrees(written, degrees):
    assert read_point("", written, "0").lat == pytest.approx(degrees)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "name,lat,lon\nUlm,48.4,9.9\nKöln,505,7\n", "line 3: '505' is no latitude"),
        ("a.csv", "Ulm,48.4,9.9\n", "none is headed 'name'"),
        ("a.txt", "Ulm\t48.4\t9.9\n", "none is headed 'name'"),
        ("a.txt", "\n", "no names"),
        ("a.xml", "<TEI/>", "not a list of names"),
        ("a.json", '{"features": [\n}', "line 2, column 1"),
        ("a.json", '{"a": 1}', "not Linked Places"),
        pytest.param("a.json", "[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_refusals(read, name, text, cause):
    with pytest.raises(AnnotatorError, match=cause):
        read(name, text)


def test_real_gazetteers_lose_no_row(corpora):
    for pattern, header in (("geonames/*", 0), ("linked-places/*", 1)):
        files = list((corpora / "formats").glob(pattern))
        assert files
        for file in files:
            rows = [line for line in file.read_bytes().splitlines() if line.strip() and not line.startswith(b"#")]
            assert len(read_gazetteer(file)) == len(rows) - header
