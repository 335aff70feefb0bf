import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.formats.years import read_life, read_years

YEARS = {
    (1678, 1678): [
        *("1678", "[1678?]", "ca. 1678", "c1678", "1678.0", "1,678", "1.678", "1.678E+03", "[16]78", "１６７８"),
        *("1678-05-13", "13.05.1678", "5/13/1678", "16780513", "1678-05", "May 13, 1678", "1687 [i.e. 1678]"),
        *("M.DC.LXXVIII", "Anno M. DC. LXXVIII.", "MDCLXXVIII [1678]", "1678-05-13T00:00:00"),
    ],
    (1800, 1899): ["18uu", "18--", "[18--?]", "18XX", "18??", "18..", "19th cent.", "19c", "19. Jh.", "1800s"],
    (1670, 1679): ["167u", "[167-?]", "167-", "1670s", "1670-9", "[between 1670 and 1679]", "1670–1679", "1670-79"],
    (1840, 1899): ["184u-18uu"],
    (1699, 1700): ["1699/00", "1699/1700", "1699 or 1700"],
    (1678, None): ["1678-", "1678-9999", "post. 1678]", "[not before 1678]", "nach 1678", "[1678?]-"],
    (None, 1678): ["before 1678", "[not after 1678]"],
    (None, None): ["", "9999", "uuuu", "[n.d.]", "o.J.", "0", "0000", "mild", "12"],
}


@pytest.mark.parametrize(("written", "years"), [(form, years) for years, forms in YEARS.items() for form in forms])
def test_years(written, years):
    assert read_years(written) == years


@pytest.mark.parametrize(
    ("written", "life"),
    [
        ("1613-1674.", (1613, 1674)),
        ("1613-74", (1613, 1674)),
        ("1884-", (1884, None)),
        ("-1674", (None, 1674)),
        ("b. 1613", (1613, None)),
        ("d. 1674", (None, 1674)),
        ("approximately 1613-1674?", (1613, 1674)),
        ("Saint-Simon, Louis de, 1675-1755", (1675, 1755)),
        ("Smith, J. D., 1613-", (1613, None)),
        ("Vincent, Fl., 1613-1674", (1613, 1674)),
        ("Society of 1848", (None, None)),
        ("fl. 1640-1660", (None, None)),
        ("active 1640", (None, None)),
        ("17th cent.", (None, None)),
    ],
)
def test_life(written, life):
    assert read_life(written) == life


@given(st.lists(st.sampled_from(["16", "78", "1", "9", "u", "-", "/", "?", "[", "]", " ", ".", "M", "C", "s"])))
def test_a_range_never_runs_backwards(pieces):
    earliest, latest = read_years("".join(pieces))
    assert earliest is None or latest is None or earliest <= latest
