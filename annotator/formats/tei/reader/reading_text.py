"""The reading text of a TEI file, with the way back from it to the file."""

import re
from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from annotator.formats.tei import elements
from annotator.formats.tei.outline import Outline, XmlTag
from annotator.formats.tei.reader.alternatives import chosen_branch, glyph_letters
from annotator.formats.tei.reader.deletions import crossing_tags, find_deletions
from annotator.formats.tei.reader.layer_rules import LAYERED, LayerRules, is_beside_text, is_furniture
from annotator.formats.tei.reader.line_ends import LineEnds
from annotator.formats.tei.reader.note_marks import is_note_mark, may_be_note_mark
from annotator.formats.tei.reader.tokenised import follows_token
from annotator.text.hyphens import HYPHEN_CONTEXT, HYPHENS, is_own_hyphen, without_repeated_hyphen
from annotator.text.spans import trimmed

NOT_READ = -1

# What is owed before the next words. The stronger wins.
_NOTHING, _SPACE, _LINE, _JOIN, _BLOCK, _PARAGRAPH = range(6)
_SEPARATORS = ("", " ", "\n", "", "\n", "\n\n")
_ANY_HYPHEN = tuple(HYPHENS)
_WIDE_GAP = re.compile(r"word|line|page|para|span", re.IGNORECASE)
_IN_A_WORD = re.compile(r"in-?word|worddiv|nobreak|hyphen", re.IGNORECASE)
_DIVISIONS = ("back", "div", "div1", "div2", "front", "listbibl")

# Given the number of a tag, it may return that of a later one to go on from.
Rule = Callable[[int], int | None]


class _Postponed(NamedTuple):
    """The texts from the tag `first` to the tag `last`, and the page that they begin on."""

    first: int
    last: int
    page: str


