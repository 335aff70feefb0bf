"""The edits that bring the names of a TEI file into line with the annotations."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from functools import cache, cached_property, partial

from annotator.formats.tei.matching import Matching
from annotator.formats.tei.names import UNTYPED, Tagged, find_names, habits
from annotator.formats.tei.outline import CDATA, CDATA_END, CDATA_START
from annotator.formats.tei.placement import Piece, Placer
from annotator.formats.tei.reading import Reading
from annotator.formats.tei.tags import Noted, attributes_for, fits, stated, style_for
from annotator.formats.tei.vocabulary import GENERIC
from annotator.formats.tei.wrapping import NewName, wrap
from annotator.formats.tei.writing import REPLACEMENT, Edit, changed_tag, start_tag
from annotator.text import Annotation

_IN_P4 = {"when": "value", "ref": "key"}


class Tagging:
    def __init__(self, reading: Reading, annotations: Iterable[Annotation], elements: Mapping[str, str]) -> None:
        self.edits: list[Edit] = []
        self.notes: list[Noted] = []
        self._reading = reading
        self._outline = reading.outline
        self._dissolved: set[int] = set()
        names = find_names(reading)
        self._style = cache(partial(style_for, chosen=elements, habits=habits(self._outline, names)))
        matching = Matching(reading.text, names, annotations, lambda name: not self._is_in_address(name))
        for name, said in matching.kept:
            if said and (changes := self._differences(name, said)):
                self._retag(name, "changed", "", changes)
        for name, said in matching.relabelled:
            self._relabel(name, said)
        for name in matching.removed:
            self._remove(name)
        for name in matching.moved.values():
            self._dissolve(name)
        self._add(matching)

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
        self._retag(name, "relabelled", style.element, changes | wanted)

    def _remove(self, name: Tagged) -> None:
        outline = self._outline
        first = name.elements[0]
        if self._is_in_address(name):
            stand_in = "addrLine"
        elif outline.tags[first].id in self._pointed_at and len(name.elements) == 1:
            stand_in = "seg"
        else:
            self._dissolve(name)
            self._note(name, "removed", "")
            return
        self._retag(name, "removed", stand_in, {key: "" for key in outline.tags[first].attributes if key[-2:] != "id"})

    def _is_in_address(self, name: Tagged) -> bool:
        """An address cannot hold bare text."""
        return self._outline.name(self._outline.parent(name.elements[0])) == "address"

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

    def _add(self, matching: Matching) -> None:
        reading, outline = self._reading, self._outline
        placer = Placer(reading, self._dissolved)
        standing = {name.elements[0]: name.label for name, _ in matching.kept}
        standing |= {name.elements[0]: said.label for name, said in matching.relabelled}
        names: dict[tuple[str, tuple[Piece, ...]], NewName] = {}
        for key, said in matching.new.items():
            start, end, label = key
            pieces, words = placer.place(start, end), reading.text[start:end]
            if not pieces:
                slot = reading.slots[bisect_right(reading.starts, start) - 1]
                self.notes.append(Noted(outline.tag_range(slot)[0], "left out", words, "", ""))
                continue
            # Widened to a whole word, a name may be one that is there already.
            if (label, pieces) in names or (standing.get(pieces[0].holder) == label and self._fills_holder(pieces[0])):
                continue
            old = matching.moved.get(key)
            name = names[label, pieces] = self._moved(old, said, pieces) if old else self._fresh(said, pieces)
            action, before = ("moved", outline.tags[old.elements[0]].raw) if old else ("added", "")
            self.notes.append(Noted(pieces[0].start, action, words, before, name.tag))
        edits = wrap(outline.xml, list(names.values()), lambda id: id in outline.ids, outline.is_p4)
        self.edits += map(self._out_of_cdata, edits) if CDATA_START in outline.distinct else edits

    def _fresh(self, said: Annotation, pieces: tuple[Piece, ...]) -> NewName:
        style = self._style(said.label)
        element = self._outline.prefix + style.element
        return NewName(pieces, element, start_tag(element, self._in_dialect(attributes_for(style, said), {})))

    def _moved(self, old: Tagged, said: Annotation, pieces: tuple[Piece, ...]) -> NewName:
        tag = self._outline.tags[old.elements[0]]
        changes = self._differences(old, said) | ({"next": ""} if len(old.elements) > 1 else {})
        return NewName(pieces, tag.qualified, changed_tag(tag.raw, tag.qualified, changes), tag.id)

    def _fills_holder(self, piece: Piece) -> bool:
        outline = self._outline
        start, end = outline.tag_range(piece.holder)[1], outline.tag_range(outline.partners[piece.holder])[0]
        return not outline.xml[start : piece.start].strip() and not outline.xml[piece.end : end].strip()

    def _out_of_cdata(self, edit: Edit) -> Edit:
        outline = self._outline
        slot = (bisect_right(outline.offsets, edit.start) - 1) // 2
        tag = outline.tags[slot]
        in_text = edit.start >= outline.offsets[2 * slot + 1]
        inside = tag.name == CDATA and (tag.step > 0) == in_text
        return edit._replace(text=CDATA_END + edit.text + CDATA_START) if inside else edit
