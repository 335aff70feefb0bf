import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.formats.catalogues.years import read_imprint, read_life, read_years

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
    (None, None): ["", "9999", "uuuu", "[n.d.]", "o.J.", "0", "0000"],
}


MORE_YEARS = {
    (1724, 1724): [
        *("1723 [ie.1724]", "1723 [i.e., 1724]", "1723 [that is, 1724]", "1723 [d.h. 1724]", "1742 [vielm. 1724]"),
        *("1723 [i.e. 24]", "1723 [c'est-à-dire 1724]", "1723 [erschienen] 1724", "1723 [1724]", "1136 [1724]"),
        *("172[4]", "17[24?]", "[1]724", "1[7]24", "MDCCXX[IV]", "5484 [1724]", "1136 H. [1724]", "1136 = 1724"),
        *("1724 [1136 A.H.]", "1724, c1720", "1724, ©1720", "1724 [c1720]", "©1724", "1724 [sic]", "o.J. [1724]"),
        *("[s.d., ca 1724]", "um 1724", "vers 1724", "1724~", "1724%", "1724-21", "1724-XX-XX", "1724-05-13?"),
        *("13. Mai 1724", "13 mai 1724", "3.-5. Mai 1724", "3.-5.5.1724", "13-May-1724", "May-June 1724", "05/1724"),
        *("Spring 1724", "Printed in the year 1724.", "Im Jahr 1724", "1724 A.D.", "1724-05-13 10:00:00", "<1724>"),
        *("MDCCXXIII [i.e. MDCCXXIV]", "M,DCC,XXIV.", "18. Jh. (um 1724)", "1723/4 [i.e. 1724]", "1724-1724"),
    ],
    (1724, 1725): [
        *("1137 [1724 or 1725]", "1137 [1724/25]", "5485 [1724 oder 1725]", "[1724 ou 1725]", "1724 or 5", "1724/5"),
        *(
            "172[4 or 5]",
            "1724[/5]",
            "1724-[1725]",
            "[1724]-1725",
            "1724 [or 1725]",
            "1724 [-1725]",
            "1724 - 25",
            "[1724?-25]",
            "1724-[25]",
        ),
        *("1742 [i.e. 1724]-1725", "1724-1752 [i.e. 1725]", "1714-1715 [i.e. 1724-1725]", "MDCCXXIV-MDCCXXV"),
        *("1724/1725", "1724-05/1725-06", "1724-05-13/1725-06-01", "[1724..1725]", "{1724,1725}", "1724~/1725?"),
        *("von 1724 bis 1725", "1724 bis 25", "from 1724 to 1725", "de 1724 à 1725", "[entre 1724 et 1725]"),
        *("zwischen 1724 und 1725", "after 1724, before 1725", "nicht vor 1724, nicht nach 1725", "c1724-c1725"),
        *("May 1724-June 1725", "13.5.1724-1.6.1725", "between [1724] and [1725]", "1724-<1725>", "from 1724 to 25"),
    ],
    (1500, 1699): [
        *("16th-17th cent.", "16th or 17th century", "16./17. Jh.", "16.-17. Jahrhundert", "16. oder 17. Jh."),
        *("XVIe-XVIIe siècles", "XVIe ou XVIIe s.", "16e-17e eeuw", "sec. XVI-XVII", "siglos XVI y XVII", "15uu-16uu"),
        *("sixteenth and seventeenth centuries", "late 16th-early 17th century", "Ende 16./Anfang 17. Jh."),
        *(
            "fin XVIe-début XVIIe siècle",
            "16th cent.-17th cent.",
            "15XX/16XX",
            "[15-- or 16--]",
            "16-17th c.",
            "end of the 16th or beginning of the 17th century",
            "2. Hälfte 16./1. Hälfte 17. Jh.",
        ),
    ],
    (1600, 1699): ["XVIIᵉ siècle", "s. XVII", "C17", "17th-century", "16[--]", "[16..]", "1600-talet", "Mitte 17. Jh."],
    (1650, 1699): ["2. Hälfte 17. Jh.", "second half of the 17th century", "17. Jh., 2. Hälfte"],
    (1600, 1624): ["1er quart du XVIIe siècle", "1. Viertel des 17. Jahrhunderts"],
    (1600, 1650): ["16uu-1650", "1625±25"],
    (1720, 1729): ["172X", "172[-?]", "1720er Jahre", "années 1720", "[172.]", "1720's"],
    (1720, 1739): ["1720s-30s", "1720s-1730s", "172- or 173-", "1720-173-"],
    (1698, 1702): ["1698-702", "1698/02", "1698-02"],
    (1798, 1799): ["an VII [1798 or 1799]", "An 7 (1798-1799)"],
    (1724, None): [
        *("1724/..", "1724/", "[1724..]", "1724-?", "1724 or later", "1724 ff.", "ab 1724", "seit 1724", ">1724"),
        *("[pas avant 1724]", "dopo il 1724", "1724-uuuu", "1700 [i.e. not before 1724]", "1700 [not before 1724]"),
    ],
    (None, 1724): [
        *("../1724", "/1724", "[..1724]", "-1724", "?-1724", "uuuu-1724", "bis 1724", "spätestens 1724", "<1724"),
        *("1724 or earlier", "no later than 1724", "pre-1724", "[not after 21 Aug. 1724]", "avant 1724"),
    ],
    (None, None): ["[date of publication not identified]", "s.d.", "[s.a.]", "ohne Jahr", "?", "n/a", "XXXX"],
}


@pytest.mark.parametrize(
    ("written", "years"),
    [(form, years) for table in (YEARS, MORE_YEARS) for years, forms in table.items() for form in forms],
)
def test_years(written, years):
    assert read_imprint(written) == (years, True)


@pytest.mark.parametrize(
    "written",
    [
        "mild",
        "12",
        "167",
        "16788",
        "an VII",
        "1136 A.H.",
        "AH 1136",
        "1184 B.C.",
        "1200 v. Chr.",
        "-0500",
        "5484",
        "1780-1724",
        "1778-45",
        "1970 [1724]",
        "950-1050",
    ],
)
def test_what_gives_no_year_is_not_understood(written):
    assert read_imprint(written) == ((None, None), False)


@pytest.mark.parametrize("written", ["przed 1724", "Box 1724", "London, 1724"])
def test_a_year_among_what_cannot_be_read_is_not_understood(written):
    assert read_imprint(written) == ((1724, 1724), False)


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
        ("Merian, Matthäus, 1593-1650, engraver", (1593, 1650)),
        ("Matthäus Merian (1593-1650)", (1593, 1650)),
        ("* 1593, † 1650", (1593, 1650)),
        ("1593 or 4-1650", (1593, 1650)),
        ("1290-1224 B.C.", (None, None)),
        ("16th-17th cent.", (None, None)),
        ("17th cent.", (None, None)),
    ],
)
def test_life(written, life):
    assert read_life(written) == life


@given(st.lists(st.sampled_from(["16", "78", "1", "9", "u", "-", "/", "?", "[", "]", " ", ".", "M", "C", "s"])))
def test_a_range_never_runs_backwards(pieces):
    earliest, latest = read_years("".join(pieces))
    assert earliest is None or latest is None or earliest <= latest
