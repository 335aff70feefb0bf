"""The edits that bring the names of a TEI file into line with the annotations."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from functools import cache, cached_property

from annotator.formats.tei.names import UNTYPED, Tagged, find_names, habits
from annotator.formats.tei.outline import CDATA, CDATA_END, CDATA_START
from annotator.formats.tei.placement import Piece, Placer
from annotator.formats.tei.reading import Reading
from annotator.formats.tei.tags import Key, Noted, attributes_for, by_span, fits, stated, style_for, whole_letters
from annotator.formats.tei.vocabulary import GENERIC
from annotator.formats.tei.wrapping import NewName, wrap
from annotator.formats.tei.writing import REPLACEMENT, Edit, changed_tag, start_tag
from annotator.text import Annotation, State

_IN_P4 = {"when": "value", "ref": "key"}


class Tagging:
    def __init__(self, reading: Reading, annotations: Iterable[Annotation], elements: Mapping[str, str]) -> None:
        self.edits: list[Edit] = []
        self.notes: list[Noted] = []
        self._reading = reading
        self._outline = reading.outline
        self._dissolved: set[int] = set()
        self._kept: dict[int, str] = {}
        names = find_names(reading)
        usual = habits(self._outline, names)
        self._style = cache(lambda label: style_for(label, elements, usual))
        self._said = by_span(reading.text, annotations)
        known = [((*whole_letters(reading.text, name.start, name.end), name.label), name) for name in names]
        self._new = {key: said for key, said in self._said.items() if said.state != State.REJECTED}
        for key, _ in known:
            self._new.pop(key, None)
        self._new_by_span = {key[:2]: key for key in self._new}
        self._new_by_label: dict[str, list[Key]] = {}
        for key in self._new:
            self._new_by_label.setdefault(key[2], []).append(key)
        self._moved: dict[Key, Tagged] = {}
        for key, name in known:
            self._revise(key, name)
        self._add()

    def _revise(self, key: Key, name: Tagged) -> None:
        """Keep, change, move or remove one of the source's tags."""
        said = self._said.get(key)
        is_rejected = said is not None and said.state == State.REJECTED
        is_free = is_rejected or (name.is_proposal and said is None)
        relabelled = self._new_by_span.get(key[:2])
        if relabelled and (is_free or name.label == UNTYPED) and self._may_take(relabelled, name):
            self._relabel(name, self._new.pop(relabelled))
        elif is_free and (moved := self._successor(key, name)):
            self._moved[moved] = name
            self._dissolve(name)
        elif is_rejected:
            self._remove(name)
        else:
            self._kept[name.elements[0]] = name.label
            if said and (said.state == State.ACCEPTED or name.is_proposal) and (new := self._differences(name, said)):
                self._retag(name, "changed", "", new)

    def _may_take(self, key: Key, name: Tagged) -> bool:
        """A proposal does not inherit what an editor wrote."""
        is_open = key in self._new and key not in self._moved
        return is_open and (name.is_proposal or self._new[key].state == State.ACCEPTED)

    def _successor(self, key: Key, name: Tagged) -> Key | None:
        """The new name that is this one with other edges."""
        start, end, label = key
        candidates = self._new_by_label.get(label, [])
        index = bisect_left(candidates, end, key=lambda candidate: candidate[0])
        while (index := index - 1) >= 0 and candidates[index][1] > start:
            if self._may_take(candidates[index], name):
                return candidates[index]
        return None

    def _differences(self, name: Tagged, said: Annotation) -> dict[str, str]:
        """An attribute that the annotation does not mention stays, and one that it leaves empty goes."""
        tag = self._outline.tags[name.elements[0]]
        wanted = {"resp": "", "cert": "", **stated(said)} if name.is_proposal else stated(said)
        element = tag.qualified.rpartition(":")[2]
        changes = {key: value for key, value in wanted.items() if value != tag.get(key) and fits(element, key)}
        return self._in_dialect(changes, tag.attributes)

    def _in_dialect(self, attributes: dict[str, str], present: Mapping[str, str]) -> dict[str, str]:
        if not self._outline.is_p4:
            return attributes
        return {key if key in present else _IN_P4.get(key, key): value for key, value in attributes.items()}

    def _relabel(self, name: Tagged, said: Annotation) -> None:
        tag = self._outline.tags[name.elements[0]]
        style = self._style(said.label)
        if name.label == UNTYPED and said.label != "date":
            style = style_for(said.label, {said.label: tag.name}, {said.label: style})
        changes = {"resp": "", "cert": ""} if name.is_proposal else {}
        changes |= {key: "" for key in tag.attributes if not fits(style.element, key)}
        if tag.name in GENERIC and not style.type:
            changes |= {"type": ""}
        wanted = self._in_dialect(attributes_for(style, said), tag.attributes)
        self._kept[name.elements[0]] = said.label
        self._retag(name, "relabelled", style.element, changes | wanted)

    def _remove(self, name: Tagged) -> None:
        outline = self._outline
        first = name.elements[0]
        if outline.name(outline.parent(first)) == "address":
            stand_in = "addrLine"  # An address cannot hold bare text.
        elif outline.tags[first].id in self._pointed_at and len(name.elements) == 1:
            stand_in = "seg"
        else:
            self._dissolve(name)
            self._note(name, "removed", "")
            return
        self._retag(name, "removed", stand_in, {key: "" for key in outline.tags[first].attributes if key[-2:] != "id"})

    @cached_property
    def _pointed_at(self) -> set[str]:
        values = (
            value
            for tag in self._outline.distinct.values()
            for key, value in tag.attributes.items()
            if key not in ("id", "xml:id")
        )
        return {pointer.removeprefix("#") for value in values for pointer in value.split()} - {""}

    def _retag(self, name: Tagged, action: str, element: str, changes: Mapping[str, str]) -> None:
        outline = self._outline
        for start in reversed(name.elements):
            tag, end = outline.tags[start], outline.partners[start]
            qualified = outline.prefix + element if element else tag.qualified
            different = {key: value for key, value in changes.items() if value != tag.get(key)}
            self._replace(end, changed_tag(outline.tags[end].raw, qualified, {}))
            self._replace(start, changed_tag(tag.raw, qualified, different))
        self._note(name, action, self.edits[-1].text)

    def _dissolve(self, name: Tagged) -> None:
        self._dissolved.update(name.elements)
        for element in name.elements:
            self._replace(element, "")
            self._replace(self._outline.partners[element], "")

    def _replace(self, tag: int, text: str) -> None:
        start, end = self._outline.tag_range(tag)
        self.edits.append(Edit(start, REPLACEMENT, 0, end, text))

    def _note(self, name: Tagged, action: str, after: str) -> None:
        first = name.elements[0]
        words = self._reading.text[name.start : name.end]
        self.notes.append(Noted(self._outline.tag_range(first)[0], action, words, self._outline.tags[first].raw, after))

    def _add(self) -> None:
        outline, text = self._outline, self._reading.text
        placer = Placer(self._reading, self._dissolved)
        names: dict[tuple[str, tuple[Piece, ...]], NewName] = {}
        for key, said in self._new.items():
            start, end, label = key
            pieces = placer.place(start, end)
            if not pieces or (self._kept.get(pieces[0].holder) == label and self._fills_holder(pieces[0])):
                continue  # Widened to a whole word, it is a name that the source has already.
            if old := self._moved.get(key):
                tag = outline.tags[old.elements[0]]
                changes = self._differences(old, said) | ({"next": ""} if len(old.elements) > 1 else {})
                name = NewName(pieces, tag.qualified, changed_tag(tag.raw, tag.qualified, changes), tag.id)
            else:
                style = self._style(label)
                element = outline.prefix + style.element
                name = NewName(pieces, element, start_tag(element, self._in_dialect(attributes_for(style, said), {})))
            if names.setdefault((label, tuple(pieces)), name) is name:
                before = outline.tags[old.elements[0]].raw if old else ""
                self.notes.append(
                    Noted(pieces[0].start, "moved" if old else "added", text[start:end], before, name.tag)
                )
        edits = wrap(outline.xml, list(names.values()), lambda id: id in outline.ids, outline.is_p4)
        self.edits += map(self._out_of_cdata, edits) if CDATA_START in outline.distinct else edits

    def _fills_holder(self, piece: Piece) -> bool:
        outline = self._outline
        start, end = outline.tag_range(piece.holder)[1], outline.tag_range(outline.partners[piece.holder])[0]
        return not outline.xml[start : piece.start].strip() and not outline.xml[piece.end : end].strip()

    def _out_of_cdata(self, edit: Edit) -> Edit:
        outline = self._outline
        slot = (bisect_left(outline.offsets, edit.start + 1) - 1) // 2
        tag = outline.tags[slot]
        in_text = edit.start >= outline.offsets[2 * slot + 1]
        inside = tag.name == CDATA and (tag.step > 0) == in_text
        return edit._replace(text=CDATA_END + edit.text + CDATA_START) if inside else edit
