import pytest

from annotator.errors import AnnotatorError
from annotator.lexicons import (
    given_name_roots,
    lexicon,
    lexicon_of,
    name_key,
    shipped_gazetteer,
    stop_words,
    user_gazetteer,
    user_names,
)
from annotator.text import Change, Ledger, fold


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        (
            "place",
            ["Wuͤrtzburgk", "Herbipolis", "Franckfurt", "S. Gallen", "Rhenus", "Vlaenderen", "Venedig", "Æthiopia"],
        ),
        ("place", ["Angleterre", "Yorkshire", "Mare Rubrum", "Ochſenfurt", "'s-Hertogenbosch"]),
        ("given_name", ["Hanns", "Jehan", "Henricus", "Elsbeth", "Claes"]),
        ("surname", ["Fugger", "Müller", "Smith"]),
        ("role", ["Biſchoff", "Lord Mayor", "evesque", "schepen", "scultetus"]),
        ("org", ["Zunfft", "parlement"]),
        ("place_head", ["Kloſter", "street", "rivière"]),
    ],
)
def test_names_are_found_in_old_spelling(kind, names):
    assert [name for name in names if name_key(name) not in lexicon(kind)] == []


def test_strength_grows_with_prominence():
    places = lexicon("place")
    assert 0 < places[name_key("Iphofen")] < places[name_key("Kitzingen")] < places[name_key("London")] == 1
    assert name_key("und") not in places


def test_an_unknown_kind_is_answered_with_the_known_ones():
    with pytest.raises(AnnotatorError, match="given_name"):
        lexicon("ships")


def test_stop_words_include_old_spellings():
    assert {fold("vnnd"), fold("wegen"), fold("zuo")} <= stop_words("de")
    assert fold("hath") in stop_words("en")
    assert stop_words("tlh") == frozenset()


def test_forms_of_a_given_name_share_a_root():
    roots = given_name_roots()
    assert roots[fold("Hans")] == roots[fold("Jehan")] != roots[fold("Heinz")]


def test_a_latin_name_leads_to_its_town():
    (place,) = shipped_gazetteer().named(name_key("Herbipolis"))
    assert (place.name, place.uri) == ("Würzburg", "https://sws.geonames.org/2805615/")
    assert (place.lat, place.lon) == pytest.approx((49.79, 9.95), abs=0.01)


def test_the_users_dictionaries_serve_their_own_label():
    ledger = Ledger()
    entries = [{"names": ["Ober-Wüſtung", "Wuestung"], "lat": 50.0, "lon": 10.0, "id": "w1"}, {"names": ["?"]}]
    ledger.commit(Change("Add", records={("dictionary", "lost.csv"): {"label": "place", "entries": entries}}))
    assert set(lexicon_of(user_names(ledger, "place"))) == {"ober wustung", "wustung"}
    assert lexicon_of(user_names(ledger, "person")) == {}
    (place,) = user_gazetteer(ledger).named("wustung")
    assert (place.name, place.lat, place.uri, place.source) == ("Ober-Wüſtung", 50.0, "w1", "lost.csv")
