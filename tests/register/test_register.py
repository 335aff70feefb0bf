import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.errors import AnnotatorError
from annotator.project.project import Project
from annotator.register import Place, Register
from annotator.text import Annotation, Change, State


def groups(register):
    return {entity.name: sorted(entity.spellings) for entity in register.entities()}


def named(register, name):
    (entity,) = [entity for entity in register.entities() if entity.name == name]
    return entity


def test_groups_are_offered_until_confirmed(ledger_of):
    register = Register(ledger_of("[Wirtzburg] [Ulm] [Wirtzburgk] [Wirtzburg]"), "place")
    (offered,) = register.to_review()
    assert (offered.name, offered.is_guess, len(offered.mentions)) == ("Wirtzburg", True, 3)
    register.confirm(offered)
    assert register.to_review() == []
    assert not named(register, "Wirtzburg").guessed


def test_a_settled_spelling_joins_and_a_new_one_is_offered(ledger_of, accept):
    ledger = ledger_of("[Wirtzburg] [W] vnd Wirtzburgk dann W")
    register = Register(ledger, "place")
    register.merge(named(register, "Wirtzburg"), named(register, "W"))
    accept(ledger, "W")
    variant = accept(ledger, "Wirtzburgk")
    (entity,) = register.to_review()
    assert (len(entity.mentions), entity.guessed) == (4, {variant})


def test_merging_keeps_every_note_and_id(ledger_of):
    register = Register(ledger_of("[Altenfeld] [Zell]"), "place")
    first, second = register.entities()
    register.set_note(first, "deserted")
    register.set_note(second, "a cell")
    register.set_authorities(second, ["Q1"])
    register.link(second, Place("Zell", 50.0, 7.0))
    merged = register.merge(first, second)
    assert (merged.name, merged.note, merged.place.name) == ("Altenfeld", "deserted\na cell", "Zell")
    assert merged.authorities == ("http://www.wikidata.org/entity/Q1",)
    assert register.entities() == [merged]


def test_a_split_is_not_joined_again(ledger_of, accept):
    ledger = ledger_of("[Würzburg] [Wurtzburg] [Wurtzburg] Würzburg")
    register = Register(ledger, "place")
    (entity,) = register.entities()
    register.split(entity, entity.spellings["Würzburg"])
    later = accept(ledger, "Würzburg")
    assert groups(register) == {"Würzburg": ["Würzburg"], "Wurtzburg": ["Wurtzburg"]}
    assert register.entity_of(later).name == "Würzburg"


def test_one_babylon_is_cairo(ledger_of, accept):
    ledger = ledger_of("[Cairo] oder [Babylon]. Das alte [Babylon]. Babylon")
    register = Register(ledger, "place")
    cairo = register.move(named(register, "Babylon").mentions[0], named(register, "Cairo"))
    register.rename(cairo, "Alcair")
    later = accept(ledger, "Babylon")
    assert groups(register) == {"Alcair": ["Babylon", "Cairo"], "Babylon": ["Babylon"]}
    assert register.entity_of(later).name == "Babylon"


def test_between_namesakes_the_program_only_guesses(ledger_of, accept):
    ledger = ledger_of("[Frankfurt] am Mayn. [Frankfurt] an der Oder. Zu Frankfurt")
    register = Register(ledger, "place")
    (both,) = register.entities()
    register.split(both, both.mentions[1:], "Frankfurt (Oder)")
    later = accept(ledger, "Frankfurt")
    (offered,) = register.to_review()
    assert (offered.name, offered.guessed) == ("Frankfurt (Oder)", {later})


def test_the_editions_pointers_group_and_part(ledger_of):
    ledger = ledger_of("[Ofen|ref=#b] [Zell|key=z1] [Zell|key=z2] [Etzelburg|ref=#b http://example.org/b] [Ofen]")
    entities = Register(ledger, "place").entities()
    assert [(len(entity.mentions), entity.edition_ids, entity.guessed) for entity in entities] == [
        (3, [("ref", "#b")], set()),
        (1, [("key", "z1")], set()),
        (1, [("key", "z2")], set()),
    ]


def test_a_local_pointer_may_mean_another_place_in_another_file(ledger_of):
    register = Register(ledger_of("[Bamberg|ref=#p1]", "[London|ref=#p1]", "[Bambergk|ref=#p1]"), "place")
    assert groups(register) == {"Bamberg": ["Bamberg", "Bambergk"], "London": ["London"]}


def test_notes_outlive_a_rejection(ledger_of):
    ledger = ledger_of("[Ulm]")
    register = Register(ledger, "place")
    (mention,) = register.set_note(register.entities()[0], "on the Danube").mentions
    ledger.commit(Change("Reject", [Annotation(mention, "place", State.REJECTED)]))
    assert register.entities() == []
    ledger.commit(Change("Accept", [Annotation(mention, "place")]))
    assert register.entities()[0].note == "on the Danube"


