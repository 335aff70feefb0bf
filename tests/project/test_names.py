import pytest

from annotator import AnnotatorError, Mention
from annotator.text import Annotation, State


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
