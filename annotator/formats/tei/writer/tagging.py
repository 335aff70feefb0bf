"""The edits that bring the names of a TEI file into line with the annotations."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from functools import cache, cached_property, partial

from annotator.formats.tei.changes import LEFT_OUT, Noted
from annotator.formats.tei.options import TeiOptions
from annotator.formats.tei.outline import CDATA
from annotator.formats.tei.reader.names import UNTYPED, Tagged
from annotator.formats.tei.reader.reading_text import Reading
from annotator.formats.tei.vocabulary import GENERIC, TOPOGRAPHIC
from annotator.formats.tei.writer.conventions import Style, habits
from annotator.formats.tei.writer.matching import Matching
from annotator.formats.tei.writer.placement import Piece, Placer
from annotator.formats.tei.writer.splicing import REPLACEMENT, Edit, changed_tag, start_tag
from annotator.formats.tei.writer.tags import attributes_for, fits, stated, style_for
from annotator.formats.tei.writer.wrapping import NewName, wrap
from annotator.text import Annotation

_IDS = ("id", "xml:id")


class Tagging:
    def __init__(
        self, reading: Reading, names: list[Tagged], annotations: Iterable[Annotation], options: TeiOptions
    ) -> None:
        self.edits: list[Edit] = []
        self.notes: list[Noted] = []
        self._reading = reading
        self._outline = reading.outline
        self._dissolved: set[int] = set()
        self._placer = Placer(reading, self._dissolved)
        usual = habits(self._outline, names, options.habits)
        self._style = cache(partial(style_for, chosen=options.elements, habits=usual))
        matching = Matching(reading.text, names, annotations, self._is_in_address, options.keep_proposals)
        self.proposals = sum(name.is_proposal and not said for name, said in matching.kept)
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

    def _differences(self, name: Tagged, said: Annotation, style: Style | None = None) -> dict[str, str]:
        """How the tag's attributes have to change, in its own element or in that of `style`."""
        tag = self._outline.tags[name.elements[0]]
        wanted = {"resp": "", "cert": "", **stated(said)} if name.is_proposal else stated(said)
        present = {key: value for key, value in tag.attributes.items() if not style or fits(style.element, key)}
        attributes = attributes_for(style or Style(tag.element), wanted, present, self._outline.is_p4)
        self.notes += attributes.notes(*self._whereabouts(name))
        return {key: "" for key in tag.attributes if key not in present} | attributes.written

    def _relabel(self, name: Tagged, said: Annotation) -> None:
        tag = self._outline.tags[name.elements[0]]
        style = self._style(said.label)
        if name.label == UNTYPED and said.label != "date":
            style = style_for(said.label, {said.label: tag.name}, {said.label: style})
        old_kind = {"type": "", "subtype": ""} if tag.name in GENERIC and name.label != UNTYPED else {}
        self._retag(name, "relabelled", style.element, old_kind | self._differences(name, said, style))

    def _remove(self, name: Tagged) -> None:
        outline, action = self._outline, "part removed" if name.whole else "removed"
        first = name.elements[0]
        if self._is_in_address(name):
            stand_in = "addrLine"
        elif outline.tags[first].id in self._pointed_at and len(name.elements) == 1:
            stand_in = "seg"
        else:
            self._dissolve(name)
            self._note(name, action, "")
            return
        self._retag(name, action, stand_in, {key: "" for key in outline.tags[first].attributes if key not in _IDS})

    def _is_in_address(self, name: Tagged) -> bool:
        return self._outline.name(self._outline.parent(name.elements[0])) == "address"

    @cached_property
    def _pointed_at(self) -> set[str]:
        tags = self._outline.distinct.values()
        values = (value for tag in tags for key, value in tag.attributes.items() if key not in _IDS)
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
        offset, words = self._whereabouts(name)
        self.notes.append(Noted(offset, action, words, self._start_tags(name), after))

    def _start_tags(self, name: Tagged) -> str:
        """Of all its fragments, since each may have attributes of its own."""
        return "…".join(self._outline.tags[element].raw for element in name.elements)

    def _whereabouts(self, name: Tagged) -> tuple[int, str]:
        return self._outline.tag_range(name.elements[0])[0], self._reading.text[name.start : name.end]

    def _add(self, matching: Matching) -> None:
        reading, outline = self._reading, self._outline
        standing = [(name, name.label) for name, _ in matching.kept]
        standing += [(name, said.label) for name, said in matching.relabelled]
        tagged = {(element, label): name.elements for name, label in standing for element in name.elements}
        names: dict[tuple[str, tuple[Piece, ...]], NewName] = {}
        for key, said in matching.new.items():
            start, end, label = key
            pieces, words = self._placer.place(start, end), reading.text[start:end]
            if not pieces:
                self._leave_out(start, words)
            elif (label, pieces) in names or (tagged and self._is_tagged(pieces, label, tagged)):
                continue  # Widened to a whole word, a name may be one that is there already.
            else:
                old = matching.moved.get(key)
                name = self._moved(old, said, pieces) if old else self._fresh(said, pieces, words)
                names[label, pieces] = name
                action, before = ("moved", self._start_tags(old)) if old else ("added", "")
                self.notes.append(Noted(pieces[0].start, action, words, before, name.tag))
        edits = wrap(outline.xml, list(names.values()), lambda id: id in outline.ids, outline.is_p4)
        is_special = any(tag.name == CDATA or tag.name in TOPOGRAPHIC for tag in outline.distinct.values())
        self.edits += map(self._placer.fitted, edits) if is_special else edits

    def _leave_out(self, start: int, words: str) -> None:
        outline, slot = self._outline, self._reading.slots[bisect_right(self._reading.starts, start) - 1]
        reason = f"<{outline.tags[outline.holders[slot]].element}> cannot hold a name"
        self.notes.append(Noted(outline.tag_range(slot)[0], LEFT_OUT, words, "", reason))

    def _is_tagged(self, pieces: tuple[Piece, ...], label: str, tagged: Mapping[tuple[int, str], object]) -> bool:
        """Whether the pieces are those of one name among `tagged`, which gives for each element all of its name's."""
        elements = tuple(
            next((element for element in self._placer.elements_of(piece) if (element, label) in tagged), 0)
            for piece in pieces
        )
        return tagged.get((elements[0], label)) == elements

    def _fresh(self, said: Annotation, pieces: tuple[Piece, ...], words: str) -> NewName:
        style = self._style(said.label)
        element = self._outline.prefix + style.element
        if not (wanted := stated(said)) and not style.type:
            return NewName(pieces, element, f"<{element}>")
        attributes = attributes_for(style, wanted, {}, self._outline.is_p4)
        self.notes += attributes.notes(pieces[0].start, words)
        return NewName(pieces, element, start_tag(element, attributes.written))

    def _moved(self, old: Tagged, said: Annotation, pieces: tuple[Piece, ...]) -> NewName:
        tag = self._outline.tags[old.elements[0]]
        changes = self._differences(old, said) | ({"next": ""} if len(old.elements) > 1 else {})
        return NewName(pieces, tag.qualified, changed_tag(tag.raw, tag.qualified, changes), tag.id)
