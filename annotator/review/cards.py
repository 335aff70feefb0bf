"""A card, and the reasons on it in a historian's words."""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass

import numpy as np

from annotator.features.arrays import Flags, Floats, Ints
from annotator.review.scores import Reason
from annotator.text import Ledger, Mention, spelling

ASKED_FOR = "you asked for it"
NO_SIGN = "no strong sign, but worth a look"
_FACTS = {
    Reason.OWN_DICTIONARY: "in your dictionary or reference terms",
    Reason.DICTIONARY: "in the dictionary",
    Reason.DATE: "reads as a date",
}
_IMPRESSIONS = {
    Reason.PRIOR: "looks like such names in other books",
    Reason.CRF: "stands where such names stand in this text",
    Reason.VECTORS: "used like the reference terms",
    Reason.CAPITAL: "written with a capital",
}
_LAST_WORD = re.compile(r"[\w\u0300-\u036f]+(?=\W*$)")
_LINES_READ = 5
_LONG_SHOT = 3  # mentions


@dataclass(frozen=True)
class Card:
    """The undecided mentions of one spelling: the likely ones, and the doubtful ones unticked."""

    spelling: str
    mentions: list[Mention]
    unticked: list[Mention]
    reasons: list[str]
    confidence: float


def is_sure(probabilities: Floats, best: Floats | float) -> Flags:
    """Which lines are ticked: those nearly as likely as the card's best, so that one answer suits them all."""
    return probabilities >= 0.55 * best**2


def promise(groups: Ints, probabilities: Floats) -> Floats:
    """For each spelling the mentions that its card is expected to confirm for each action.

    A card's lines stand or fall together, apart from the odd one out. Where the reader meets one among the first
    few lines, they settle those lines alone, and it takes a second action.
    """
    best = np.zeros(groups.max(initial=0) + 1)
    np.maximum.at(best, groups, probabilities)
    ticked = is_sure(probabilities, best[groups])
    lines, expected = np.bincount(groups, ticked, 1), np.bincount(groups, probabilities * ticked, 1)
    read = np.minimum(lines, _LINES_READ)
    name = expected / lines.clip(1)
    mixed = 1 - (0.97 * (name / (best + 1e-9)) ** 0.3) ** read
    gain = expected * (1 - mixed + mixed * read / lines.clip(1)) / (1 + mixed * name)
    # A long shot at a common word is worth one answer, but only after the names that are surer.
    return np.minimum(gain, _LONG_SHOT + 1000 * name**6)


def _word_before(ledger: Ledger, mention: Mention) -> str:
    found = _LAST_WORD.search(ledger.document(mention.document).text[max(0, mention.start - 30) : mention.start])
    return spelling(found[0]) if found else ""


def explain(
    ledger: Ledger, mentions: list[Mention], reasons: list[int], like: str | None, accepted: Container[str]
) -> list[str]:
    """Return the facts that hold for half of the lines or more, and the strongest impression where facts are few.

    What is said of decisions comes from the spellings that are `accepted` now, since a cycle may predate an undo.
    """

    def holding(phrases: dict[Reason, str]) -> list[str]:
        return [text for reason, text in phrases.items() if 2 * sum(bool(r & reason) for r in reasons) >= len(reasons)]

    facts = ["accepted elsewhere"] * (spelling(ledger.written(mentions[0])) in accepted) + holding(_FACTS)
    if like and spelling(like) in accepted:
        facts.append(f"spelt like “{' '.join(like.split())}”")
    cues = Counter(_word_before(ledger, m) for m, r in zip(mentions, reasons, strict=True) if r & Reason.CUE)
    del cues[""]
    if cues:
        facts.append("after " + " or ".join(f"“{word}”" for word, _ in cues.most_common(2)))
    return facts if len(facts) > 1 else facts + holding(_IMPRESSIONS)[:1] or [NO_SIGN]
