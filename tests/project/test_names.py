import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator import AnnotatorError, Mention
from annotator.project.names import Names
from annotator.review import Review
from annotator.text import Annotation, Document, Ledger, State


def test_a_selection_loses_its_white_space_and_keeps_its_combining_marks(project):
    project.add_text("t", "gen  Thuͦ  vnd", language="de")
    assert project.names.tag([Mention("t", 3, 8)], "place") == [("t", 5, 9)]
    assert project.names.tag([Mention("t", 8, 11)], "person") == [("t", 7, 9)]
    with pytest.raises(AnnotatorError, match="No word"):
        project.names.tag([Mention("t", 3, 5)], "place")


def test_relabelling_is_one_step_and_rejects_the_old_label(project, find):
    both = [find(project, "letter", "Ulm", skip) for skip in (0, 1)]
    project.names.tag(both, "place")
    project.names.relabel(project.names.confirmed_in("letter"), "person")
    assert project.mentions("person") == both
    assert {name.state for name in project.ledger.decisions("place").values()} == {State.REJECTED}
    project.undo()
    assert (project.mentions("place"), project.mentions("person")) == (both, [])


def test_a_name_keeps_its_attributes_when_its_edges_move(project, find):
    short, long = find(project, "letter", "Bamberg"), find(project, "letter", "gen Bamberg")
    project.names.set_attributes(Annotation(short, "place"), {"ref": "#bamberg"})
    project.names.move_edges("place", {short: long})
    assert [(name.mention, name.attributes) for name in project.names.confirmed_in("letter")] == [
        (long, {"ref": "#bamberg"})
    ]


def test_moving_edges_onto_a_name_keeps_that_names_own_attributes(project, find):
    short, long = find(project, "letter", "Bamberg"), find(project, "letter", "gen Bamberg")
    project.names.set_attributes(Annotation(long, "place"), {"ref": "#bamberg"})
    project.names.move_edges("place", {short: long})
    assert project.ledger.decisions("place")[long].attributes == {"ref": "#bamberg"}


TEXT = "gen  Thuͦ  vnd\nשָׁלֵם "


@given(st.lists(st.tuples(st.booleans(), st.integers(-1, len(TEXT) + 1), st.integers(0, len(TEXT) + 1)), max_size=6))
def test_a_review_and_names_store_and_refuse_the_same(answers):
    def outcome(accept, reject):
        ledger, refusals = Ledger([Document("t", TEXT, "de")]), []
        for is_name, *span in answers:
            try:
                (accept if is_name else reject)(ledger, Mention("t", *span))
            except AnnotatorError as error:
                refusals.append(str(error))
        return dict(ledger.decisions("place")), refusals

    by_review = outcome(
        lambda ledger, mention: Review(ledger, "place").decide(accept=[mention]),
        lambda ledger, mention: Review(ledger, "place").decide(reject=[mention]),
    )
    assert by_review == outcome(
        lambda ledger, mention: Names(ledger).tag([mention], "place"),
        lambda ledger, mention: Names(ledger).reject([Annotation(mention, "place")]),
    )
    assert all(TEXT[start:end] == TEXT[start:end].strip() for _, start, end in by_review[0])


def test_a_bad_label_layer_or_document_is_refused_and_not_stored(project, find):
    steps = len(project.ledger.steps)
    for call in (
        lambda: project.names.tag([find(project, "letter", "Ulm")], ""),
        lambda: project.layers.choose(("note",)),
        lambda: project.names.confirmed_in("leter"),
    ):
        with pytest.raises(AnnotatorError):
            call()
    assert len(project.ledger.steps) == steps


def test_names_to_forget_may_come_one_by_one(project, find):
    project.names.tag([find(project, "letter", "Ulm")], "place")
    project.names.forget(iter(project.names.confirmed_in("letter")))
    assert project.mentions("place") == []
