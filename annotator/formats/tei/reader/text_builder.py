"""Putting the runs of a TEI file together, with the right white space between them and broken words made whole."""

import re
from collections.abc import Callable, Collection

from annotator.formats.tei.reader.line_ends import LineEnds
from annotator.formats.tei.reader.reading_text import NOT_READ, ReadingText
from annotator.text.hyphens import HYPHEN_CONTEXT, HYPHENS, is_own_hyphen, without_repeated_hyphen

# The separators that may be due before the next run. Of two, the higher wins.
NOTHING, SPACE, LINE, JOIN, BLOCK, PARAGRAPH = range(6)
_SEPARATORS = ("", " ", "\n", "", "\n", "\n\n")
_ANY_HYPHEN = tuple(HYPHENS)
_IN_A_WORD = re.compile(r"in-?word|worddiv|nobreak|hyphen", re.IGNORECASE)
# How many runs and separators are searched for the last word. Set by hand.
_PIECES_BACK = 10

# Is called with the number of a tag as that is passed, and may return the number of a later one to go on from.
Rule = Callable[[int], int | None]


class TextBuilder:
    """Fills a `ReadingText` by walking over the file, and calls `rules[n]`, if there is one, at each tag n.

    Rules may change `texts`, the `separator` that is due, and `is_muted`, under which no text is read.
    `end` is the tag at which the present walk stops. `deleted` are the elements that are struck out.
    """

    def __init__(self, reading: ReadingText, deleted: Collection[int], is_muted: bool) -> None:
        self.rules: list[Rule | None] = []
        self.texts = reading.outline.texts.copy()
        self.length = 0
        self.separator = NOTHING
        self.is_muted = is_muted
        self.end = 0
        self._reading = reading
        self._line_ends = LineEnds(reading.outline, self.texts, deleted)
        self._pieces: list[str] = []
        self._last_break = 0
        self._interrupted_at = NOT_READ

    def walk(self, number: int, end: int = 0) -> None:
        """Read what an element holds, or up to the tag `end`. This takes most of the time, hence the local names."""
        reading, texts, rules, pieces = self._reading, self.texts, self.rules, self._pieces
        outline, positions = reading.outline, reading.positions
        runs, starts, slots = reading.runs, reading.starts, reading.slots
        end, is_muted, is_tcp = end or outline.partners[number], self.is_muted, outline.is_tcp
        length = positions[number] = self.length
        outer_end, self.end = self.end, end
        while number < end:
            raw = texts[number]
            if raw and not is_muted:
                separator = self.separator or raw[0].isspace()  # True is SPACE
                if run := raw.strip():
                    if "  " in run or not run.isprintable():
                        run = " ".join(run.split())
                    if "&" in run or is_tcp:
                        run = outline.decoded(run, number)
                    if run and self._last_break:
                        self.length, self.separator = length, separator
                        run = self._after_break(number, run)
                        length, separator = self.length, self.separator
                if run:
                    if length == self._interrupted_at and not separator:
                        separator = self._begins_word(run)
                    if separator and length:
                        pieces.append(_SEPARATORS[separator])
                        length += len(_SEPARATORS[separator])
                    pieces.append(run)
                    runs.append(run)
                    starts.append(length)
                    slots.append(number)
                    length += len(run)
                    separator = raw[-1].isspace()
                self.separator = separator
            number += 1
            positions[number] = length
            if (rule := rules[number]) and number < end:
                self.length = length
                number = rule(number) or number
                length = self.length
        self.length, self.end = length, outer_end

    def finish(self) -> None:
        self._reading.text = "".join(self._pieces)
        # The rules refer back to this object, which would keep it all in memory until the next collection.
        self.rules.clear()

    def separate(self, separator: int, _tag: int = 0) -> None:
        """Ask for at least this separator before the next run. With `separator` bound, it is a `Rule`."""
        if separator > self.separator:
            self.separator = separator

    def interrupt(self) -> None:
        """Note that something beside the text stands here, perhaps in place of a space."""
        self._interrupted_at = self.length

    def break_line(self, element: int) -> None:
        """The rule for `lb`, `pb` and their like."""
        tag, slots = self._reading.outline.tags[element], self._reading.slots
        stated = tag.get("break")
        if not self._last_break or stated:
            self._last_break = element
        joins = stated == "no" if stated else _is_marked_as_in_word(tag.get("type"), tag.get("rend"))
        if slots and not stated and not joins:
            joins = self._line_ends.is_in_word(element, slots[-1])
        self.separate(JOIN if joins else LINE if tag.name == "lb" else SPACE)
        if tag.name == "pb":
            self.turn_page(tag.get("n"))

    @property
    def page(self) -> str:
        """The number of the page that is being read."""
        return self._reading.page_turns[-1][1] if self._reading.page_turns else ""

    def turn_page(self, number: str) -> None:
        self._reading.page_turns.append((self.length, number))

    def tail(self) -> str:
        """Return the last words that were read."""
        return "".join([piece[-HYPHEN_CONTEXT:] for piece in self._pieces[-_PIECES_BACK:]])

    def word_goes_on(self, slot: int) -> bool:
        """Whether a broken word was read last, and its other half stands after the tag `slot`."""
        if not self._ends_in_hyphen():
            return False
        return self._line_ends.breaks_word(self.tail()[:-1], self._line_ends.words_from(slot, self.end), slot)

    def _ends_in_hyphen(self) -> bool:
        runs = self._reading.runs
        return bool(runs) and runs[-1].endswith(_ANY_HYPHEN)

    def _begins_word(self, run: str) -> bool:
        """Whether a capital shows that the run is no part of the word before it."""
        return run[0].isupper() and not (last := self.tail()[-1:]).isupper() and last not in f"'’([“«{HYPHENS}"

    def _after_break(self, slot: int, run: str) -> str:
        """Take back a hyphen that only broke a word at the line's end. Returns what is read of the line's first run."""
        reading, element, self._last_break = self._reading, self._last_break, 0
        if self.separator > JOIN or not self._ends_in_hyphen():
            return run
        before, following = self.tail(), self._line_ends.words_from(slot, self.end)
        rest_of_word = without_repeated_hyphen(following)
        if self.separator == JOIN:
            if is_own_hyphen(before[-2:-1], before[-1], rest_of_word):
                return run
        elif not self._line_ends.breaks_word(before[:-1], following, slot):
            return run
        elif reading.outline.tags[element].get("break") == "yes":
            self.separator = SPACE  # After a line feed, the two would be one token.
            return run
        self._drop_hyphen(slot)
        repeated = len(following) - len(rest_of_word)
        if 0 < repeated < len(run):
            reading.skipped[len(reading.runs)] = repeated
        return run[repeated:]

    def _drop_hyphen(self, slot: int) -> None:
        """Take back the last character, and move back the tags up to `slot` and the pages that stood after it."""
        reading = self._reading
        reading.runs[-1] = self._pieces[-1] = reading.runs[-1][:-1]
        self.length, self.separator, self._interrupted_at = self.length - 1, JOIN, NOT_READ
        for passed in range(reading.slots[-1] + 1, slot + 1):
            reading.positions[passed] -= reading.positions[passed] > self.length
        for turn in reversed(range(len(reading.page_turns))):
            if reading.page_turns[turn][0] <= self.length:
                break
            reading.page_turns[turn] = self.length, reading.page_turns[turn][1]


def _is_marked_as_in_word(type: str, rend: str) -> bool:
    return bool((type or rend) and _IN_A_WORD.search(f"{type} {rend}"))
