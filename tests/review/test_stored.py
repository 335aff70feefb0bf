"""Lessons of every format that was ever released still teach. Their file is ours, and is never written again."""

from pathlib import Path

import pytest

from annotator.review import load_lessons
from annotator.review.lessons import FORMAT


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_stored_lessons_still_teach(version, reviewing):
    review = reviewing("They sold the Primrose for Pepper.", label="ship")
    assert not review.proposals()
    assert load_lessons(review.ledger, Path(__file__).parent / "fixtures" / f"lessons-{version}.json") == 2
    review.retrain()
    assert [review.ledger.written(proposal.mention) for proposal in review.proposals()] == ["Primrose"]
