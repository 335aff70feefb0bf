"""A card, and the reasons on it in a historian's words."""

import re
from collections import Counter
from dataclasses import dataclass

from annotator.review.scores import Reason
from annotator.text import Ledger, Mention, spelling

_PHRASES = {
    Reason.ACCEPTED_ELSEWHERE: "accepted elsewhere",
    Reason.OWN_DICTIONARY: "in your dictionary or reference terms",
    Reason.DICTIONARY: "in the dictionary",
    Reason.DATE: "reads as a date",
    Reason.PRIOR: "looks like such names in other books",
    Reason.VECTORS: "used like the reference terms",
    Reason.CRF: "fits how such names stand in this text",
}
_LAST_WORD = re.compile(r"[\w\u0300-\u036f]+(?=\W*$)")
_MOST_REASONS = 4


@dataclass(frozen=True)
class Card:
    """The undecided mentions of one spelling: the likely ones, and the doubtful ones unticked."""

    spelling: str
    mentions: list[Mention]
    unticked: list[Mention]
    reasons: list[str]
    confidence: float


def _word_before(ledger: Ledger, mention: Mention) -> str:
    found = _LAST_WORD.search(ledger.document(mention.document).text[max(0, mention.start - 30) : mention.start])
    return spelling(found[0]) if found else ""


def explain(ledger: Ledger, mentions: list[Mention], reasons: list[int], like: str | None) -> list[str]:
    """What holds for at least half of the mentions, and the words that most often announce them."""
    phrases = [text for reason, text in _PHRASES.items() if 2 * sum(bool(r & reason) for r in reasons) >= len(reasons)]
    cues = Counter(_word_before(ledger, m) for m, r in zip(mentions, reasons, strict=True) if r & Reason.CUE)
    del cues[""]
    if cues:
        phrases.insert(1, "after " + " or ".join(f"“{word}”" for word, _ in cues.most_common(2)))
    if like:
        phrases.insert(0, f"spelt like “{' '.join(like.split())}”")
    if not phrases:
        phrases.append("written with a capital" if any(r & Reason.CAPITAL for r in reasons) else "no strong sign")
    return phrases[:_MOST_REASONS]
