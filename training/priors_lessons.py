"""The labelled texts that the prior learns from, with the teachers' commonest faults mended."""

import json
import lzma
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from annotator.classifiers.network import HEADS, LONGEST_NAME, general_usage, inputs, shipped
from annotator.features.arrays import shifted
from annotator.features.corpus import MARK, TITLE, UPPER, Corpus, Spans, Text
from annotator.features.dictionaries import shipped_hits
from annotator.features.usage import after_cue

PLACE, PERSON, ORG = range(3)
EDITIONS = ("stgallen-missives", "august-diary", "kronieken")
MISREADINGS = dict(zip("sshnuecirlbt", "ffbuncelnihl", strict=True))

Labelled = dict[str, Any]


class Lesson(NamedTuple):
    """A row for each token. At most one name of each head begins there: its length, and how sure it is."""

    words: np.ndarray
    inputs: np.ndarray
    lengths: np.ndarray
    targets: np.ndarray
    unknown: np.ndarray
    content: np.ndarray


def documents(path: Path) -> list[Labelled]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def books(passages: list[Labelled], chance: random.Random) -> Iterator[list[Labelled]]:
    """Projects of many sizes, since the network also sees how a word is used in the whole project."""
    book, room = [], 0
    for passage in passages:
        if room <= 0 and book:
            yield book
            book = []
        if not book:
            room = chance.choice([8_000, 40_000, 150_000, 400_000])
        book.append(passage)
        room -= len(passage["text"])
    yield book


def in_other_hands(passage: Labelled, chance: random.Random, small_nouns: bool, misread: bool) -> str:
    """The text, letter for letter, as a scribe or a poor scan might have it."""
    named = {at for entity in passage["entities"] for at in range(entity["start"], entity["end"])}

    def vary(match: re.Match[str]) -> str:
        word = match[0]
        if small_nouns and chance.random() < (0.02 if match.start() in named else 0.9):
            word = word.lower()
        if misread and chance.random() < 0.12:
            at = chance.randrange(len(word))
            word = word[:at] + MISREADINGS.get(word[at], word[at]) + word[at + 1 :]
        if misread and match.start() in named and chance.random() < 0.06:
            word = word.upper()
        return word if len(word) == len(match[0]) else match[0]

    return re.sub(r"(?<![.!?] )\b\w{3,}", vary, passage["text"]) if small_nouns or misread else passage["text"]


