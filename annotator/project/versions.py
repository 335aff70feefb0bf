"""Taking decisions into a new version of their text. One whose words are not there waits for them to return."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from annotator.project.log import NAME, Log, annotation_of, is_users, mentions_in, stored_form
from annotator.project.naming import numbered
from annotator.project.topics import UNMOVED
from annotator.text import Annotation, Change, Decider, Document, Ledger, Mention

_CONTEXT = 40


@dataclass(frozen=True)
class Unmoved:
    """A decision whose words are not in the present version of its text."""

    label: str
    state: str
    before: str
    written: str
    after: str


class _Said(NamedTuple):
    """A decision or a record as the log stores it, and the row of `sources` in whose text its offsets count."""

    source: int
    topic: str
    key: Any
    value: Any

    def mentions(self, document: str) -> list[Mention]:
        pointers = [Mention(*self.key[:3])] if self.topic == NAME else mentions_in(self.value).values()
        return [mention for mention in pointers if mention.document == document]


def unmoved_in(ledger: Ledger, name: str) -> list[Unmoved]:
    return [Unmoved(*row[:5]) for row in ledger.records(UNMOVED).get(name, [])]


def records_into(log: Log, name: str) -> dict[tuple[str, str], Any]:
    """The records that point into a document."""
    return {
        (topic, key): record
        for topic in log.topics()
        for key, record in log.records(topic).items()
        if any(mention.document == name for mention in mentions_in(record).values())
    }


class Move:
    """`change` puts all that the user said of a document on the same words of `new`, and lists the rest."""

    def __init__(self, log: Log, new: Document) -> None:
        self._log, self._new = log, new
        self._tagged = _by_key(new)
        self._names = dict(self._tagged)
        self._records: dict[tuple[str, str], Any] = dict.fromkeys(records_into(log, new.name))
        rows = log.records(UNMOVED).get(new.name, [])
        # A row that has only the words cannot be brought back.
        self._waiting = [row for row in rows if not row[5:]]
        by_source = defaultdict(list)
        for said in [*(_Said(*row[5]) for row in rows if row[5:]), *self._standing()]:
            by_source[said.source].append(said)
        for source, each in by_source.items():
            self._follow(log.store.document(source, new.name, new.language), each)
        records = self._records | {(UNMOVED, new.name): self._waiting or None}
        self.change = Change("", list(self._names.values()), log.decided_in(new.name), records)

    def _standing(self) -> Iterator[_Said]:
        log, name = self._log, self._new.name
        source = log.edition(name).source
        for each in filter(is_users, log.decided_in(name)):
            yield _Said(source, NAME, [*each.mention, each.label], stored_form(each))
        yield from (_Said(source, *key, record) for key, record in records_into(log, name).items())

    def _follow(self, old: Document, decisions: list[_Said]) -> None:
        from annotator.text.alignment import carry

        name, tagged = old.name, _by_key(old)
        spans = carry(old.text, self._new.text, {each[1:] for said in decisions for each in said.mentions(name)})
        moved = {Mention(name, *before): Mention(name, *after) for before, after in spans.items()}
        for said in decisions:
            if missing := [mention for mention in said.mentions(name) if mention not in moved]:
                self._wait(said, old.text, missing[0])
            elif said.topic != NAME:
                self._keep_record(said, moved)
            elif not self._keep_name(each := annotation_of(said.key, said.value), moved[each.mention], tagged):
                self._wait(said, old.text, each.mention)

    def _keep_name(self, name: Annotation, mention: Mention, tagged: Mapping[tuple[Mention, str], Annotation]) -> bool:
        """A name that only the source vouched for is not kept if the new version has taken its tag away."""
        before, now = tagged.get((name.mention, name.label)), self._tagged.get((mention, name.label))
        if not now and name.by == Decider.SOURCE:
            return False
        if now:
            name = replace(
                name, attributes=_merged(before.attributes if before else {}, name.attributes, now.attributes)
            )
        self._names[mention, name.label] = replace(name, mention=mention)
        return True

    def _keep_record(self, said: _Said, moved: Mapping[Mention, Mention]) -> None:
        pointing = {role: list(moved.get(mention, mention)) for role, mention in mentions_in(said.value).items()}
        standing = self._log.records(said.topic)
        # While a record waited, another may have been given its key.
        is_present = said.source == self._log.edition(self._new.name).source
        free = (key for key in numbered(said.key) if key not in standing and (said.topic, key) not in self._records)
        key = said.key if is_present else next(free)
        self._records[said.topic, key] = said.value | {"mentions": said.value["mentions"] | pointing}

    def _wait(self, said: _Said, text: str, mention: Mention) -> None:
        _, start, end = mention
        words = text[max(0, start - _CONTEXT) : start], text[start:end], text[end : end + _CONTEXT]
        label = said.key[3] if said.topic == NAME else said.topic
        self._waiting.append([label, said.value.get("state", ""), *words, list(said)])


def _by_key(document: Document) -> dict[tuple[Mention, str], Annotation]:
    return {(name.mention, name.label): name for name in document.names}


def _merged(before: Mapping[str, str], users: Mapping[str, str], now: Mapping[str, str]) -> dict[str, str]:
    """What the new version has changed in a tag is the more recent. Apart from that, the user's changes stand."""
    return {**now, **{key: value for key, value in users.items() if now.get(key, "") == before.get(key, "")}}
