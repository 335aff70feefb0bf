"""What the annotations mean for each name that the source has tagged, and which of them need a new tag."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable

from annotator.formats.tei.elements import UNTYPED
from annotator.formats.tei.reader.tagged_names import TaggedName
from annotator.formats.tei.writer.name_tags import SpanKey, by_span
from annotator.text import Annotation, State
from annotator.text.spans import snapped


class Matching:
    """Each of the source's names is in one of `kept`, `relabelled`, `moved` and `removed`. `moved` is among `new`.

    An `address` holds neither bare text nor a date, so a tag `in_address` cannot move or become one.
    """

    def __init__(
        self,
        text: str,
        names: list[TaggedName],
        annotations: Iterable[Annotation],
        in_address: Callable[[TaggedName], bool],
        keep_proposals: bool,
    ) -> None:
        by_key = by_span(text, annotations)
        self._in_address = in_address
        keyed = [((*snapped(text, name.start, name.end), name.label), name) for name in names]
        known = [(key, name) for key, name in keyed if not name.whole]
        # Where the source tags one name twice, an annotation speaks of the inner tag.
        addressed = dict(sorted(known, key=lambda item: not item[1].is_proposal))
        self.new = {key: each for key, each in by_key.items() if each.state != State.REJECTED and key not in addressed}
        self.kept: list[tuple[TaggedName, Annotation | None]] = []
        self.relabelled: list[tuple[TaggedName, Annotation]] = []
        self.moved: dict[SpanKey, TaggedName] = {}
        self.removed: list[TaggedName] = []
        self._new_by_label: defaultdict[str, list[SpanKey]] = defaultdict(list)
        for key in self.new if known else ():
            self._new_by_label[key[2]].append(key)
        for key, name in known:
            annotation = by_key.get(key)
            is_rejected = annotation is not None and annotation.state == State.REJECTED
            is_unclaimed = is_rejected or (name.is_proposal and annotation is None)
            if (is_unclaimed or name.label == UNTYPED) and (other := self._on_same_span(key, name)):
                self.relabelled.append((name, self.new.pop(other)))
            elif is_unclaimed and not in_address(name) and (other := self._overlapping(key, name)):
                self.moved[other] = name
            elif is_rejected or (is_unclaimed and not keep_proposals):
                self.removed.append(name)
            else:
                applies = (
                    annotation and addressed[key] is name and (annotation.state == State.ACCEPTED or name.is_proposal)
                )
                self.kept.append((name, annotation if applies else None))
                if name.label == UNTYPED:
                    self._drop_proposals(key)
        self._match_parts([(key, name) for key, name in keyed if name.whole])

    def _match_parts(self, parts: list[tuple[SpanKey, TaggedName]]) -> None:
        """Keep or remove parts of names. A `surname` goes with its `persName`, or it would still name a person."""
        wholes = {name.elements[0]: (name.start, name.end) for name, _ in self.kept}
        wholes |= {name.elements[0]: key[:2] for key, name in self.moved.items()}
        for key, part in parts:
            start, end = wholes.get(part.whole, (0, 0))
            annotation = None if key in self.moved else self.new.pop(key, None)
            if annotation and annotation.state == State.ACCEPTED:
                self.kept.append((part, annotation))
            elif start <= part.start and part.end <= end:
                self.kept.append((part, None))
            else:
                self.removed.append(part)

    def _same_span(self, key: SpanKey) -> list[SpanKey]:
        return [other for label in self._new_by_label if (other := (key[0], key[1], label)) in self.new]

    def _on_same_span(self, key: SpanKey, name: TaggedName) -> SpanKey | None:
        others = (other for other in self._same_span(key) if other[2] != "date" or not self._in_address(name))
        return next((other for other in others if self._may_take(other, name)), None)

    def _drop_proposals(self, key: SpanKey) -> None:
        for other in self._same_span(key):
            if self.new[other].state == State.PROPOSED and other not in self.moved:
                del self.new[other]

    def _overlapping(self, key: SpanKey, name: TaggedName) -> SpanKey | None:
        start, end, label = key
        candidates = self._new_by_label[label]
        index = bisect_left(candidates, end, key=lambda candidate: candidate[0])
        while (index := index - 1) >= 0 and candidates[index][1] > start:
            if self._may_take(candidates[index], name):
                return candidates[index]
        return None

    def _may_take(self, key: SpanKey, name: TaggedName) -> bool:
        """Whether the new name `key` may take over the tag of `name`. A proposal takes over no editor's tag."""
        is_open = key in self.new and key not in self.moved
        return is_open and (name.is_proposal or self.new[key].state == State.ACCEPTED)
