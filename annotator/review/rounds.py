"""How the review is getting on, and whether it is time to stop."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from annotator.text import Annotation, Decider, State

ANSWERS_A_ROUND = 10


class Round(NamedTuple):
    """The new spellings and the mentions that were accepted in one round of answers."""

    names: int
    mentions: int


class Standing(NamedTuple):
    """`unfound` estimates the mentions that are not yet confirmed, the `proposed` among them; None before a cycle."""

    confirmed: int
    proposed: int
    rounds: list[Round]
    below_threshold: bool
    unfound: int | None


def rounds_of(decisions: Iterable[tuple[str, Annotation]]) -> list[Round]:
    """The finished rounds, from spelt decisions in the order made. A run of one spelling is one answer."""
    rounds = []
    known: set[str] = set()
    names = mentions = 0
    by_user = (decision for decision in decisions if decision[1].by == Decider.USER)
    for count, (written, answer) in enumerate(groupby(by_user, key=lambda decision: decision[0]), 1):
        accepted = sum(annotation.state == State.ACCEPTED for _, annotation in answer)
        mentions += accepted
        if accepted and written not in known:
            known.add(written)
            names += 1
        if count % ANSWERS_A_ROUND == 0:
            rounds.append(Round(names, mentions))
            names = mentions = 0
    return rounds
