from unicodedata import combining

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.text import spelling
from annotator.text.tokens import tokenize


def test_a_word_broken_at_a_line_end_is_one_token():
    assert tokenize("gen Augs-\r\n purg/ Nieder-Sachsen")[0] == ["gen", "Augs-\r\n purg", "/", "Nieder", "-", "Sachsen"]


def test_combining_marks_stay_with_their_letters():
    assert tokenize("zuͦ Zuͤrich.")[0] == ["zuͦ", "Zuͤrich", "."]


@given(st.text("aſB1 -¬\n\r.\u0364\u00ad𝔄\0"))
def test_tokens_are_the_text_apart_from_white_space(text):
    written, starts, ends = tokenize(text)
    assert written == [text[start:end] for start, end in zip(starts, ends, strict=True)]
    assert "".join("".join(written).split()) == "".join(text.split())
    assert not any(combining(text[end]) for end in ends if end < len(text))


def spellings(text, language=""):
    return " ".join(map(spelling, tokenize(text, language)[0]))


@pytest.mark.parametrize(
    "mark", ["„\n„", "„\n", "-\n-", "=\n=", "⸗\r\n", "\u2e40\n", ",,\n,,", ":\n:", "-\n“ ", "-¹\n", "¹-\n", "-*\n", "²"]
)
def test_the_ways_to_break_a_word(mark):
    assert spellings(f"naer Middel{mark}burg toe") == "naer middelburg toe"


@pytest.mark.parametrize("mark", [" ¬\n", " ⸗\n", "-\xa0\n", "\u200c", "\u2060", "[17]", "-[S. 17]", "[fol. 3v]"])
def test_a_space_a_joiner_or_a_page_number_splits_no_word(mark):
    assert spellings(f"naer Middel{mark}burg toe") == "naer middelburg toe"


def test_a_number_in_brackets_between_words_is_its_own_token():
    assert spellings("Gent[2] en Delft[3]Leiden [16]50") == "gent [ 2 ] en delft [ 3 ] leiden [ 16 ] 50"


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Wein-\nund Kornhandel", "wein - und kornhandel"),
        ("de", "Hof-\nals Landleute, den-\nnoch Leute", "hof - als landleute , dennoch leute"),
        ("de", "Burg-\nund ist, Holl-\nand ist, Schwed-\nen ist", "burgund ist , holland ist , schweden ist"),
        ("nl", "in-\nen uitvoer, land-\nof zeemacht", "in - en uitvoer , land - of zeemacht"),
        ("nl", "Oost-\nende West-Indien, Oost-\nende viel", "oost - ende west - indien , oostende viel"),
        ("en", "two-\nor three-masted, over-\nand underpaid", "two - or three - masted , over - and underpaid"),
        ("en", "Edm-\nund the May-\nor there-\nof spoke", "edmund the mayor thereof spoke"),
        ("nl", "Vlissing-\nen aan, schutt-\nende wel", "vlissingen aan , schuttende wel"),
        ("fr", "Bourg-\nen-Bresse, Pont-\nsur-\nYonne", "bourg - en - bresse , pont - sur - yonne"),
        ("de", "Frau-\nen-Kirche, Bel-\nle-Isle, Vil-\nla-Real", "frauen - kirche , belle - isle , villa - real"),
        ("en", "Kingston-\nupon-Hull, Lo-\nndon -\nso", "kingston - upon - hull , london - so"),
        ("sv", "järn-\noch stålverk", "järn - och stålverk"),
        ("", "het schip met in-\nen uitvoer van de stad", "het schip met in - en uitvoer van de stad"),
        ("de", "Neu-\nUlm 1618-\n1648 LON-\nDON, so:\nda,\nwo", "neu - ulm 1618 - 1648 london , so : da , wo"),
    ],
)
def test_a_hyphen_is_judged_by_the_language(language, text, expected):
    assert spellings(text, language) == expected


@pytest.mark.parametrize("mark", ["¹", "¹²", "⁴⁰", "⁽³⁾", "²⁾", "ᵃ", "③"])
def test_a_raised_note_mark_is_no_token(mark):
    assert tokenize(f"{mark * (mark != 'ᵃ')}Gent{mark} und Delft{mark}.")[0] == ["Gent", "und", "Delft", "."]
    assert spelling(f"Jan{mark} Six") == "jan six"


def test_a_plain_note_mark_is_a_token_of_its_own():
    assert tokenize("Gent12 Delft* A4 anno1650")[0] == ["Gent", "12", "Delft", "*", "A4", "anno1650"]


def test_raised_parts_of_words_stay():
    words = ["m²", "km³", "1ᵉʳ", "Mʳ", "yᵉ", "8⁰", "Mᵃ", "Richᵈ", "Franᶜᵒ"]
    assert tokenize(" ".join(words))[0] == words


def test_underscores_for_italics_are_no_part_of_a_word():
    assert tokenize("_Gent_, _Den Haag_ a_b")[0] == ["Gent", ",", "Den", "Haag", "a_b"]
