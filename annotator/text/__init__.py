"""The plain data that all rooms share, tokens, and the folding of spellings."""

from annotator.text.folding import fold, one_line, spelling
from annotator.text.ledger import Change, Ledger
from annotator.text.model import LABELS, Annotation, Decider, Document, Markup, Mention, Page, State

__all__ = [
    "LABELS",
    "Annotation",
    "Change",
    "Decider",
    "Document",
    "Ledger",
    "Markup",
    "Mention",
    "Page",
    "State",
    "fold",
    "one_line",
    "spelling",
]
