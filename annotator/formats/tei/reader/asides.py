"""What is read after its paragraph: notes, deletions, variants and captions."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from annotator.formats.tei.elements import LINES, PARAGRAPHS
from annotator.formats.tei.reader.deletions import crossing_tags
from annotator.formats.tei.reader.reading_text import ReadingText
from annotator.formats.tei.reader.text_builder import BLOCK, NOTHING, PARAGRAPH, SPACE, Rule, TextBuilder


class _Postponed(NamedTuple):
    """The texts from the tag `first` to the tag `last`, and the page that they begin on."""

    first: int
    last: int
    page: str


class AsideQueue:
    """Holds back the asides of the chosen `layers`, and reads them at the end of their paragraph.

    Its public methods are `Rule`s once all but their last argument are bound.
    """

    def __init__(self, reading: ReadingText, builder: TextBuilder, layers: Collection[str]) -> None:
        self._reading = reading
        self._outline = reading.outline
        self._builder = builder
        self._layers = layers
        self._waiting: list[_Postponed] = []

    def set_aside(self, layer: str, element: int) -> int:
        """Pass over an element, to read it later if its `layer` is chosen. "" is the layer around it."""
        end = self._outline.partners[element]
        if layer:
            self._reading.layers_met.add(layer)
        if layer in self._layers if layer else not self._builder.is_muted:
            self._waiting.append(_Postponed(element, end, self._builder.page))
        return end

    def deleted_element(self, element: int) -> int:
        end = self.set_aside("deletions", element)
        self._pass_deleted(element, end)
        return end

    def deleted_passage(self, own_rule: Rule | None, last: int, first: int) -> int:
        """Set aside a deletion that may cross the edges of elements. Their tags still act on the running text."""
        if own_rule and (end := own_rule(first)):
            return end
        builder = self._builder
        end = last = min(last, builder.end)
        page = builder.page
        self._pass_deleted(first, last)
        for tag in crossing_tags(self._outline, first, last):
            self._reading.positions[tag] = builder.length
            if tag < builder.end and (rule := builder.rules[tag]) and (skipped_to := rule(tag)):
                last, end = tag, skipped_to  # It ends in a note or the like, which is set aside by itself.
                break
        self._reading.layers_met.add("deletions")
        if "deletions" in self._layers:
            self._waiting.append(_Postponed(first, last, page))
        return end

    def end_paragraph(self, tag: int) -> None:
        """End the paragraph and read its asides, unless a word is broken at its end, as at the foot of a page."""
        builder = self._builder
        if builder.separator != PARAGRAPH and 0 < tag < builder.end and builder.word_goes_on(tag):
            builder.separator = BLOCK
            return
        builder.separator = PARAGRAPH
        if not self._waiting:
            return
        waiting, self._waiting = self._waiting, []
        was_muted, builder.is_muted, current_page = builder.is_muted, False, builder.page
        for first, last, page in waiting:
            if page != builder.page:
                builder.turn_page(page)
            if last == self._outline.partners[first]:
                self._reading.asides.add(first)
                builder.walk(first)
            else:
                self._read_passage(first, last)
            self.end_paragraph(0)
        if builder.page != current_page:
            builder.turn_page(current_page)
        builder.is_muted = was_muted

    def _pass_deleted(self, first: int, last: int) -> None:
        """Turn the pages inside a deletion. One with a space at both ends parts the words around it."""
        builder = self._builder
        opening, closing = builder.texts[first], builder.texts[last - 1]
        if first < last and opening[:1].isspace() and closing[-1:].isspace() and opening.strip() and closing.strip():
            builder.separate(SPACE)
        for tag in self._outline.tags[first:last]:
            if tag.name == "pb":
                builder.turn_page(tag.get("n"))

    def _read_passage(self, first: int, last: int) -> None:
        """Read a deleted passage. The tags that cross its edges keep their positions in the running text."""
        builder, positions = self._builder, self._reading.positions
        crossing = crossing_tags(self._outline, first, last)
        kept = {tag: positions[tag] for tag in (first, *crossing)}
        for tag in crossing:
            name = self._outline.name(tag)
            separator = PARAGRAPH if name in PARAGRAPHS else BLOCK if name in LINES else NOTHING
            builder.rules[tag] = partial(builder.separate, separator)
        self._reading.deleted_passages.update(dict.fromkeys(range(first, last), (first, last)))
        builder.walk(first, last)
        for tag, position in kept.items():
            positions[tag] = position
