import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.errors import AnnotatorError
from annotator.formats.csv_export import csv_bytes, write_csv
from annotator.formats.csv_import import clean_cell, find_table


def cells(text):
    table = find_table("t.csv", text, {"name": ["name"], "year": ["year"]}, ["name", "year"])
    return [(table.value(row, "name"), table.value(row, "year")) for row in table.rows]


@pytest.mark.parametrize(
    "text",
    [
        'name,year\n"Ulm, Donau",1650\nKöln,1701\n',
        "Name;YEAR \r\nUlm, Donau;1650\r\n\r\n;\r\nKöln;1701",
        "year\tname\r1650\tUlm, Donau\r1701\tKo\u0308ln\r",
        "sep=;\nname;year;\nUlm,\xa0Donau;1650;\nKöln;1701;\nTotal;3351;\n",
        'My books\nExported,today\n\nname, year\n"Ulm,\nDonau", 1650\nname,year\nKöln, 1701\n',
    ],
)
def test_a_table_reads_alike_however_it_was_saved(text):
    assert cells(text) == [("Ulm, Donau", "1650"), ("Köln", "1701")]


def test_a_database_may_leave_quotation_marks_bare():
    assert cells('name\tyear\n"Faerie" Queene\t1590\n"Open\t1600\n') == [('"Faerie" Queene', "1590"), ('"Open', "1600")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,year\nKöln,1701\nUlm, Donau,1650\n", "more cells in line 3"),
        ('name,year\n"Ulm,1650\nKöln,1701\n', "quotation mark in the row at line 2"),
        ("name,year,Year\nUlm,1650,1651\n", "two columns headed 'year'"),
    ],
)
def test_an_ambiguous_table_is_refused(text, cause):
    with pytest.raises(AnnotatorError, match=cause):
        cells(text)


def test_no_cell_runs_as_a_formula(tmp_path):
    row = ["=1+1", " @SUM(A1)", "+A1", "-A1", "\t=1", "a;=1", "-1.5", -2, None, "Zürich"]
    write_csv(tmp_path / "t.csv", ["=head"], [row])
    data = (tmp_path / "t.csv").read_bytes()
    assert data == csv_bytes(["=head"], [row])
    assert data.decode().split("\r\n") == [
        "\ufeff'=head",
        "'=1+1,' @SUM(A1),'+A1,'-A1,\t'=1,a;'=1,-1.5,-2,,Zürich",
        "",
    ]


def test_a_write_that_fails_midway_leaves_the_old_file(tmp_path):
    def rows():
        yield ["Ulm"]
        raise KeyboardInterrupt

    (tmp_path / "t.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_csv(tmp_path / "t.csv", ["name"], rows())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@given(st.lists(st.text('aſ=-+@;,"\t\n 1', min_size=1), min_size=1))
def test_what_is_written_is_read_back(values):
    text = csv_bytes(["name", "year"], [(value, 1650) for value in values]).decode("utf-8-sig")
    assert cells(text) == [(clean_cell(value), "1650") for value in values]
    assert not any(row[0].lstrip().startswith(("=", "+", "@")) for row in csv.reader(text.splitlines(True)))
