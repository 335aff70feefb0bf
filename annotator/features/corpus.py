"""All texts of a project as one run of tokens, with arrays that describe each."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from annotator import lexicons
from annotator.features.arrays import MIX, Flags, Floats, Ints, hashed, numbered, ranges, shifted
from annotator.text import Markup, fold, spelling
from annotator.text.tokens import tokenize_together

Result = TypeVar("Result")
Phrases = list[tuple[str, tuple[int, int]]]

BORDER = "\0"
LONGEST_ENTRY = 6  # tokens of a dictionary's name
LOWER, TITLE, UPPER, INITIAL, NUMBER, MARK = range(6)

_PLACE_BITS = 20  # for a token's place in a span
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


class Text(NamedTuple):
    """What the features see of a document. `names` is the source's own tagging, with labels as tags."""

    text: str
    language: str
    markup: tuple[Markup, ...] = ()
    names: tuple[Markup, ...] = ()


class Spans(NamedTuple):
    """Runs of tokens, each from `first` up to but without `stop`."""

    first: Ints
    stop: Ints

    def take(self, which: Ints | Flags) -> "Spans":
        return Spans(self.first[which], self.stop[which])

    def codes(self) -> Ints:
        """One number for each span, in the order of the text."""
        return self.first.astype(np.int64) << 32 | self.stop

    def cover(self, size: int) -> Flags:
        """Which of `size` tokens lie in some span."""
        covered = np.zeros(size, bool)
        covered[ranges(*self)[1]] = True
        return covered

    @staticmethod
    def chain(parts: Iterable["Spans"]) -> "Spans":
        """All spans of the parts, one part after the other."""
        return Spans(*np.hstack([np.zeros((2, 0), np.int64), *map(np.array, parts)]))

    @staticmethod
    def union(parts: Iterable["Spans"]) -> "Spans":
        """Each span once, in the order of the text."""
        codes = np.sort(Spans.chain(parts).codes())
        codes = codes[np.diff(codes, prepend=-1) > 0]
        return Spans(codes >> 32, codes & 0xFFFFFFFF)


def _shape(form: str) -> int:
    if form[0].isdigit():
        return NUMBER
    if not form[0].isalpha():
        return MARK
    if not form[0].isupper():
        return LOWER
    return INITIAL if len(form) == 1 else UPPER if form.isupper() else TITLE


