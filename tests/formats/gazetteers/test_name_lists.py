import json
import zipfile

import pytest

from annotator.errors import AnnotatorError
from annotator.formats.gazetteers.coordinates import read_angles, read_point
from annotator.formats.gazetteers.name_lists import GazetteerEntry, read_gazetteer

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
    def read(name, text, encoding="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_gazetteer(tmp_path / name, **options)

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


def feature(geometry, **properties):
    return json.dumps({"type": "Feature", "properties": {"name": "Brest", **properties}, "geometry": geometry})


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"name;{headings}\nBrest;-4.5;48.25\n"
            for headings in (
                *("x;y", "POINT_X;POINT_Y", "Lon (WGS84);Lat (WGS84)", "decimalLongitude;decimalLatitude"),
                *("reprLong;reprLat", "geogr. Länge;geogr. Breite", "Longitud;Latitud", "lon_dd;lat_dd"),
            )
        ),
        "name,lat,lon,x,y\nBrest,48.25,-4.5,700,900\n",
        "name;Koordinaten\nBrest;48° 15′ N, 4° 30′ W\n",
        "name;coord\nBrest;Point(-4.5 48.25)\n",
        "name;geometry\nBrest;POINT Z (-4.5 48.25 30)\n",
        "name\twkt\nBrest\tSRID=4326;MULTIPOINT ((-4 48), (-5 +48.5))\n",
        feature({"type": "Point", "geowkt": "POINT(-4.5 48.25)"}),
        feature({"geometries": [{"geowkt": "POINT EMPTY"}, {"geowkt": "LINESTRING(-4 48, -5 48.5)"}]}),
        feature(None, title=None, Latitude=48.25, Longitude=-4.5),
    ],
)
def test_positions_however_they_are_given(read, text):
    assert read("a.txt", text, warn=pytest.fail) == [GazetteerEntry(("Brest",), 48.25, -4.5)]


@pytest.mark.parametrize(
    ("lons", "middle"),
    [((172, 180, -180, -176), 178), ((178, -170), -176), ((176, 190), -177), ((-10, 30), 10), ((-180, 180), 0)],
)
def test_a_shape_may_cross_the_antimeridian(read, lons, middle):
    wkt = f"LINESTRING({', '.join(f'{lon} 52' for lon in lons)})"
    for geometry in ({"coordinates": [[lon, 52] for lon in lons]}, {"geowkt": wkt}):
        assert read("a.geojson", feature(geometry))[0][1:3] == (52, middle)


def test_language_tags_are_no_part_of_a_name(read):
    text = "title\tvariants\nWien@de-AT\tWienn@de-1901;Beč@sr-Latn-RS;Viena@es-419; Vienne@fr \n"
    assert read("a.tsv", text)[0].names == ("Wien", "Wienn", "Beč", "Viena", "Vienne")
    assert read("a.json", feature(None, variants=["Brestum@la-x-medieval"]))[0].names == ("Brest", "Brestum")


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("name,x,y\nChur,9,46\nBern,2600000,1200000\n", "under 'y' and 'x' in line 3"),
        ("name,Easting,Northing\nBern,2600000,1200000\n", "'Easting' and 'Northing'"),
        ("name,lat\nBern,46.9\n", "no positions were read"),
        ("name,lat,lon\nBern,46.9,\n", "half a position was left out: line 2"),
        ("name,lat,lon\nBern,,\n,46.9,7.4\n", "without a name were left out: line 3"),
        ("name,population\nBern,1.5 Mio\n", "'1.5 Mio' at line 2"),
        (feature(None) + feature(None, name=None), "without a name were left out: feature 2"),
    ],
)
def test_what_is_not_read_is_reported(read, text, warning):
    said = []
    assert {entry[1:3] for entry in read("a.txt", text, warn=said.append)} == {(None, None)}
    assert warning in "".join(said)


@pytest.mark.parametrize("shape", ["near Bern", "POINT(7.4)", "SRID=2056;POINT(7 46)", "LINESTRING(7 46, 8)"])
def test_a_shape_that_is_not_understood_is_refused(read, shape):
    with pytest.raises(AnnotatorError, match=r"line 2: .* is no position"):
        read("a.tsv", f"name\tgeowkt\nBern\t{shape}\n")


@pytest.mark.parametrize(
    ("lat", "lon"),
    [
        *(("12°30′S", "7°15′36″E"), ("12º 30' S", "7º 15' 36'' Ost"), ("S 12.5", "E 7,26"), ("-12:30", "7:15:36")),
        *(("12 30 S", "7 15 36 E"), ("12d30mS", "7d15m36sE"), ("-12°30", "7°15.6’"), ("−12,5°", "+7.26")),
    ],
)
def test_degrees_are_read_alike_in_two_cells_and_in_one(lat, lon):
    assert read_point("", lat, lon) == read_angles(f"{lat}, {lon}") == read_angles(f"{lat} {lon}") == (-12.5, 7.26)


@pytest.mark.parametrize(
    ("lat", "lon"),
    [("12°60′N", "7"), ("12°5′61″", "7"), ("12.5°30′", "7"), ("12°E", "7°N"), ("-12 N", "7"), ("12 N", "7°15′O")],
)
def test_degrees_are_refused_alike_in_two_cells_and_in_one(lat, lon):
    assert read_angles(f"{lat}; {lon}") is None
    with pytest.raises(AnnotatorError, match="is no l"):
        read_point("", lat, lon)


@pytest.mark.parametrize(
    ("headings", "cells", "position"),
    [
        ("lat,N/S,lon,E/W", "12.5,S,77.25,W", (-12.5, -77.25)),
        ("lat_deg,lat_min,lat_dir,lon_deg,lon_min,lon_dir", "12,30,S,77,15,W", (-12.5, -77.25)),
        ("LatD,LatM,LatS,LonD,LonM,LonS", "12,29,24,77,14,24", (12.49, 77.24)),
        ("lat,lon,lat_min,lat_max", "12,77,11,13", (12, 77)),
        ("lat,NS,lon,EW", ",S,,W", (None, None)),
    ],
)
def test_an_angle_in_several_columns(read, headings, cells, position):
    [entry] = read("a.csv", f"name,{headings}\nLima,{cells}\n")
    assert (entry.lat, entry.lon) == position


def test_a_column_with_the_longitude_first_is_reported(read):
    said = []
    read("a.csv", "name;lonlat\nLima;-77.2,-12.5\n", warn=said.append)
    assert "'lonlat'" in said[0]
