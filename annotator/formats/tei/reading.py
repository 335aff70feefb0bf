"""The reading text of a TEI file, with the way back from it to the file."""

import re
from collections.abc import Callable, Collection
from functools import partial

from annotator.formats.hyphens import WORD_AHEAD, breaks_word
from annotator.formats.tei import vocabulary
from annotator.formats.tei.layers import LAYERED, Layers
from annotator.formats.tei.outline import Outline, Tag
from annotator.text.folding import HYPHENS
from annotator.text.spans import trimmed

UNREAD = -1

# What is owed before the next words. The stronger wins.
_NOTHING, _SPACE, _LINE, _JOIN, _BLOCK, _PARAGRAPH = range(6)
_SEPARATORS = ("", " ", "\n", "", "\n", "\n\n")
_WIDE_GAP = re.compile(r"word|line|page|para|span", re.IGNORECASE)
_IN_A_WORD = re.compile(r"in-?word|worddiv|nobreak|hyphen", re.IGNORECASE)
_NOTE_MARK = re.compile(r"[\[(]?(?:\d{1,4}|[a-z]|[*†‡]+)[\])]?")
_NO_LETTERS = re.compile(r"U\+|[\ue000-\uf8ff\U000f0000-\U0010ffff]")  # a code point, or a font's private sign
_DIVISIONS = ("back", "div", "div1", "div2", "front", "listbibl")

# Given the number of a tag, it may return that of a later one to go on from.
Rule = Callable[[int], int | None]


