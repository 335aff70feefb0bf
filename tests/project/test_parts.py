"""What the window does to a project, done without the window."""

import pytest

from annotator import AnnotatorError, Project
from annotator.calendars import Calendar, Reckoning
from annotator.text import State

DIARY = "Den 3. Maij 1647 ritt Hans Dürr gen Ulm.\n\nDen 9. Maij kam Lorentz Vogel gen Ulm / vnd nicht gen Aalen."


@pytest.fixture
def project(tmp_path):
    with Project.create(tmp_path / "diary.annot") as project:
        project.add_text("diary", DIARY, "de")
        yield project


@pytest.fixture
def tagged(project):
    names = {"place": ["Ulm"], "person": ["Hans Dürr", "Lorentz Vogel"], "date": ["3. Maij 1647", "9. Maij"]}
    for label, words in names.items():
        project.names.tag([hit for each in words for hit in project.search(each)], label)
    return project


def test_a_change_to_many_mentions_spares_those_decided_the_other_way_unless_all_are(project):
    first, second = project.search("Ulm")
    assert project.names.decide_many([first], "place", State.REJECTED) == 0
    assert project.names.relabel_many([first, second], "place", "org") == 1
    assert project.mentions("org") == [second]
    assert [(name.label, name.state) for name in project.names.decided_on(second)] == [
        ("place", "rejected"),
        ("org", "accepted"),
    ]
    assert project.names.decide_many([first], "place", State.ACCEPTED) == 0
    assert project.names.decide_many([first, second], "place", State.REJECTED) == 1
    project.names.forget_many([first, second], "place")
    assert project.names.decided("place") == []


def test_an_earlier_step_leads_to_its_mention_and_is_reversed(project):
    heard = []
    project.history.subscribe(heard.append)
    for word in ("Aalen", "Ulm"):
        project.names.tag(project.search(word), "place")
    step = project.history.steps[-2]
    assert project.written(project.history.first_mention(step)) == "Aalen"
    project.history.reverse(step)
    assert (project.mentions("place"), len(heard)) == (project.search("Ulm"), 3)
    project.sources.remove("diary")
    assert project.history.first_mention(step) is None


def test_a_frozen_project_does_not_follow_later_decisions(tagged):
    frozen = tagged.frozen()
    tagged.sources.remove("diary")
    assert [date.words for date in frozen.written_dates("diary")] == ["3. Maij 1647", "9. Maij"]
    assert [frozen.written(event.actor) for event in frozen.events()] == ["Hans Dürr", "Lorentz Vogel"]
    assert [entry.entity.name for entry in frozen.register_listing("place").entries] == ["Ulm"]


def test_a_year_that_was_carried_over_is_confirmed(tagged):
    tagged.dates.set_reckoning(["diary"], Reckoning(Calendar.JULIAN, None))
    date = tagged.dates.written("diary")[1]
    tagged.dates.confirm_readings({date.mention: date.to_confirm})
    date = tagged.dates.written("diary")[1]
    assert (date.chosen, date.reading.gregorian) == (True, "1647-05-19")


def test_events_are_decided_in_bulk_and_drafted_at_a_span(tagged):
    events = tagged.events
    events.reject(events.listed()[0])
    assert events.decide_many(events.listed(), State.ACCEPTED) == 1
    assert [event.state for event in events.listed()] == ["rejected", "accepted"]
    assert tagged.written(events.draft_at(tagged.search("Aalen")[0]).actor) == "Lorentz Vogel"
    with pytest.raises(AnnotatorError, match="confirmed names"):
        events.draft_at(None)
