import pytest

from annotator.dating import read_chronons
from annotator.errors import AnnotatorError


@pytest.mark.parametrize(
    ("written", "year", "label"),
    [
        ("25", 1648, "1625–1649"),
        ("25", 1470, "before 1475"),
        ("10", 1930, "from 1930"),
        (" HathiTrust", 1900, "1896–1901"),
        ("1648, 1517,1618", 1617, "1517–1617"),
        ("1648", 1648, "from 1648"),
    ],
)
def test_chronons(written, year, label):
    assert read_chronons(written).label(year) == label


def test_the_papers_chronons_are_twelve():
    assert len(read_chronons("hathitrust")) == 12


def test_chronons_of_equal_frequency():
    assert read_chronons("equal:3", [1500, 1700, 1800, 1801, 1802, 1803]).starts == (1800, 1802)


@pytest.mark.parametrize("written", ["", "0", "decades", "equal:1", "equal:12"])
def test_bad_chronons_are_refused(written):
    with pytest.raises(AnnotatorError, match="chronons"):
        read_chronons(written)
