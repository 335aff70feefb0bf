import random
import re

import pytest

from annotator import AnnotatorError, Mention
from annotator.progress import Cancelled
from annotator.review import Review, ReviewSettings, search, search_modules
from annotator.text import Document, Ledger


@pytest.fixture
def review():
    """Made-up words, which only the word before them tells apart, with no module for context switched on."""
    rng = random.Random(0)
    words = ["".join(rng.choices("bdfgklmnprs", k=3)).title() + "a" for _ in range(60)]
    text = " ".join(f"Wir {'zogen gen' if n % 2 else 'assen mit'} {word} am Tag." for n, word in enumerate(words))
    review = Review(Ledger([Document("t", text, "xx")]), "halt")
    review.settings = ReviewSettings(modules=("capitalisation",), classifiers=("crf", "ranker"))
    accept, reject = (
        [Mention("t", *m.span()) for m in re.finditer(rf"(?<= {cue} )\w+", text)] for cue in ("gen", "mit")
    )
    review.decide(accept, reject)
    return review


def test_the_search_finds_the_modules_that_help_on_unseen_decisions(review):
    found = search_modules(review.snapshot())
    assert found.is_better
    assert {"composition", "cooccurrence", "distance"} & set(found.settings.modules)


def test_no_cycle_of_the_search_learns_the_decisions_that_judge_it(review, monkeypatch):
    learned, learn = [], search.learn
    monkeypatch.setattr(search, "_GENERATIONS", 1)
    monkeypatch.setattr(search, "learn", lambda snapshot: learned.append(set(snapshot.accepted)) or learn(snapshot))
    search_modules(review.snapshot())
    judging = set(review.snapshot().accepted) - learned[-1]
    assert judging and not any(judging & accepted for accepted in learned)


def test_the_search_can_be_cancelled(review):
    def cancel(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        search_modules(review.snapshot(), cancel)


def test_too_few_decisions_are_said():
    with pytest.raises(AnnotatorError, match="review some more"):
        search_modules(Review(Ledger([Document("t", "gen Ulm", "de")]), "place").snapshot())
