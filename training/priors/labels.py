"""Bringing the names that editors and teachers labelled to one convention: bare names, without articles and titles."""

import random

import numpy as np

from annotator.classifiers.network import HEADS, LONGEST_NAME, knowledge
from annotator.features.arrays import shifted
from annotator.features.corpus import MARK, TITLE, Corpus, Text
from annotator.features.dictionaries import hyphens, listed
from annotator.features.usage import after_cue
from training.corpora import Record

PLACE, PERSON, ORG = map(HEADS.index, ("place", "person", "org"))

MAX_SHORT_NAME = 5  # tokens of a person, and of any name from a teacher
MIN_ORG_SHARE = 0.001  # of tokens that begin an organisation; an edition with fewer is taken not to label them
# Editions differ on "Lombard street" and "Vale of Evesham", so only this share of them is widened.
PLACE_HEAD_PROBABILITY = 0.6


class Labels:
    """The names of one book, as arrays of tokens × heads.

    `lengths` holds the tokens of the name that begins there, or 0. `unknown` marks the tokens left out of the loss.
    """

    def __init__(self, book: list[Record], by_teacher: bool) -> None:
        self.corpus = corpus = Corpus([Text(passage["text"], passage["lang"]) for passage in book])
        self.by_teacher, self.language = by_teacher, book[0]["lang"]
        self.lengths = np.zeros((corpus.size, len(HEADS)), np.int8)
        self.unknown = np.zeros((corpus.size, len(HEADS)), bool)
        self.title = listed(corpus, "role") | shifted(after_cue(corpus, "title"), 1)
        self.place_head = listed(corpus, "place_head")
        self.in_usage_table = knowledge(corpus, "usage").sum(axis=1) > 0
        self._hyphen = hyphens(corpus)
        self._rng = random.Random(corpus.size)
        self._last_stop = 0
        for passage, origin in zip(book, corpus.origins, strict=False):
            for entity in passage["entities"]:
                if entity["label"] in HEADS:
                    span = corpus.spans_at(origin + entity["start"], origin + entity["end"])
                    self._add(int(span.first), int(span.stop), HEADS.index(entity["label"]))
        if not by_teacher and (self.lengths[:, ORG] > 0).mean() <= MIN_ORG_SHARE:
            self.unknown[:, ORG] = True

    def _add(self, first: int, stop: int, head: int) -> None:
        """Enter a name in its bare form, or mark its tokens as unknown if it does not look like one."""
        corpus = self.corpus
        if head != PLACE:  # it may hold a place that nobody labelled
            self.unknown[first:stop, PLACE] |= head == ORG or not self.by_teacher
        if self.by_teacher or head != ORG:
            first, stop = self._trimmed(first, stop, head)
        if first >= stop or (self.by_teacher and first < self._last_stop):
            return
        if self.by_teacher and self.language != "de":
            first, stop, head = self._widened(first, stop, head)
        self._last_stop = stop
        stray = ~corpus.capital[first:stop] & ~corpus.stop_word[first:stop] & ~corpus.glued[first:stop]
        too_long = stop - first > (MAX_SHORT_NAME if self.by_teacher or head == PERSON else LONGEST_NAME)
        if too_long or (self.by_teacher and stray.any()) or (head == PERSON and "," in corpus.written(first, stop)):
            self.unknown[first:stop] = True
        else:
            self.lengths[first, head] = stop - first

    def _trimmed(self, first: int, stop: int, head: int) -> tuple[int, int]:
        """Return the span without the articles, titles and punctuation at its ends."""
        corpus = self.corpus
        needs_capitals = self.by_teacher or corpus.capital[first:stop].any()

        def is_no_name(token: int) -> bool:
            lower_case = needs_capitals and not corpus.capital[token]
            opening_stop_word = corpus.stop_word[token] and corpus.new_sentence[token]
            return lower_case or corpus.shape[token] == MARK or opening_stop_word

        while first < stop and (is_no_name(first) or (head == PERSON and self.title[first])):
            first += 1
        while first < stop and (
            is_no_name(stop - 1) if self.by_teacher or head == PERSON else corpus.shape[stop - 1] == MARK
        ):
            stop -= 1
        return first, stop

    def _widened(self, first: int, stop: int, head: int) -> tuple[int, int, int]:
        """Return the span and its head, taken past a hyphen or a Street or Castle, where the teachers stop short."""
        corpus, hyphen = self.corpus, self._hyphen
        while hyphen[first - 1] and corpus.shape[first - 2] == TITLE and first - 2 >= self._last_stop:
            first -= 2
        while hyphen[stop] and (corpus.capital[stop + 1] or self.place_head[stop + 1] or hyphen[stop + 2]):
            stop += 2
            head = PLACE if self.place_head[stop - 1] else head
        if self.language == "en" and head != ORG:
            if self.place_head[stop] and (corpus.capital[stop] or self._rng.random() < PLACE_HEAD_PROBABILITY):
                return first, stop + 1, PLACE
            before = first - 1 - (corpus.words[corpus.word[first - 1]] == "of")
            if head == PLACE and before >= self._last_stop and self.place_head[before] and corpus.capital[before]:
                return before if self._rng.random() < PLACE_HEAD_PROBABILITY else first, stop, PLACE
        while head == PERSON and corpus.shape[stop] == TITLE and not self.in_usage_table[stop]:
            stop += 1
        return first, stop, head
