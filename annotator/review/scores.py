"""The outcome of a learning cycle: a few arrays, quick to send between processes."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntFlag, auto

from annotator.features.arrays import Floats, Ints


class Reason(IntFlag):
    DICTIONARY = auto()
    OWN_DICTIONARY = auto()
    DATE = auto()
    PRIOR = auto()
    VECTORS = auto()
    CRF = auto()
    CUE = auto()
    CAPITAL = auto()


@dataclass(frozen=True)
class Tokens:
    """Where each spelling stands, so that any word can be looked up without reading the texts again."""

    spellings: list[str]
    spelling: Ints
    starts: Ints
    ends: Ints


@dataclass(frozen=True)
class Scores:
    """A row for each candidate, in the order of the text. Candidates of one spelling have the same `group`.

    Offsets count through all documents; each document begins at its entry in `origins`. `like` gives for a group
    an accepted spelling that resembles it.
    `weights` is the say that boosting gave each classifier.
    """

    stamps: tuple[int, ...]
    origins: Ints
    starts: Ints
    ends: Ints
    probabilities: Floats
    groups: Ints
    reasons: Ints
    like: Mapping[int, str]
    weights: Mapping[str, float]
    tokens: Tokens
