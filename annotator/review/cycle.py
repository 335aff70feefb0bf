"""A learning cycle as a pure function. The learners are imported only when one runs."""

from typing import NamedTuple

from annotator.review.scores import Scores
from annotator.review.snapshot import Snapshot


class Alike(NamedTuple):
    """A word whose contexts lie at `angle` degrees to another's."""

    written: str
    angle: float
    mentions: int


def learn(snapshot: Snapshot) -> Scores:
    """The same snapshot gives the same scores in any process. What depends only on the texts is kept for next time."""
    from annotator.review.learning import scores_of

    return scores_of(snapshot)


def alike(snapshot: Snapshot, word: str, most: int = 30) -> list[Alike]:
    """The words that are used most like `word`, nearest first; within δ, where the user has set it."""
    from annotator.review.learning import nearest_words

    return [Alike(*found) for found in nearest_words(snapshot, word, most)]
