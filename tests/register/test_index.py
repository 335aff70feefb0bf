import json

import pytest
from lxml import html

from annotator.files import sample
from annotator.register import Place, Register, index_html, places_geojson
from annotator.register.export.filing import surname_first


def lines(register):
    return [line.text_content() for line in html.fromstring(index_html([register]).decode()).iter("p")]


@pytest.mark.parametrize(
    ("written", "filed"),
    [
        ("Johann Rudolph Schmid", "Schmid, Johann Rudolph"),
        ("Hans von der Heyde", "Heyde, Hans von der"),
        ("Herr Hans Dürr zu Ulm", "Dürr zu Ulm, Hans, Herr"),
        ("Sir Thomas More", "More, Thomas, Sir"),
        ("J. Stow", "Stow, J."),
        ("König Ludwig von Ungarn", "Ludwig von Ungarn, König"),
        ("King Henry VIII", "Henry VIII, King"),
        *((name, name) for name in ("Hans", "Henry the eight", "S. Johannes Baptista", "Dürr, Hans", "Murath Bassa")),
    ],
)
def test_persons_are_filed_under_their_surnames(written, filed):
    assert surname_first(written) == filed


def test_a_typed_headword_is_not_turned(ledger_of):
    register = Register(ledger_of("<1>[person:Hans Dürr] [person:Georg Agricola]"), "person")
    assert lines(register) == ["Agricola, Georg 1", "Dürr, Hans 1"]
    register.rename(register.entities()[1], "Hans von Ulm")
    assert lines(register) == ["Agricola, Georg 1", "Hans von Ulm (Hans Dürr) 1"]


def test_old_letters_are_filed_as_new_ones_and_pages_run_together(ledger_of):
    register = Register(
        ledger_of("<1>[Jnſpꝛuck] [Vlm] <2>[Vlm] [Venedig] <3>[Vlm] [Jaffa] <5>[Vlm] [Fu\u0364rth]"), "place"
    )
    assert lines(register) == ["Fürth 5", "Jnspruck 1", "Jaffa 3", "Vlm 1–3, 5", "Venedig 2"]


def test_references_lead_from_a_namesake_and_from_the_modern_name(ledger_of):
    register = Register(ledger_of("<1>[Babylon] <2>[Babylon] [Memphis] [Bamberg] [Fulda]"), "place")
    moved = register.move(register.entities()[0].mentions[1], "Gran Cair")
    register.link(moved, Place("Cairo", country="EG"))
    assert lines(register)[:4] == ["Babylon 1", "Babylon, see also Gran Cair", "Bamberg 2", "Cairo, see Gran Cair"]


def test_a_place_without_the_users_year_has_the_estimate_as_one(ledger_of):
    text = sample("franconia.txt").read_text("utf-8").replace("[", "")
    register = Register(ledger_of(f"{text} [Ulm]"), "place")
    [when] = [feature["when"] for feature in json.loads(places_geojson(register, {}))["features"]]
    [span] = when["timespans"]
    assert when["certainty"] == "uncertain" and span["start"]["earliest"] <= "1648" <= span["start"]["latest"]
    assert b'"when"' not in places_geojson(register, {"d0": 1650})