class ReadingText:
    """`positions[n]` is the length of the text when tag n was passed, or `NOT_READ`.

    A run is the text between two tags: `runs[r]` starts at `starts[r]` and stands after the tag `slots[r]`.
    An aside (a note, a deletion, a variant, a caption) follows its paragraph as a paragraph of its own.
    """

    def __init__(self, outline: Outline, layers: Collection[str]) -> None:
        outline.entities.read_markup(partial(_entity_text, layers))
        self.outline = outline
        self.positions = [NOT_READ] * len(outline.tags)
        self.runs: list[str] = []
        self.starts: list[int] = []
        self.slots: list[int] = []
        self.page_turns: list[tuple[int, str]] = []  # a position in the text, and the page's number
        self.asides: set[int] = set()
        self.deleted_passages: dict[int, tuple[int, int]] = {}  # for each slot in one, its first and last tag
        self.skipped: dict[int, int] = {}  # how many characters stand unread before a run, as a repeated hyphen does
        self.glyphs: set[int] = set()  # the runs that an empty `g` stands for
        self.layers_met = {"text"}
        self._chosen = layers
        self._layers = LayerRules(outline)
        self._texts = outline.texts.copy()
        self._pieces: list[str] = []
        self._length = 0
        self._owed = _NOTHING
        self._break_at = 0
        self._abutting_at = self._interrupted_at = NOT_READ
        self._end = 0
        self._muted = "text" not in layers
        self._waiting: list[_Postponed] = []
        rules = {tag: self._rule_for(tag) for tag in outline.distinct.values()}
        self._rules = list(map(rules.__getitem__, outline.tags))
        deleted, passages = find_deletions(outline)
        self._line_ends = LineEnds(outline, self._texts, deleted)
        for element in deleted:
            self._rules[element] = self._deletion
        for first, last in passages.items():
            self._rules[first] = partial(self._deleted_passage, self._rules[first], last)
        self._walk(0)
        self._end_paragraph(0)
        self.text = "".join(self._pieces)
        # The rules refer back to this object, which would keep it all in memory until the next collection.
        self._rules.clear()

    def span(self, element: int) -> tuple[int, int]:
        """Where the words of an element are. It is empty if they are not read."""
        start, end = self.positions[element], self.positions[self.outline.partners[element]]
        return (0, 0) if start == NOT_READ or end == NOT_READ else trimmed(self.text, start, end)

    def _walk(self, number: int, end: int = 0) -> None:
        """Read what an element holds, or up to the tag `end`. This takes most of the time, hence the local names."""
        outline, texts, rules, positions = self.outline, self._texts, self._rules, self.positions
        pieces, runs, starts, slots = self._pieces, self.runs, self.starts, self.slots
        end, muted, is_tcp = end or outline.partners[number], self._muted, outline.is_tcp
        length = positions[number] = self._length
        outer_end, self._end = self._end, end
        while number < end:
            raw = texts[number]
            if raw and not muted:
                owed = self._owed or raw[0].isspace()
                run = raw.strip()
                if "  " in run or not run.isprintable():
                    run = " ".join(run.split())
                if "&" in run or is_tcp:
                    run = outline.decoded(run, number)
                if run and self._break_at:
                    self._length, self._owed = length, owed
                    run = self._after_break(number, run)
                    length, owed = self._length, self._owed
                if run:
                    if length == self._interrupted_at and not owed:
                        owed = self._begins_word(run)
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
        self._length, self._end = length, outer_end

    def _after_break(self, slot: int, run: str) -> str:
        """Take back a hyphen that only broke a word at the line's end. Returns what is read of the line's first run."""
        stated, self._break_at = self.outline.tags[self._break_at].get("break"), 0
        if self._owed > _JOIN or not self._ends_in_hyphen():
            return run
        following = self._line_ends.words_from(slot, self._end)
        if self._owed == _JOIN:
            before = self._tail()
            if is_own_hyphen(before[-2:-1], before[-1], without_repeated_hyphen(following)[:1]):
                return run
        elif not self._line_ends.breaks_word(self._tail()[:-1], following, slot):
            return run
        elif stated == "yes":
            self._owed = _SPACE  # After a line feed, the two would be one token.
            return run
        self.runs[-1] = self._pieces[-1] = self.runs[-1][:-1]
        self._length, self._owed, self._interrupted_at = self._length - 1, _JOIN, NOT_READ
        for passed in range(self.slots[-1] + 1, slot + 1):
            self.positions[passed] -= self.positions[passed] > self._length
        for turn in reversed(range(len(self.page_turns))):
            if self.page_turns[turn][0] <= self._length:
                break
            self.page_turns[turn] = self._length, self.page_turns[turn][1]
        repeated = len(following) - len(without_repeated_hyphen(following))
        if 0 < repeated < len(run):
            self.skipped[len(self.runs)] = repeated
        return run[repeated:]

    def _begins_word(self, run: str) -> bool:
        """Whether a capital shows that the run is no part of the word before it."""
        last = self._tail()[-1:]
        return run[0].isupper() and not last.isupper() and last not in f"'’([“«{HYPHENS}"

    def _tail(self) -> str:
        return "".join(piece[-HYPHEN_CONTEXT:] for piece in self._pieces[-HYPHEN_CONTEXT // 4 :])

    def _word_goes_on(self, slot: int) -> bool:
        """Whether a broken word was read last, and its other half stands after the tag `slot`."""
        if not self._ends_in_hyphen():
            return False
        return self._line_ends.breaks_word(self._tail()[:-1], self._line_ends.words_from(slot, self._end), slot)

    def _rule_for(self, tag: XmlTag) -> Rule | None:
        name = tag.name
        if tag.step >= 0:
            if name == "gap" and _WIDE_GAP.search(tag.get("extent") + tag.get("unit")):
                return self._skip_words
            if is_furniture(tag):
                return self._interrupt
            if is_beside_text(tag):
                return self._beside
            if name in elements.UNREAD or (name == "sourcedoc" and self.outline.has_text):
                return self._skip
            if name in LAYERED:
                return self._layer
            if name in elements.BREAKS:
                return self._break
            if name in elements.ALTERNATIVES:
                return self._choose
            if name == "g" and "hyphen" in tag.get("ref").lower():
                return self._skip_hyphen
            if name == "g" and tag.get("ref"):
                return self._glyph
            if name in ("num", "w"):
                return self._word
            if name == "expan":
                return self._expansion
            if name == "notegrp":
                return self._ignore_indentation
            if may_be_note_mark(tag):
                return self._note_mark
            if name == "surface":
                return self._surface
        if name in elements.ABUTTING:
            return self._abut
        if name in elements.PARAGRAPHS:
            return self._end_paragraph
        if name in elements.LINES:
            return partial(self._owe, _BLOCK)
        return partial(self._owe, _SPACE) if name in elements.SPACED else None

    def _owe(self, separator: int, _: int = 0) -> None:
        if separator > self._owed:
            self._owed = separator

    def _skip(self, element: int) -> int:
        return self.outline.partners[element]

    def _interrupt(self, element: int) -> int:
        """Skip what stands beside the text, perhaps in place of a space."""
        self._interrupted_at = self._length
        return self._skip(element)

    def _beside(self, element: int) -> int:
        self._interrupted_at = self._length
        return self._set_aside("", element)

    def _skip_words(self, element: int) -> int:
        self._owe(_SPACE)
        return self._skip(element)

    def _skip_hyphen(self, element: int) -> int:
        self._owe(_JOIN)
        return self._skip(element)

    def _glyph(self, element: int) -> None:
        if letters := glyph_letters(self.outline, element):
            first_run, following = len(self.runs), self._texts[element]
            self._texts[element] = letters
            self._walk(element, element + 1)
            self._texts[element] = following
            self.glyphs.update(range(first_run, len(self.runs)))

    def _break(self, element: int) -> None:
        tag = self.outline.tags[element]
        stated = tag.get("break")
        if not self._break_at or stated:
            self._break_at = element
        joins = stated == "no" if stated else _IN_A_WORD.search(tag.get("type") + " " + tag.get("rend"))
        if self.slots and not stated and not joins:
            joins = self._line_ends.is_in_word(element, self.slots[-1])
        self._owe(_JOIN if joins else _LINE if tag.name == "lb" else _SPACE)
        if tag.name == "pb":
            self.page_turns.append((self._length, tag.get("n")))

    def _note_mark(self, element: int) -> int | None:
        before = "" if self._owed else self._tail()
        return self._interrupt(element) if is_note_mark(self.outline, element, before) else None

    def _surface(self, element: int) -> None:
        self._end_paragraph(element)
        self.page_turns.append((self._length, self.outline.tags[element].get("n")))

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
        chosen = chosen_branch(outline, branches)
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
        if outline.name(element) == "w" and outline.partners[element] > element + 1:
            self._ignore_indentation(element)
        is_open = self._owed or not self.runs or self.runs[-1][-1:] in f"'’([{HYPHENS}"
        if not is_open and follows_token(outline, element, self.slots[-1]):
            self._owed = _SPACE

    def _deletion(self, element: int) -> int:
        self._set_aside("deletions", element)
        return self._pass_deleted(element, self.outline.partners[element])

    def _deleted_passage(self, own_rule: Rule | None, last: int, first: int) -> int:
        """It may cross the edges of elements. Their tags have their place, and their effect, in the running text."""
        if own_rule and (end := own_rule(first)):
            return end
        last, page = min(last, self._end), self._page
        end = self._pass_deleted(first, last)
        for tag in crossing_tags(self.outline, first, last):
            self.positions[tag] = self._length
            if tag < self._end and (rule := self._rules[tag]) and (skipped_to := rule(tag)):
                last, end = tag, skipped_to  # It ends in a note or the like, which is set aside by itself.
                break
        self.layers_met.add("deletions")
        if "deletions" in self._chosen:
            self._waiting.append(_Postponed(first, last, page))
        return end

    def _pass_deleted(self, first: int, last: int) -> int:
        """Pages turn in a deletion too, and one with a space at both ends parts the words around it."""
        tags, opening, closing = self.outline.tags, self._texts[first], self._texts[last - 1]
        if first < last and opening[:1].isspace() and closing[-1:].isspace() and opening.strip() and closing.strip():
            self._owe(_SPACE)
        self.page_turns += [(self._length, tag.get("n")) for tag in tags[first:last] if tag.name == "pb"]
        return last

    def _layer(self, element: int) -> int | None:
        layer = self._layers.of(element)
        is_division = self.outline.name(element) in _DIVISIONS
        if is_division:
            self._end_paragraph(element)
        if not layer:
            return None
        if self.outline.name(element) == "note":
            self._interrupted_at = self._length
        end = self._set_aside(layer, element)
        if is_division:
            self._end_paragraph(element)
        return end

    def _set_aside(self, layer: str, element: int) -> int:
        if layer:
            self.layers_met.add(layer)
        if layer in self._chosen if layer else not self._muted:
            self._waiting.append(_Postponed(element, self.outline.partners[element], self._page))
        return self._skip(element)

    @property
    def _page(self) -> str:
        return self.page_turns[-1][1] if self.page_turns else ""

    def _end_paragraph(self, tag: int) -> None:
        """A word that is broken at its end, as at the foot of a page, keeps it open."""
        if self._owed != _PARAGRAPH and 0 < tag < self._end and self._word_goes_on(tag):
            self._owed = _BLOCK
            return
        self._owed = _PARAGRAPH
        if not self._waiting:
            return
        waiting, self._waiting = self._waiting, []
        muted, self._muted, current_page = self._muted, False, self._page
        for first, last, page in waiting:
            if page != self._page:
                self.page_turns.append((self._length, page))
            if last == self.outline.partners[first]:
                self.asides.add(first)
                self._walk(first)
            else:
                self._walk_passage(first, last)
            self._end_paragraph(0)
        if self._page != current_page:
            self.page_turns.append((self._length, current_page))
        self._muted = muted

    def _ends_in_hyphen(self) -> bool:
        return bool(self.runs) and self.runs[-1].endswith(_ANY_HYPHEN)

    def _walk_passage(self, first: int, last: int) -> None:
        crossing = crossing_tags(self.outline, first, last)
        kept = {tag: self.positions[tag] for tag in (first, *crossing)}
        for tag in crossing:
            name = self.outline.name(tag)
            separator = _PARAGRAPH if name in elements.PARAGRAPHS else _BLOCK if name in elements.LINES else _NOTHING
            self._rules[tag] = partial(self._owe, separator)
        self.deleted_passages.update(dict.fromkeys(range(first, last), (first, last)))
        self._walk(first, last)
        for tag, position in kept.items():
            self.positions[tag] = position


def _entity_text(layers: Collection[str], markup: str) -> str:
    """The reading text of an entity's markup, with the spaces at its edges and its references to others."""
    edge = "\ufffc"
    outline = Outline("entity", f"<TEI>{edge}{markup.replace('&', '&amp;')}{edge}</TEI>")
    text, _, asides = ReadingText(outline, {"text", *layers}).text[1:].rpartition(edge)
    return f"{text} {asides.strip()} " if asides else text
