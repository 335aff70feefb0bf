"""From decisions to cards: the learning cycle, and what the user is asked next."""

from annotator.review.card_state import CardState, Line
from annotator.review.cards import Card
from annotator.review.cycle import Alike, alike, learn
from annotator.review.lessons import load_lessons, save_lessons
from annotator.review.rounds import Round, Standing
from annotator.review.scores import Scores
from annotator.review.search import Found, search_modules
from annotator.review.session import Review
from annotator.review.settings import ReviewSettings
from annotator.review.snapshot import Snapshot
from annotator.review.undecided import sparing, to_decide

__all__ = [
    "Alike",
    "Card",
    "CardState",
    "Found",
    "Line",
    "Review",
    "ReviewSettings",
    "Round",
    "Scores",
    "Snapshot",
    "Standing",
    "alike",
    "learn",
    "load_lessons",
    "save_lessons",
    "search_modules",
    "sparing",
    "to_decide",
]
