"""Taking documents into new versions of their sources, with all that the user has said of them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from annotator.formats import Source
from annotator.formats.tei.writer.header import volume_date_in
from annotator.project.export.drafts import Draft, Drafter, TeiSettings
from annotator.project.naming import numbered
from annotator.project.storage.log import NAME, Log, annotation_of, is_users, mentions_in, stored_form
from annotator.project.storage.schema import digest
from annotator.project.storage.topics import UNMOVED
from annotator.project.versions.ancestors import Ancestor, nearest
from annotator.project.versions.reconciling import NewText, Reconciliation
from annotator.project.versions.unmoved import Stored
from annotator.register.assignments import topic_of
from annotator.text import Annotation, Change, Document, Mention
from annotator.text.alignment import Likeness
from annotator.text.ledger import READING, YEAR
from annotator.text.merging import Key, key_of


class Update:
    """Collects in `change` what the new versions of any number of documents do to the decisions and the records."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._drafter = Drafter(log)
        self._pointing_into = log.records_by_document()
        self._entity_names = {
            id: record.get("name", "") for label in log.labels() for id, record in log.records(topic_of(label)).items()
        }
        self._names: dict[Key, Annotation] = {}
        self._forgotten: list[Annotation] = []
        self._records: dict[tuple[str, str], Any] = {}

    @property
    def change(self) -> Change:
        return Change("", list(self._names.values()), self._forgotten, self._records)

    def take(self, source: Source, document: Document) -> None:
        """Merge a new version with the decisions on the present one, and with those that wait from earlier ones."""
        log, name, new = self._log, document.name, NewText(document)
        present, rows = log.edition(name).source, log.records(UNMOVED).get(name, [])
        self._forgotten += log.decided_in(name)
        self._names |= new.tags
        # A row that has only the words cannot be brought back.
        waiting = [row for row in rows if not row[5:]]
        by_source: dict[int, list[Stored]] = defaultdict(list)
        for stored in (Stored(*row[5]) for row in rows if row[5:]):
            by_source[stored.source].append(stored)
        standing = list(self._standing(name))
        self._records |= {(each.topic, each.key): None for each in standing if each.topic != NAME}
        for row, group in by_source.items():
            last = Ancestor(log.store.source(row), log.store.document(row, name, document.language))
            waiting += self._reconcile(group, last.document, Draft(_names_in(group)), last, last.document, new)

        old = log.document(name)
        ancestor = self._ancestor(Ancestor(log.store.source(present), old), source, new)
        written_source, written = ancestor.written()
        settings = TeiSettings(stand_off=bool(ancestor.draft.options.stand_off))
        draft = self._drafter.draft(name, settings) if standing or settings.stand_off else Draft()
        waiting += self._reconcile(standing, old, draft, ancestor, written, new, is_present=True)
        self._records[UNMOVED, name] = waiting or None
        self._follow_year(name, written_source, source)

    def _standing(self, name: str) -> Iterator[Stored]:
        log, source = self._log, self._log.edition(name).source
        for each in filter(is_users, log.decided_in(name)):
            yield Stored(source, NAME, [*each.mention, each.label], stored_form(each))
        for topic, key in self._pointing_into.get(name, ()):
            # A record that points into two documents may have moved with the other already.
            if record := self._records.get((topic, key), log.records(topic)[key]):
                yield Stored(source, topic, key, record)

    def _ancestor(self, last: Ancestor, source: Source, new: NewText) -> Ancestor:
        store, name = self._log.store, last.document.name
        row = self._log.edition(name).source
        if source.data == last.source.data or source.format != "tei":
            return last
        exports: dict[str, Ancestor] = {}
        for export in store.tei_exports(name, row):
            assert export.source and export.draft
            origin = (
                last
                if export.source == row
                else Ancestor(store.source(export.source), store.document(export.source, name, ""))
            )
            exports.pop(export.digest, None)
            exports[export.digest] = replace(origin, draft=Draft.unpacked(export.draft, name))
        if unedited := exports.get(digest(source.data)):
            return unedited
        if not exports and row in store.earlier_readings():
            # Format 1 kept no record of exports. One may have held the present decisions, or only some of them.
            guess = replace(last, draft=self._drafter.draft(name, TeiSettings()))
            if nearest(last, [guess], new.tags.values(), new.move).draft.names:
                missing = {key_of(each) for each in new.move(last.document.text, guess.draft.names)}
                return replace(guess, disputed=frozenset(missing))
        return nearest(last, exports.values(), new.tags.values(), new.move)

    def _reconcile(
        self,
        group: list[Stored],
        old: Document,
        draft: Draft,
        ancestor: Ancestor,
        written: Document,
        new: NewText,
        is_present: bool = False,
    ) -> Iterator[list[Any]]:
        """Move what was said of one version. Yields the rows of what has to wait."""
        readings = {mentions_in(each.value)["date"]: each.value for each in group if each.topic == READING}
        merged = Reconciliation(old, _names_in(group), draft, readings, ancestor, written, new, self._entity_names)
        self._names |= {key_of(name): name for name in merged.decisions}
        self._records |= merged.conflicts
        for each in group:
            mentions = each.mentions(old.name)
            if each.topic == READING and mentions[0] in merged.dropped_readings:
                continue
            found = {at: new.follow(old.text, at, each.key[3] if each.topic == NAME else "") for at in mentions}
            moves = {at: to[0] for at, to in found.items() if to} | {
                at: merged.moves[at] for at in mentions if at in merged.moves
            }
            if missing := [mention for mention in mentions if mention not in moves]:
                yield each.waiting(old.text, missing[0])
            elif each.topic != NAME and (
                each.topic != READING or all(to and to[1] == Likeness.SAME for to in found.values())
            ):
                self._keep_record(each, moves, is_present)

    def _keep_record(self, stored: Stored, moves: dict[Mention, Mention], is_present: bool) -> None:
        pointing = {role: list(moves.get(mention, mention)) for role, mention in mentions_in(stored.value).items()}
        standing = self._log.records(stored.topic)
        # While a record waited, another may have been given its key.
        free = (key for key in numbered(stored.key) if key not in standing and (stored.topic, key) not in self._records)
        key = stored.key if is_present else next(free)
        self._records[stored.topic, key] = stored.value | {"mentions": stored.value["mentions"] | pointing}

    def _follow_year(self, name: str, ancestor: Source, source: Source) -> None:
        """Where the user's year was exported and the file now says otherwise, the file is the more recent."""
        if (year := self._log.records(YEAR).get(name)) and (sent := volume_date_in(ancestor)) and sent.year == year:
            theirs = volume_date_in(source)
            self._records[YEAR, name] = theirs and theirs.year


def _names_in(group: list[Stored]) -> list[Annotation]:
    return [annotation_of(each.key, each.value) for each in group if each.topic == NAME]
