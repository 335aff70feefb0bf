from dataclasses import replace

import pytest

from annotator.errors import AnnotatorError
from annotator.register import Event, Events
from annotator.text import State

CHRONICLE = """Anno [date:15. Maij 1525] zog [person:Graf Georg von Wertheim] gen [Würzburg].

[org:Der Rath] zu [Ulm] schrieb [date:1519].

[date:1530] war ein kalter Winter."""


@pytest.fixture
def ledger(ledger_of, accept):
    ledger = ledger_of(CHRONICLE)
    accept(ledger, "Wertheim")
    return ledger


def test_events_are_proposed_by_day_within_a_paragraph(ledger):
    events = Events(ledger)
    assert [(event.day, events.describe(event)) for event in events.proposals()] == [
        ("1519", "Der Rath, Ulm, 1519"),
        ("1525-05-25", "Graf Georg von Wertheim, Würzburg, 15. Maij 1525"),
    ]
    assert events.accepted() == []


def test_names_in_the_dates_own_sentence_come_first(ledger_of):
    events = Events(ledger_of("[person:Hans] starb zu [Bamberg]. [date:1525] kam [person:Georg] endlich gen [Ulm]."))
    assert [events.describe(event) for event in events.proposals()] == ["Georg, Ulm, 1525"]


def test_a_date_on_its_own_line_heads_the_next_paragraph(ledger_of):
    events = Events(ledger_of("Zu [Worms] blieben.\n\n[date:Den 12 Octobris].\n\nMit [person:Georg] gen [Ulm]."))
    assert [events.describe(event) for event in events.proposals()] == ["Georg, Ulm, Den 12 Octobris"]


def test_decided_events_are_not_proposed_again(ledger):
    events = Events(ledger)
    early, late = events.proposals()
    events.reject(early)
    events.accept(replace(late, date=events.choices(late, "date")[-1], summary="The siege"))
    assert events.proposals() == []
    assert [(event.day, event.summary, event.state) for event in events.accepted()] == [
        ("1530", "The siege", State.ACCEPTED)
    ]
    events.accept(early)
    assert (len(events.accepted()), events.rejected()) == (2, [])


def test_an_event_can_be_made_and_edited_by_hand(ledger):
    events = Events(ledger)
    events.accept(Event(place=min(ledger.decisions("place"))))
    events.accept(replace(events.accepted()[0], when=" 1526-02 "))
    assert [event.day for event in events.accepted()] == ["1526-02"]
    for wrong in (Event(), replace(events.accepted()[0], when="1526-02-30"), replace(events.accepted()[0], when="May")):
        with pytest.raises(AnnotatorError):
            events.accept(wrong)


def test_a_carried_day_is_a_guess_and_the_place_is_that_of_the_sentence(ledger_of):
    text = (
        "Am [date:3. Maij 1525] kam [person:Georg] gen [Ulm]. Den [date:5. dito] ritt [person:Hans Dürr] gen [Bamberg]."
    )
    ledger = ledger_of(text)
    found = [(ledger.written(each.place), each.day_is_guess) for each in Events(ledger).proposals()]
    assert found == [("Ulm", False), ("Bamberg", True)]
