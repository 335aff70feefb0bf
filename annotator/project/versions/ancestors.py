"""Finding what a new version of a file was edited from: the last version, or one of the project's exports."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace

from annotator import formats
from annotator.formats import Source
from annotator.project.export.drafts import Draft
from annotator.text import Annotation, Document
from annotator.text.merging import Key, as_tagged, votes

# Of the names by which an export differs from the ancestor before it, a file must have one in this many to be taken
# for an edit of it. Chosen by reasoning: nobody takes out more than three tags in four by hand.
_FEWEST_ONE_IN = 4

# Moves names from a text onto the same words of the new version.
Move = Callable[[str, Iterable[Annotation]], list[Annotation]]


@dataclass(frozen=True)
class Ancestor:
    """A stored version with a draft written into it; with an empty draft, that version itself.

    The new version may lack the names in `disputed` only because it is older than this ancestor.
    """

    source: Source
    document: Document
    draft: Draft = field(default_factory=Draft)
    disputed: frozenset[Key] = frozenset()

    def sent(self, move: Move) -> list[Annotation]:
        """Its names as they were meant."""
        return move(self.document.text, as_tagged(self.document.names, self.draft.names))

    def written(self) -> tuple[Source, Document]:
        """Its file, and that file's reading."""
        if not self.draft.names and not self.draft.options.date:
            return self.source, self.document
        data = formats.export_tei(self.source, self.document, self.draft.names, self.draft.options)
        source = (
            replace(self.source, data=data) if self.source.format == "tei" else Source(self.source.name, data, "tei")
        )
        return source, formats.read(source, self.document.name)


def nearest(last: Ancestor, exports: Iterable[Ancestor], tags: Collection[Annotation], move: Move) -> Ancestor:
    """The ancestor of a file with these `tags`: the `last` version, or one of its `exports`, which come oldest first.

    A later one wins if the file agrees with it in at least half of their differences. If it agrees in fewer but not
    in very few, nobody can tell: the later one is taken, and the differences are `disputed`.
    """
    best, best_names = last, last.sent(move)
    for export in exports:
        names = export.sent(move)
        for_older, for_newer = votes(best_names, names, tags)
        total = len(for_older) + len(for_newer)
        # Whoever has put one export in the source's place has probably put the latest there.
        support = len(for_newer) + (best is not last)
        if support and _FEWEST_ONE_IN * support >= total:
            disputed = frozenset() if 2 * len(for_newer) >= total else best.disputed.union(*for_older)
            best, best_names = replace(export, disputed=disputed), names
        elif not total:
            best, best_names = export, names
    return best