class Reading:
    """`positions[n]` is the length of the text when tag n was passed, or `UNREAD`.

    A run is the text between two tags: `runs[r]` starts at `starts[r]` and stands after the tag `slots[r]`.
    An aside (a note, a deletion, a variant, a caption) follows its paragraph as a paragraph of its own.
    """

    def __init__(self, outline: Outline, layers: Collection[str]) -> None:
        self.outline = outline
        self.positions = [UNREAD] * len(outline.tags)
        self.runs: list[str] = []
        self.starts: list[int] = []
        self.slots: list[int] = []
        self.page_turns: list[tuple[int, str]] = []
        self.asides: set[int] = set()
        self.glyphs: set[int] = set()  # the runs that an empty `g` stands for
        self.layers_met = {"text"}
        self._chosen = layers
        self._layers = Layers(outline)
        self._texts = outline.texts.copy()
        self._pieces: list[str] = []
        self._length = 0
        self._owed = _NOTHING
        self._at_break = False
        self._abutting_at = UNREAD
        self._muted = "text" not in layers
        self._waiting: list[tuple[int, str]] = []
        rules = {tag: self._rule_for(tag) for tag in outline.distinct.values()}
        self._rules = list(map(rules.__getitem__, outline.tags))
        self._walk(0)
        self._end_paragraph(0)
        self.text = "".join(self._pieces)
        # The rules refer back to this object, which would keep it all in memory until the next collection.
        self._rules.clear()

    def span(self, element: int) -> tuple[int, int]:
        """Where the words of an element are. It is empty if they are not read."""
        start, end = self.positions[element], self.positions[self.outline.partners[element]]
        return (0, 0) if start == UNREAD or end == UNREAD else trimmed(self.text, start, end)

    def _walk(self, number: int, end: int = 0) -> None:
        """Read what an element holds, or up to the tag `end`. This takes most of the time, hence the local names."""
        outline, texts, rules, positions = self.outline, self._texts, self._rules, self.positions
        pieces, runs, starts, slots = self._pieces, self.runs, self.starts, self.slots
        end, muted, is_tcp = end or outline.partners[number], self._muted, outline.is_tcp
        length = positions[number] = self._length
        while number < end:
            raw = texts[number]
            if raw and not muted:
                owed = self._owed or raw[0].isspace()
                run = raw.strip()
                if "  " in run or not run.isprintable():
                    run = " ".join(run.split())
                if "&" in run or is_tcp:
                    run = outline.decoded(run, number)
                if run:
                    if self._at_break and self._drop_hyphen(number, run):
                        length, owed = length - 1, _JOIN
                    if owed and length:
                        pieces.append(_SEPARATORS[owed])
                        length += len(_SEPARATORS[owed])
                    pieces.append(run)
                    runs.append(run)
                    starts.append(length)
                    slots.append(number)
                    length += len(run)
                    owed = raw[-1].isspace()
                self._owed = owed
            number += 1
            positions[number] = length
            if (rule := rules[number]) and number < end:
                self._length = length
                number = rule(number) or number
                length = self._length
        self._length = length

    def _drop_hyphen(self, number: int, following: str) -> bool:
        """Take back the last character if it is a hyphen that only broke a word at the end of a line."""
        self._at_break = False
        if self._owed > _JOIN or not self.runs or self.runs[-1][-1] not in HYPHENS:
            return False
        before, hyphen = "".join(self._pieces[-3:])[-2:-1], self.runs[-1][-1]
        if self._owed == _JOIN:
            compound = (before.islower() and following[0].isupper()) or before.isdigit()
            dropped = hyphen in "\u00ad¬" or not compound
        else:
            dropped = breaks_word(before, self._line_from(number))
        if dropped:
            self.runs[-1] = self._pieces[-1] = self.runs[-1][:-1]
            for passed in range(self.slots[-1] + 1, number + 1):
                self.positions[passed] -= self.positions[passed] != UNREAD
        return dropped

    def _line_from(self, slot: int) -> str:
        """At least the first word. Tags that mean nothing to the reading, such as a name's, do not end it."""
        words = self.outline.decoded(self._texts[slot], slot).lstrip()
        while len(words) < WORD_AHEAD and (slot := slot + 1) < len(self._rules) and not self._rules[slot]:
            words += self.outline.decoded(self._texts[slot], slot)
        return words

    def _rule_for(self, tag: Tag) -> Rule | None:
        name = tag.name
        if tag.step >= 0:
            if name == "gap" and _WIDE_GAP.search(tag.get("extent") + tag.get("unit")):
                return self._skip_words
            if name in vocabulary.UNREAD or (name == "sourcedoc" and self.outline.has_text):
                return self._skip
            if name in LAYERED:
                return self._layer
            if name in vocabulary.BREAKS:
                return self._break
            if name in vocabulary.ALTERNATIVES:
                return self._choose
            if name == "g" and "hyphen" in tag.get("ref").lower():
                return self._skip_hyphen
            if name == "g" and tag.get("ref"):
                return self._glyph
            if name in ("w", "expan"):
                return self._word if name == "w" else self._expansion
            if name == "ref" and tag.get("target"):
                return self._reference
            if name == "surface":
                return self._surface
        if name in vocabulary.ABUTTING:
            return self._abut
        if name in vocabulary.PARAGRAPHS:
            return self._end_paragraph
        if name in vocabulary.LINES:
            return partial(self._owe, _BLOCK)
        return partial(self._owe, _SPACE) if name in vocabulary.SPACED else None

    def _owe(self, separator: int, _: int = 0) -> None:
        if separator > self._owed:
            self._owed = separator

    def _skip(self, element: int) -> int:
        return self.outline.partners[element]

    def _skip_words(self, element: int) -> int:
        self._owe(_SPACE)
        return self._skip(element)

    def _skip_hyphen(self, element: int) -> int:
        self._owe(_JOIN)
        return self._skip(element)

    def _glyph(self, element: int) -> None:
        """An empty one reads as the first letters that the header maps it to."""
        outline = self.outline
        declared = outline.ids.get(outline.tags[element].get("ref").rpartition("#")[2])
        if not declared or outline.partners[element] != element:
            return
        mappings = (outline.texts[mapping].strip() for mapping in outline.children(declared, "mapping"))
        legible = (raw for raw in mappings if raw and not _NO_LETTERS.search(outline.entities.expand(raw)))
        if letters := next(legible, ""):
            first_run, following = len(self.runs), self._texts[element]
            self._texts[element] = letters
            self._walk(element, element + 1)
            self._texts[element] = following
            self.glyphs.update(range(first_run, len(self.runs)))

    def _break(self, element: int) -> None:
        tag = self.outline.tags[element]
        self._at_break = True
        joins = tag.get("break") == "no" or (
            not tag.get("break") and _IN_A_WORD.search(tag.get("type") + " " + tag.get("rend"))
        )
        self._owe(_JOIN if joins else _LINE if tag.name == "lb" else _SPACE)
        if tag.name == "pb":
            self.page_turns.append((element, tag.get("n")))

    def _reference(self, element: int) -> int | None:
        """The mark that leads to a note is no part of the word that it is stuck to."""
        outline, tag = self.outline, self.outline.tags[element]
        if not _NOTE_MARK.fullmatch(outline.content(element)):
            return None
        target = outline.ids.get(tag.get("target").removeprefix("#"), 0)
        return self._skip(element) if "note" in f"{outline.name(target)} {tag.get('type').lower()}" else None

    def _surface(self, element: int) -> None:
        self._end_paragraph(element)
        self.page_turns.append((element, self.outline.tags[element].get("n")))

    def _abut(self, tag: int) -> None:
        if self.outline.tags[tag].step < 0:
            self._abutting_at = self._length
        elif self._abutting_at == self._length:
            self._owe(_SPACE)

    def _choose(self, element: int) -> None:
        outline = self.outline
        self._ignore_indentation(element)
        if outline.name(element) == "subst":
            return
        readings = () if outline.name(element) == "choice" else ("lem", "rdg", "rdggrp")
        branches = outline.children(element, *readings)
        preferred = (branch for name in vocabulary.PREFERRED for branch in branches if outline.name(branch) == name)
        chosen = next(preferred, None) or next(iter(branches), None)
        # An entry that points at its words repeats them.
        is_apart = bool(outline.tags[element].get("from"))
        for branch in branches:
            if branch != chosen or is_apart:
                self._rules[branch] = partial(self._set_aside, "variants") if readings else self._skip
            elif outline.name(branch) == "rdg":
                self._rules[branch] = None

    def _ignore_indentation(self, element: int) -> None:
        for slot in range(element, self.outline.partners[element]):
            if self.outline.holders[slot] == element and self._texts[slot].isspace():
                self._texts[slot] = ""

    def _expansion(self, element: int) -> None:
        if self.outline.children(element, "am"):
            self._ignore_indentation(element)

    def _word(self, element: int) -> None:
        """Tokenised editions may leave out the spaces between words, and may indent the parts of one."""
        outline = self.outline
        if outline.partners[element] > element + 1:
            self._ignore_indentation(element)
        if self._owed or not self.runs or outline.name(outline.parent(element)) == "w":
            return
        own, previous = outline.tags[element], outline.tags[outline.holders[self.slots[-1]]]
        joined = own.get("join") in ("left", "both") or previous.get("join") in ("right", "both")
        joined = joined or own.get("part") in ("M", "F") or self.runs[-1][-1] in f"'’([{HYPHENS}"
        if previous.name in ("w", "pc") and not joined:
            self._owed = _SPACE

    def _layer(self, element: int) -> int | None:
        layer = self._layers.of(element)
        is_division = self.outline.name(element) in _DIVISIONS
        if is_division:
            self._end_paragraph(element)
        if not layer and self.outline.name(element) != "figure":
            return None
        end = self._set_aside(layer, element)
        if is_division:
            self._end_paragraph(element)
        return end

    def _set_aside(self, layer: str, element: int) -> int:
        if layer:
            self.layers_met.add(layer)
        if layer in self._chosen if layer else not self._muted:
            self._waiting.append((element, self._page))
        return self._skip(element)

    @property
    def _page(self) -> str:
        return self.page_turns[-1][1] if self.page_turns else ""

    def _end_paragraph(self, _: int) -> None:
        self._owed = _PARAGRAPH
        if not self._waiting:
            return
        waiting, self._waiting = self._waiting, []
        muted, self._muted, current_page = self._muted, False, self._page
        for element, page in waiting:
            if page != self._page:
                self.page_turns.append((element, page))
            self.asides.add(element)
            self._walk(element)
            self._end_paragraph(element)
        if self._page != current_page:
            self.page_turns.append((self.outline.partners[waiting[-1][0]], current_page))
        self._muted = muted