class Labels:
    """The names of one book, brought to one convention: bare names, without articles and titles."""

    def __init__(self, book: list[Labelled], by_machine: bool) -> None:
        self.corpus = corpus = Corpus([Text(passage["text"], passage["lang"]) for passage in book])
        self.by_machine, self.language = by_machine, book[0]["lang"]
        self.lengths = np.zeros((corpus.size, len(HEADS)), np.int8)
        self.unknown = np.zeros((corpus.size, len(HEADS)), bool)
        self.title = self.listed("role", 0) | shifted(after_cue(corpus, "title"), 1)
        self.place_head = self.listed("place_head", 0)
        self.hyphen = corpus.among(" ") & corpus.glued & shifted(corpus.glued & (corpus.shape <= UPPER), 1)
        self.done = 0
        for passage, origin in zip(book, corpus.origins, strict=False):
            for entity in passage["entities"]:
                if entity["label"] in HEADS:
                    span = corpus.spans_at(origin + entity["start"], origin + entity["end"])
                    self.add(int(span.first), int(span.stop), HEADS.index(entity["label"]))
        self.targets = (self.lengths > 0).astype(np.float32)
        if by_machine:
            self.doubt()
        elif not (self.lengths[:, ORG] > 0).mean() > 0.001:
            self.unknown[:, ORG] = True

    def listed(self, kind: str, above: float) -> np.ndarray:
        spans, strengths = self.corpus.derived(shipped_hits, kind)
        return spans.take((strengths > above) & (spans.stop - spans.first == 1)).cover(self.corpus.size)

    def add(self, first: int, stop: int, head: int) -> None:
        corpus = self.corpus
        if head != PLACE:
            self.unknown[first:stop, PLACE] |= head == ORG or not self.by_machine
        if self.by_machine or head != ORG:
            first, stop = self.bare(first, stop, head)
        if first >= stop or (self.by_machine and first < self.done):
            return
        if self.by_machine and self.language != "de":
            first, stop, head = self.whole(first, stop, head)
        self.done = stop
        stray = ~corpus.capital[first:stop] & ~corpus.stop_word[first:stop] & ~corpus.glued[first:stop]
        if stop - first > (5 if self.by_machine or head == PERSON else LONGEST_NAME) or (
            self.by_machine and stray.any()
        ):
            self.unknown[first:stop] = True
        elif head == PERSON and "," in corpus.written(first, stop):
            self.unknown[first:stop] = True
        else:
            self.lengths[first, head] = stop - first

    def bare(self, first: int, stop: int, head: int) -> tuple[int, int]:
        corpus = self.corpus
        strict = self.by_machine or corpus.capital[first:stop].any()

        def foreign(token: int) -> bool:
            small = strict and not corpus.capital[token]
            return small or corpus.shape[token] == MARK or (corpus.stop_word[token] and corpus.new_sentence[token])

        while first < stop and (foreign(first) or (head == PERSON and self.title[first])):
            first += 1
        while first < stop and (
            foreign(stop - 1) if self.by_machine or head == PERSON else corpus.shape[stop - 1] == MARK
        ):
            stop -= 1
        return first, stop

    def whole(self, first: int, stop: int, head: int) -> tuple[int, int, int]:
        """The taggers stop short at a hyphen, and before the Street or Castle of a name."""
        corpus = self.corpus
        while self.hyphen[first - 1] and corpus.shape[first - 2] == TITLE and first - 2 >= self.done:
            first -= 2
        while self.hyphen[stop] and (corpus.capital[stop + 1] or self.place_head[stop + 1] or self.hyphen[stop + 2]):
            stop += 2
            head = PLACE if self.place_head[stop - 1] else head
        if self.language == "en" and self.place_head[stop] and corpus.capital[stop] and head != ORG:
            return first, stop + 1, PLACE
        return first, stop, head

    def doubt(self) -> None:
        """Lone words get the vote of all their mentions, and less where the printed books know a common word."""
        corpus = self.corpus
        first, head = np.nonzero(self.lengths > 1)
        longer = Spans(first, first + self.lengths[first, head]).cover(corpus.size)
        lone = corpus.capital & ~longer & ~self.unknown[:, PERSON]
        usage = general_usage(corpus, shipped("usage"))
        listed = self.listed("place", 0.45) | self.listed("given_name", 0.45)
        common = usage.any(axis=1) & (usage[:, 2] < (0.35 if self.language == "en" else 0.6))
        belief = np.where(common, 0.5 if self.language == "en" else 0.1, 1.0)
        if self.language == "de":
            belief *= np.where((usage[:, 4] > 0.2) | after_cue(corpus, "article"), 0.15, 1)
            noun = usage[first, 4] > 0.3
            self.targets[first, head] *= np.where(noun, 0.3, 1)
        belief = (
            np.where(listed & ~common, 1, belief)
            * (corpus.shape <= UPPER)
            * (self.place_head | self.title).choose([1, 0.3])
        )
        mentions = np.bincount(corpus.word, lone).clip(1)
        for head in range(len(HEADS)):
            tagged = lone & (self.lengths[:, head] == 1)
            vote = (np.bincount(corpus.word, tagged) / mentions)[corpus.word]
            self.targets[lone, head] = ((tagged + vote) / 2 * belief)[lone]
            self.lengths[lone, head] = 1
        famous = lone & self.listed("place", 0.65) & ~self.listed("given_name", 0) & (usage[:, 3] > 0.15) & ~common
        self.targets[famous & ~after_cue(corpus, "title")] = np.eye(len(HEADS))[PLACE]


def lessons(path: Path) -> Iterator[Lesson]:
    chance = random.Random(0)
    by_machine = not path.name.startswith(EDITIONS)
    for book in books(documents(path), chance):
        labels = Labels(book, by_machine)
        small_nouns = by_machine and chance.random() < (0.35 if labels.language == "de" else 0.15)
        misread = by_machine and chance.random() < 0.3
        corpus = Corpus([Text(in_other_hands(p, chance, small_nouns, misread), p["lang"]) for p in book])
        words = np.array(corpus.words, object)[corpus.word]
        content = ~corpus.stop_word & (corpus.shape != MARK)
        given = inputs(corpus, shipped("usage")).astype(np.float16)
        yield Lesson(words, given, labels.lengths, labels.targets, labels.unknown, content)
