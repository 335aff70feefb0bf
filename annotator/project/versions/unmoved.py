"""Decisions whose words are not in the present version of their text. They wait for the words to return."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from annotator.project.storage.log import NAME, mentions_in
from annotator.project.storage.topics import UNMOVED
from annotator.text import Ledger, Mention

_CONTEXT = 40  # characters shown on each side
_SHOWN = 5  # a row has the fields of `Unmoved`, and after them the `StoredValue`


@dataclass(frozen=True)
class Unmoved:
    """A decision that could not move into a new version, with its words and those around them."""

    label: str
    state: str
    before: str
    written: str
    after: str


class StoredValue(NamedTuple):
    """A decision or a record as the log stores it, and the row of `sources` in whose text its offsets count."""

    source: int
    topic: str
    key: Any
    value: Any

    def mentions(self, document: str) -> list[Mention]:
        pointers = [Mention(*self.key[:3])] if self.topic == NAME else mentions_in(self.value).values()
        return [mention for mention in pointers if mention.document == document]

    def waiting(self, text: str, mention: Mention) -> list[Any]:
        """Its row in the document's record of unmoved decisions."""
        _, start, end = mention
        words = text[max(0, start - _CONTEXT) : start], text[start:end], text[end : end + _CONTEXT]
        return [self.key[3] if self.topic == NAME else self.topic, self.value.get("state", ""), *words, list(self)]


def unmoved_in(ledger: Ledger, name: str) -> list[Unmoved]:
    return [Unmoved(*row[:_SHOWN]) for row in ledger.records(UNMOVED).get(name, [])]


def waiting_in(ledger: Ledger, name: str) -> tuple[list[list[Any]], dict[int, list[StoredValue]]]:
    """A document's rows that have only their words and cannot return, and the others by the version they were in."""
    rows = ledger.records(UNMOVED).get(name, [])
    by_version = defaultdict(list)
    for stored in (StoredValue(*row[_SHOWN]) for row in rows if row[_SHOWN:]):
        by_version[stored.source].append(stored)
    return [row for row in rows if not row[_SHOWN:]], by_version
