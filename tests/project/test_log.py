import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator import AnnotatorError, Mention, Project
from annotator.text import Annotation, Change, State


def state(project):
    ledger = project.ledger
    names = {name: {(each.mention, each.label): each for each in ledger.decided_in(name)} for name in project.documents}
    return names, {topic: dict(ledger.records(topic)) for topic in ledger.topics() if ledger.records(topic)}


def test_undo_and_redo_work_after_a_restart(project, find):
    ulm, bamberg = find(project, "letter", "Ulm"), find(project, "letter", "Bamberg")
    project.names.tag([ulm], "place")
    project.names.tag([bamberg], "place")
    project.undo()
    with Project.open(project.path) as reopened:
        assert reopened.mentions("place") == [ulm]
        assert reopened.redo().description == "Tag “Bamberg” as place"
        assert reopened.mentions("place") == [ulm, bamberg]


def test_undo_does_not_take_the_document_away(project):
    with pytest.raises(AnnotatorError, match="nothing to undo"):
        project.undo()
    assert project.documents == ["letter"]


def test_a_new_decision_ends_redo(project, find):
    project.names.tag([find(project, "letter", "Ulm")], "place")
    project.undo()
    project.names.tag([find(project, "letter", "Bamberg")], "place")
    with pytest.raises(AnnotatorError, match="nothing to redo"):
        project.redo()


def test_reversing_a_step_leaves_later_decisions_standing(project, find):
    first, second = find(project, "letter", "Ulm"), find(project, "letter", "Ulm", 1)
    project.names.tag([first, second], "place")
    step = project.ledger.steps[-1]
    project.names.reject([Annotation(second, "place")])
    project.ledger.reverse(step)
    assert {mention: name.state for mention, name in project.ledger.decisions("place").items()} == {
        second: State.REJECTED
    }
    with pytest.raises(AnnotatorError, match="nothing left"):
        project.ledger.reverse(step)


def test_a_decision_carries_its_document(project):
    for name in "ab":
        project.add_text(name, "Bath Bath", language="en")
    project.names.reject([Annotation(Mention("a", 0, 4), "place")])
    assert project.ledger.decided_in("b") == []


def test_nested_names_survive_reopening(project, find):
    project.add_text("see", "Bishop of Ely Andrewes", language="en")
    labelled = {"Bishop of Ely Andrewes": "person", "Bishop of Ely": "role", "Ely": "place"}
    for words, label in labelled.items():
        project.names.tag([find(project, "see", words)], label)
    with Project.open(project.path) as reopened:
        names = reopened.names.confirmed_in("see")
        assert [(reopened.ledger.written(name.mention), name.label) for name in names] == list(labelled.items())


@pytest.mark.parametrize("mention", [Mention("letter", 5, 5), Mention("letter", 0, 999), Mention("other", 0, 1)])
def test_a_step_with_a_bad_mention_is_refused_whole(project, mention):
    with pytest.raises(AnnotatorError):
        project.ledger.commit(Change("", [Annotation(Mention("letter", 0, 3), "place"), Annotation(mention, "place")]))
    assert project.mentions("place") == []


def test_removing_a_document_can_be_undone_even_after_a_namesake(project, find):
    project.names.tag([find(project, "letter", "Ulm")], "place")
    project.mark_reviewed("letter")
    before = state(project)
    project.sources.remove("letter")
    project.add_text("letter", "Ein anderer Brief", language="de")
    assert state(project) == ({"letter": {}}, {})
    project.undo()
    project.undo()
    assert state(project) == before


ACTIONS = st.tuples(st.sampled_from(["tag", "reject", "forget", "relabel", "undo", "redo"]), st.integers(0, 3))


@given(st.lists(ACTIONS, max_size=20))
def test_any_history_reopens_alike_and_undoes_to_nothing(tmp_path_factory, actions):
    with Project.create(tmp_path_factory.mktemp("walk") / "p.annot") as project:
        project.add_text("t", "Ulm Rom Hof Bar", language="de")
        for action, word in actions:
            name = Annotation(Mention("t", 4 * word, 4 * word + 3), "place")
            if action == "tag":
                project.names.tag([name.mention], "place")
            elif action == "relabel":
                project.names.relabel([name], "person")
            elif action in ("reject", "forget"):
                getattr(project.names, action)([name])
            elif getattr(project.ledger, f"{action}able"):
                getattr(project, action)()
        with Project.open(project.path) as reopened:
            assert state(reopened) == state(project)
            while reopened.ledger.undoable:
                reopened.undo()
            assert state(reopened) == ({"t": {}}, {})
