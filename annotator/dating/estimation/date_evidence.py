"""The places in a text that speak for its estimated year."""

import re
from typing import NamedTuple

import numpy as np

from annotator.dating.models.dating_model import DatingModel
from annotator.dating.text_features.cues import OPENING, Cue, traits
from annotator.dating.text_features.terms import Terms, passages, tidy

_SPELLINGS = 6
# Numbers that lie further after the range than this are sums and counts.
_FAR = 25
# A whole word, and no part of one that a line's end has broken.
_WORD = re.compile(r"(?<![\w\u0300-\u036f])(?<![-¬⸗]\n)(?:[^\W\d_][\u0300-\u036f]*){2,30}+(?![\w¬⸗]|-\s)")
_WORDS_AT_ONCE = 500


class Evidence(NamedTuple):
    start: int
    end: int
    what: str


def imprint(text: str, cues: list[Cue], year: int) -> list[Evidence]:
    """The imprint is shown even where the style overrules it."""
    opening = [cue for cue in cues if cue.start < OPENING and cue.form != "century"]
    same = [cue for cue in opening if cue.year == year]
    for cue in same or opening:
        if traits(text, cue).is_imprint:
            return [Evidence(cue.start, cue.end, f"imprint: {cue.year}")]
    return [Evidence(cue.start, cue.end, f"year in the opening: {cue.year}") for cue in same[:1]]


def latest_year(cues: list[Cue], latest: int) -> list[Evidence]:
    named = [cue for cue in cues if cue.form != "century" and cue.year <= latest + _FAR]
    cue = max(named, key=lambda cue: (cue.year, cue.start), default=None)
    return [Evidence(cue.start, cue.end, f"latest year mentioned: {cue.year}")] if cue else []


def spellings(text: str, model: DatingModel, year: int) -> list[Evidence]:
    """The words that speak most for the time of `year`, and against the times around it."""
    places: dict[str, tuple[int, int]] = {}
    for start, end in passages(text):
        for word in _WORD.finditer(text, start, end + 100):
            if word.start() < end:
                places.setdefault(word[0], word.span())
    words = list(places)
    # Each is one word to `Terms` too, so the hashes are in their order.
    batches = (" ".join(words[at : at + _WORDS_AT_ONCE]) for at in range(0, len(words) + 1, _WORDS_AT_ONCE))
    hashes = np.concatenate([Terms(tidy(batch)).words for batch in batches])
    near, around = (model.timeline.nearness(np.array([year]), blur)[0] for blur in (2.5, 8))
    leanings = model.style.leanings(hashes, near / near.sum() - around / around.sum())
    best = [words[index] for index in np.argsort(-leanings, kind="stable")[:_SPELLINGS] if leanings[index] > 0]
    return [Evidence(*places[word], f"telling spelling: {word}") for word in best]