class Corpus:
    """A border token stands before and after each text, so that no name or context runs into the next.

    Each token has a `form` (as written), a `spelling` and a `word` (folded), as indices into the lists
    `forms`, `spellings` and `words`.
    """

    def __init__(self, texts: Sequence[Text]) -> None:
        self.texts = texts
        border = f"\n{BORDER}\n"
        self.text = border.join(["", *(text.text for text in texts), ""])
        self.origins = np.cumsum([3, *(len(text.text) + 3 for text in texts)])
        written, self.starts, self.ends = tokenize_together(border, [("", ""), *(text[:2] for text in texts), ("", "")])
        self.size = len(written)
        self.forms, self.form = numbered(written)
        self.spellings, spelling_of_form = numbered(map(spelling, self.forms))
        self.words, word_of_form = numbered(map(fold, self.forms))
        self.spelling, self.word = spelling_of_form[self.form], word_of_form[self.form]
        self.shape = np.array([_shape(form) for form in self.forms], np.int8)[self.form]
        self.capital = (self.shape >= TITLE) & (self.shape <= INITIAL)
        self.glued = self.starts == shifted(self.ends, -1)
        # A compound that a line's end parts at its own hyphen is one all the same.
        for token in np.flatnonzero(shifted(self.glued & self.among(" "), -1) & ~self.glued & (self.shape != LOWER)):
            self.glued[token] = self.text[self.ends[token - 1] : self.starts[token]].count("\n") == 1
        self.border = self.form == 0
        self.document = (np.searchsorted(self.origins, self.starts, "right") - 1).clip(0, len(texts) - 1)
        self.languages, language_of_text = numbered(text.language for text in texts)
        self.language = language_of_text[self.document]
        self.new_paragraph = self.border | shifted(self.border, -1)
        self.new_paragraph[np.searchsorted(self.starts, [m.end() for m in _BLANK_LINE.finditer(self.text)])] = True
        self.paragraph = self.new_paragraph.cumsum()
        self.new_sentence = self.new_paragraph | shifted(self.among(".!?"), -1)
        self._derived: dict[Hashable, Any] = {}

    def derived(self, compute: Callable[..., Result], *arguments: Hashable) -> Result:
        """Return `compute(self, *arguments)`, worked out once for these texts."""
        if (compute, arguments) not in self._derived:
            self._derived[compute, arguments] = compute(self, *arguments)
        return self._derived[compute, arguments]

    def among(self, folded: Iterable[str]) -> Flags:
        """Return for each token whether it is one of these folded words."""
        wanted = frozenset(folded)
        return np.array([word in wanted for word in self.words])[self.word]

    def among_by_language(self, folded: Callable[[str], Iterable[str]]) -> Flags:
        """Like `among`, with the words that `folded` returns for each token's language."""
        found = np.zeros(self.size, bool)
        for index, language in enumerate(self.languages):
            found |= self.among(folded(language)) & (self.language == index)
        return found

    def by_word(self, describe: Callable[[str], Hashable]) -> Ints:
        """Return for each token a number that stands for `describe(its folded word)`; -1 where that is None."""
        keys, numbers = numbered(map(describe, self.words))
        return np.where(np.array([key is None for key in keys])[numbers], -1, numbers)[self.word]

    @cached_property
    def stop_word(self) -> Flags:
        return self.among_by_language(lexicons.stop_words)

    @cached_property
    def content(self) -> Flags:
        """The tokens that could be a name: no marks, and no stop words unless a capital singles them out."""
        return (self.shape != MARK) & (~self.stop_word | self.capital & ~self.new_sentence)

    def spans_at(self, starts: Ints, ends: Ints) -> Spans:
        """The tokens that ranges of `text` touch. A range of white space gives an empty span."""
        return Spans(np.searchsorted(self.ends, starts, "right"), np.searchsorted(self.starts, ends))

    def written(self, first: int, stop: int) -> str:
        return self.text[self.starts[first] : self.ends[stop - 1]]

    def unbroken(self, spans: Spans) -> Flags:
        """Which spans lie within one paragraph."""
        return (self.paragraph[spans.first] == self.paragraph[spans.stop - 1]) & ~self.border[spans.first]

    def spelling_keys(self, spans: Spans) -> Ints:
        """A hash of each span that is equal for equal spellings."""
        owners, tokens = ranges(*spans)
        place = tokens - spans.first[owners]
        with_joint = self.spelling[tokens].astype(np.int64) * 2 + (self.glued[tokens] & (place > 0))
        parts = hashed(with_joint << _PLACE_BITS | place)
        running = np.concatenate([np.zeros(1, np.uint64), (parts * MIX).cumsum()])
        lengths = spans.stop - spans.first
        ends = lengths.cumsum()
        return (running[ends] - running[ends - lengths]).view(np.int64)

    def repeats(self, spans: Spans) -> Spans:
        """Every span that is spelt like one of `spans`."""
        lengths, keys = spans.stop - spans.first, self.spelling_keys(spans)
        possible = np.flatnonzero(np.isin(self.spelling, self.spelling[spans.first], kind="table"))
        found = []
        for length in np.unique(lengths):
            these = spans.take(lengths == length)
            # Narrow down by the first and the last token, which is cheap, before whole spans are hashed.
            first = possible[possible + length < self.size]
            first = first[np.isin(self.spelling[first], self.spelling[these.first], kind="table")]
            first = first[np.isin(self.spelling[first + length - 1], self.spelling[these.stop - 1], kind="table")]
            same = Spans(first, first + length)
            found.append(same.take(np.isin(self.spelling_keys(same), keys) & self.unbroken(same)))
        return Spans.union(found)

    def look_up(self, lexicon: Mapping[str, float], any_case: bool = False) -> tuple[Spans, Floats]:
        """The names of a lexicon that occur, and their strengths. Longer ones need capitals, or `any_case`."""
        strength = np.array([lexicon.get(word, 0) for word in self.words], np.float32)[self.word]
        single = np.flatnonzero(strength)
        if any_case:
            begins = self.among(name.partition(" ")[0] for name in lexicon if " " in name)
            phrases = _phrases(self, begins, self.shape != MARK)
        else:
            phrases = self.derived(_capitalised_phrases)
        longer = np.array([(*span, lexicon[name]) for name, span in phrases if name in lexicon])
        first, stop, strengths = longer.reshape(-1, 3).T
        spans = Spans(np.r_[single, first.astype(int)], np.r_[single + 1, stop.astype(int)])
        return spans, np.r_[strength[single], strengths]


def _capitalised_phrases(corpus: Corpus) -> Phrases:
    return _phrases(corpus, corpus.capital, corpus.capital | (corpus.glued & (corpus.shape == LOWER)))


def _phrases(corpus: Corpus, may_begin: Flags, may_end: Flags) -> Phrases:
    """The runs of several words in the form that the lexicons hold, each with its span."""
    pieces = np.array([f" {word}" if word.isalnum() else "" for word in corpus.words], object)[corpus.word]
    may_join = ((corpus.shape != MARK) | corpus.among(" .'")) & ~corpus.new_paragraph
    first = np.flatnonzero(may_begin)
    names = np.array(corpus.words, object)[corpus.word[first]]
    phrases: Phrases = []
    for step in range(1, LONGEST_ENTRY):
        goes_on = may_join[first + step]
        first = first[goes_on]
        names = names[goes_on] + pieces[first + step]
        ends = may_end[first + step]
        phrases += [(name, (at, at + step + 1)) for name, at in zip(names[ends], first[ends].tolist(), strict=True)]
    return phrases