@pytest.mark.parametrize(
    ("typed", "uri"),
    [
        (" q2999", "http://www.wikidata.org/entity/Q2999"),
        ("https://www.wikidata.org/wiki/Q2999", "http://www.wikidata.org/entity/Q2999"),
        ("GND 4067037-5", "https://d-nb.info/gnd/4067037-5"),
        ("http://d-nb.info/gnd/11857544x", "https://d-nb.info/gnd/11857544X"),
        ("https://www.geonames.org/2805615/wuerzburg.html", "https://sws.geonames.org/2805615/"),
        ("https://example.org/places/7", "https://example.org/places/7"),
    ],
)
def test_authority_ids_as_they_are_pasted(ledger_of, typed, uri):
    register = Register(ledger_of("[Ulm]"), "place")
    assert register.set_authorities(register.entities()[0], [typed, ""]).authorities == (uri,)


def test_bad_edits_change_nothing(ledger_of):
    ledger = ledger_of("[Ulm] [Ulm]")
    register, revision = Register(ledger, "place"), ledger.revision
    (ulm,) = register.entities()
    for edit in (
        lambda: register.rename(ulm, " "),
        lambda: register.set_authorities(ulm, ["2820256"]),
        lambda: register.merge(ulm, ulm),
        lambda: register.split(ulm, ulm.mentions),
        lambda: register.move(ulm.mentions[0]._replace(end=2), "Ul"),
    ):
        with pytest.raises(AnnotatorError):
            edit()
    assert ledger.revision == revision


EDITS = st.lists(
    st.tuples(st.sampled_from(["merge", "split", "move", "note"]), st.integers(0, 9), st.integers(0, 9)), max_size=6
)
NAMES = "[Ulm|ref=#u] [Vlm] [Bamberg] [Bambergk] [Bamberg] [Zell|key=z] [Zell] [Kitzingen]"


def apply(register, verb, i, j):
    entities = register.entities()
    one, other = entities[i % len(entities)], entities[j % len(entities)]
    mention = one.mentions[j % len(one.mentions)]
    if verb == "merge" and one != other:
        assert set(register.merge(one, other).mentions) >= {*one.mentions, *other.mentions}
    elif verb == "split" and len(one.mentions) > 1:
        new = register.split(one, [mention])
        assert set(new.mentions) & set(one.mentions) == {mention}
    elif verb == "move":
        assert set(register.move(mention, other).mentions) >= {mention, *other.mentions}
    else:
        assert register.set_note(one, f"{i} {j}").note == f"{i} {j}"


@given(EDITS)
def test_every_mention_stays_in_exactly_one_entity(ledger_of, edits):
    ledger = ledger_of(NAMES)
    register = Register(ledger, "place")
    for edit in edits:
        apply(register, *edit)
    assert sorted(m for entity in register.entities() for m in entity.mentions) == sorted(ledger.decisions("place"))
    assert Register(ledger, "place").entities() == register.entities()


def test_every_edit_is_stored_and_is_one_undo_step(ledger_of, tmp_path):
    document = ledger_of(NAMES).documents["d0"]
    with Project.create(tmp_path / "p.annot") as project:
        project.add_text("d0", document.text, "de")
        project.ledger.commit(Change("Accept", document.names))
        register = Register(project.ledger, "place")
        states = [register.entities()]
        for edit in [("split", 0, 1), ("merge", 0, 2), ("move", 1, 3), ("note", 2, 0)]:
            apply(register, *edit)
            states.append(register.entities())
        linked = register.link(states[-1][0], Place("Bamberg", 49.9, 10.9, "town", "DE"))
    with Project.open(tmp_path / "p.annot") as project:
        register = Register(project.ledger, "place")
        assert register.entities()[0] == linked
        for state in reversed(states):
            project.undo()
            assert register.entities() == state


@given(EDITS)
def test_edits_in_a_row_need_no_regrouping(ledger_of, edits):
    ledger = ledger_of(NAMES)
    register, apart = Register(ledger, "place"), ledger.copy()
    grouped = register.for_copy(apart)
    register.adopt(grouped)
    register._grouper = None
    seen = grouped.entities()
    for verb, i, j in edits:
        entity, other = seen[i % len(seen)], seen[j % len(seen)]
        left = register.move(entity.mentions, other) if verb == "move" else register.set_note(entity, verb)
        stored = Register(ledger, "place").entity_of(left.mentions[0])
        assert (stored.id, stored.name, stored.note) == (left.id, left.name, left.note)
        assert set(stored.mentions) >= set(left.mentions)
    assert grouped.entities() == seen


def test_many_are_moved_linked_and_rejected_in_one_step(ledger_of):
    ledger = ledger_of("[Babylon] [Babylon] [Babylon] [Mittage]")
    register = Register(ledger, "place")
    babylon, noon = register.entities()
    revision = ledger.revision
    cairo = register.move(babylon.mentions[1:], "Cairo")
    register.reject(noon.mentions)
    register.link_all([(cairo, Place("Cairo")), (babylon, Place("Babil"))])
    assert ledger.revision == revision + 3
    assert [(len(each.mentions), each.place.name) for each in register.entities()] == [(1, "Babil"), (2, "Cairo")]
