"""The labelled texts that the prior learns from, with the teachers' commonest faults mended."""

import json
import lzma
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from annotator.classifiers.network import HEADS, LONGEST_NAME, inputs, knowledge
from annotator.features.arrays import shifted
from annotator.features.corpus import MARK, TITLE, UPPER, Corpus, Spans, Text
from annotator.features.dictionaries import ending_in, hyphens, listed, particles, shipped_hits
from annotator.features.usage import after_cue

PLACE, PERSON, ORG = range(3)
EDITIONS = ("stgallen-missives", "august-diary", "kronieken")
MISREADINGS = dict(zip("shnuecirlbtdaom", "fbuncelnihlbuen", strict=True))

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
        if misread and chance.random() < 0.2:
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
        self.title = listed(corpus, "role") | shifted(after_cue(corpus, "title"), 1)
        self.place_head = listed(corpus, "place_head")
        self.hyphen = hyphens(corpus)
        usage = knowledge(corpus, "usage")
        self.in_books = usage.any(axis=1)
        _, self.capitals, self.capital_share, self.after_locative, self.after_article, *_ = usage.T
        self.chance = random.Random(corpus.size)
        places = corpus.derived(shipped_hits, "place")[0]
        self.long_listed = places.take(places.stop - places.first > 1).cover(corpus.size)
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
        too_long = stop - first > (5 if self.by_machine or head == PERSON else LONGEST_NAME)
        if too_long or (self.by_machine and stray.any()) or (head == PERSON and "," in corpus.written(first, stop)):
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
        if self.language == "en" and head != ORG:
            # Editions differ on "Lombard street" and "Vale of Evesham", so the lessons do too.
            if self.place_head[stop] and (corpus.capital[stop] or self.chance.random() < 0.6):
                return first, stop + 1, PLACE
            before = first - 1 - (corpus.words[corpus.word[first - 1]] == "of")
            if head == PLACE and before >= self.done and self.place_head[before] and corpus.capital[before]:
                return before if self.chance.random() < 0.6 else first, stop, PLACE
        while head == PERSON and corpus.shape[stop] == TITLE and not self.in_books[stop]:
            stop += 1
        return first, stop, head

    def belief(self, common: np.ndarray) -> np.ndarray:
        """How far a teacher is believed that takes each token, on its own, for a name."""
        corpus = self.corpus
        place, person, met, _ = knowledge(corpus, "words").T
        known = self.listed("place", 0.45) | self.listed("given_name", 0.45)
        belief = np.where(common, 0.25 if self.language == "en" else 0.1, 1.0)
        if self.language == "de":  # its teacher takes many a noun in old spelling for a name
            noun = (self.after_article > 0.2) | after_cue(corpus, "article")
            compound = ending_in(corpus, "place_head") & ~self.place_head & (self.capitals < 0.4)
            belief *= np.where(noun, np.where(compound, 0.7, 0.15), 1)
        if self.language != "en":
            belief *= np.where(met * (place + person < 0.3), 0.3, 1)
            known |= place > 0.7
        belief = np.where(known & ~common, 1, belief)
        return belief * (corpus.shape <= UPPER) * np.where(self.place_head | self.title, 0.3, 1)

    def doubt(self) -> None:
        """Lone words get the vote of all their mentions, weighed against what the word tables and lexicons know."""
        corpus = self.corpus
        first, head = np.nonzero(self.lengths > 1)
        if self.language == "de":
            self.targets[first, head] *= np.where((self.after_article[first] > 0.3) & ~self.long_listed[first], 0.3, 1)
        longer = Spans(first, first + self.lengths[first, head]).cover(corpus.size)
        lone = corpus.capital & ~longer & ~self.unknown[:, PERSON]
        common = self.in_books & (self.capital_share < (0.35 if self.language == "en" else 0.6))
        belief = self.belief(common)
        mentions = np.bincount(corpus.word, lone).clip(1)
        for head in range(len(HEADS)):
            tagged = lone & (self.lengths[:, head] == 1)
            vote = (np.bincount(corpus.word, tagged) / mentions)[corpus.word]
            self.targets[lone, head] = ((tagged + vote) / 2 * belief)[lone]
            self.lengths[lone, head] = 1
        if self.language != "en":
            place, person, *_ = knowledge(corpus, "words").T
            surname = lone & (person > 0.5) & (place < 0.3) & ~after_cue(corpus, "locative")
            self.targets[surname, PERSON] += 0.7 * self.targets[surname, PLACE]
            self.targets[surname, PLACE] *= 0.3
        famous = lone & self.listed("place", 0.65) & ~self.listed("given_name", 0) & ~common
        famous &= (self.after_locative > 0.15) | (self.listed("place", 0.8) & (self.capitals < 0.2))
        announced = shifted(self.place_head, -2) & shifted(particles(corpus), -1) & ~shifted(corpus.capital, 1)
        famous |= lone & announced & ~common & ~self.listed("given_name", 0) & (self.language == "fr")
        self.targets[famous & ~after_cue(corpus, "title")] = np.eye(len(HEADS))[PLACE]
        if self.language == "fr":  # a rare word with a capital is some name, whether or not the teacher saw it
            self.unknown[lone & ~corpus.new_sentence & ~self.in_books & (self.targets.sum(axis=1) < 0.3)] = True


def lessons(path: Path) -> Iterator[Lesson]:
    chance = random.Random(0)
    by_machine = not path.name.startswith(EDITIONS)
    for book in books(documents(path), chance):
        labels = Labels(book, by_machine)
        small_nouns = by_machine and chance.random() < (0.35 if labels.language == "de" else 0.15)
        misread = by_machine and chance.random() < 0.35
        corpus = Corpus([Text(in_other_hands(p, chance, small_nouns, misread), p["lang"]) for p in book])
        words = np.array(corpus.words, object)[corpus.word]
        content = ~corpus.stop_word & (corpus.shape != MARK)
        given = inputs(corpus).astype(np.float16)
        yield Lesson(words, given, labels.lengths, labels.targets, labels.unknown, content)
