"""Finding what a new version of a file was edited from: the last version, or one of the project's exports."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from annotator import formats
from annotator.formats import Source
from annotator.formats.source import TEI
from annotator.formats.tei.reader.earlier_lists import earlier_lists
from annotator.project.export.drafts import Draft, Drafter, TeiSettings
from annotator.project.storage.log import Log
from annotator.project.storage.schema import digest
from annotator.project.versions.new_text import NewText
from annotator.text import Annotation, Decider, Document
from annotator.text.merging import Key, as_tagged, key_of, votes

# Of the names by which an export differs from the ancestor before it, a file must have one in this many to be taken
# for an edit of it. Chosen by reasoning: nobody takes out more than three tags in four by hand.
_FEWEST_ONE_IN = 4


@dataclass(frozen=True)
class Ancestor:
    """A stored version with a draft written into it; with an empty draft, that version itself.

    The new version may lack the names in `disputed` only because it is older than this ancestor.
    """

    source: Source
    document: Document
    draft: Draft = field(default_factory=Draft)
    disputed: frozenset[Key] = frozenset()

    def sent(self, new: NewText) -> list[Annotation]:
        """Its names as they were meant, on the words of the new version."""
        return new.move(self.document.text, as_tagged(self.document.names, self.draft.names))

    @cached_property
    def written(self) -> tuple[Source, Document]:
        """Its file, and that file's reading."""
        if not self.draft.names and not self.draft.options.date:
            return self.source, self.document
        data = formats.export_tei(self.source, self.document, self.draft.names, self.draft.options)
        source = replace(self.source, data=data) if self.source.format == TEI else Source(self.source.name, data, TEI)
        return source, formats.read(source, self.document.name)


def nearest(last: Ancestor, exports: Iterable[Ancestor], new: NewText, is_export_likely: bool = False) -> Ancestor:
    """The ancestor of a `new` version: the `last` version, or one of its `exports`, which come oldest first.

    A later one wins if the file agrees with it in at least half of their differences. If it agrees in fewer but not
    in very few, nobody can tell: the later one is taken, and the differences are `disputed`.
    """
    best, best_names = last, last.sent(new)
    for export in exports:
        names = export.sent(new)
        for_older, for_newer = votes(best_names, names, new.tags.values())
        total = len(for_older) + len(for_newer)
        # Whoever has put one export in the source's place has probably put the latest there.
        support = len(for_newer) + (is_export_likely or best is not last)
        if support and _FEWEST_ONE_IN * support >= total:
            disputed = frozenset() if 2 * len(for_newer) >= total else best.disputed.union(*for_older)
            best, best_names = replace(export, disputed=disputed), names
        elif not total:
            best, best_names = export, names
    return best


def find_ancestor(log: Log, drafter: Drafter, source: Source, new: NewText) -> Ancestor:
    """What the new version `source` of a document was edited from."""
    store, name = log.store, new.document.name
    row = log.version(name).source
    last = Ancestor(store.source(row), log.document(name))
    if source.format != TEI:
        return last
    if draft := store.export_edited_into(name, row, digest(source.data)):
        return _with_disputes(replace(last, draft=Draft.unpacked(draft, name)), last, new, only_if_all_lacking=True)
    if source.data == last.source.data:
        return last
    exports: dict[str, Ancestor] = {}
    for sha256, exported_row, packed in store.tei_exports(name, row):
        origin = last if exported_row == row else stored_version(log, exported_row, name)
        exports.pop(sha256, None)  # so that an export that was repeated counts at its latest time
        exports[sha256] = replace(origin, draft=Draft.unpacked(packed, name))
    if unedited := exports.get(digest(source.data)):
        return unedited
    has_lists = bool(earlier_lists(source))
    if not exports and store.is_of_format_1(row):
        # Format 1 kept no record of exports. One may have held the present decisions, or only some of them.
        guess = replace(last, draft=drafter.draft(name, TeiSettings(stand_off=has_lists)))
        if nearest(last, [guess], new).draft.names:
            return _with_disputes(guess, last, new)
    if has_lists and not earlier_lists(last.source):
        # Only an export can have given it those lists.
        with_lists = [export for export in exports.values() if export.draft.options.stand_off]
        if with_lists:
            return nearest(with_lists[0], with_lists[1:], new, is_export_likely=True)
    tags = set(map(key_of, last.document.names))
    came_from_export = any(
        each.pinned and each.by == Decider.USER and key_of(each) in tags for each in log.decided_in(name)
    )
    return nearest(last, exports.values(), new, came_from_export)


def _with_disputes(export: Ancestor, last: Ancestor, new: NewText, only_if_all_lacking: bool = False) -> Ancestor:
    """The export, with those of its changes that the new version lacks marked as disputed."""
    for_older, for_newer = votes(last.sent(new), export.sent(new), new.tags.values())
    return export if only_if_all_lacking and for_newer else replace(export, disputed=frozenset().union(*for_older))


def stored_version(log: Log, row: int, name: str) -> Ancestor:
    """An earlier version of a document, by its row of `sources`."""
    return Ancestor(log.store.source(row), log.store.document(row, name, log.version(name).language))
