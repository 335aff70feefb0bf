import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.files import sample
from annotator.text import fold, one_line, spelling
from annotator.text.language import detect_language


@pytest.mark.parametrize(
    "variants",
    [
        ("Würzburg", "Wuͤrtzburgk", "WURTZBURG", "Wuerzburg"),
        ("Jerusalem", "Jeruſa-\nlem", "Ieru¬\r\nsalem"),
        ("Dover", "Douer"),
        ("Straßburg", "Straſſburg", "Stꝛasburg"),
    ],
)
def test_old_spellings_fold_alike(variants):
    assert len({fold(variant) for variant in variants}) == 1


def test_other_words_and_numbers_stay_apart():
    assert len({fold(word) for word in ("Ulm", "Elm", "1500", "150")}) == 4


@given(st.text("aeuüéèſßZ -\n"))
def test_a_spelling_does_not_depend_on_unicode_form(written):
    assert spelling(unicodedata.normalize("NFD", written)) == spelling(written)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Die Statt ligt an einem ſchoͤnen Waſſer/ vnd hat vor Zeiten den Graffen zugehoͤrt."),
        ("en", "This towne standeth vpon the riuer, and hath beene of olde time much frequented."),
        ("fr", "Ceste ville est assise sur la riuiere, & estoit iadis fort marchande."),
        ("nl", "Dese stadt is gheleghen aen de riviere ende was van outs seer vermaert."),
        ("la", "Vrbs ad flumen sita est, quae olim mercatoribus celeberrima fuit."),
    ],
)
def test_the_language_is_told_in_early_spelling(language, text):
    assert detect_language(text) == language


def test_a_plain_case_needs_no_model(monkeypatch):
    monkeypatch.delattr("annotator.text.language._identifier")
    assert detect_language(sample("franconia.txt").read_text("utf-8")) == "de"


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("pt", "A cidade fica junto ao rio, e por muito tempo foi visitada pelos mercadores do reino. "),
        ("da", "Byen ligger ved aaen, og det er sagt at den har været besøgt af mange købmænd fra Tyskland. "),
    ],
)
def test_a_neighbour_is_not_mistaken_for_a_plain_case(language, text):
    assert detect_language(text * 20) == language


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("Ober-\nund Niederlausitz", "Ober- und Niederlausitz"),
        ("Noord-\nen Zuid-Holland", "Noord- en Zuid-Holland"),
        ("Lord May-\nor of York", "Lord Mayor of York"),
        ("Neu-\nUlm", "Neu-Ulm"),
        ("LON-\nDON", "LONDON"),
        ("Amster„\n„dam", "Amsterdam"),
    ],
)
def test_a_name_is_the_same_wherever_the_line_ends(broken, whole):
    assert (one_line(broken), spelling(broken)) == (whole, spelling(whole))
