"""Turning a teacher's labels into probabilities, which are lower where it often errs."""

import numpy as np

from annotator.classifiers.network import HEADS, knowledge
from annotator.features.arrays import Flags, Floats, shifted
from annotator.features.corpus import UPPER, Spans
from annotator.features.dictionaries import ending_in, particles, shipped_hits
from annotator.features.usage import after_cue
from training.priors.labels import PERSON, PLACE, Labels
from training.priors.tables import UsageColumns, WordColumns

# Thresholds on the two tables of words and on the lexicons' strengths.
COMMON_WORD_CAPITALISED_SHARE = {"en": 0.35, "de": 0.6, "fr": 0.6}  # below it, a word is a common one
NOUN_AFTER_ARTICLE, NOUN_PHRASE_AFTER_ARTICLE = 0.2, 0.3
RARE_COMPOUND_COUNT = 0.4
UNLIKELY, LIKELY_PERSON, LIKELY_PLACE = 0.3, 0.5, 0.7  # by the word vectors
KNOWN_NAME_STRENGTH, KNOWN_PLACE_STRENGTH, FAMOUS_PLACE_STRENGTH = 0.45, 0.65, 0.8
PLACE_AFTER_LOCATIVE = 0.15
RARE_PLACE_COUNT = 0.2
UNLABELLED_BELOW = 0.3  # the sum of a token's targets

# Factors on the target of a doubtful name.
TRUST_COMMON_WORD = {"en": 0.25, "de": 0.1, "fr": 0.1}
TRUST_NOUN, TRUST_COMPOUND, TRUST_NOUN_PHRASE = 0.15, 0.7, 0.3
TRUST_UNLIKELY_NAME = 0.3
TRUST_TITLE_OR_PLACE_HEAD = 0.3
SURNAME_AS_PERSON, SURNAME_AS_PLACE = 0.7, 0.3  # how a surname that was labelled a place is shared out


class SoftLabels:
    """`targets` holds, for tokens × heads, the probability of the name that begins there.

    Each capitalised word outside a longer name becomes a name of one token in `labels`, perhaps of probability 0.
    """

    def __init__(self, labels: Labels) -> None:
        self.labels, self.corpus, self.language = labels, labels.corpus, labels.language
        self.usage = UsageColumns(*knowledge(self.corpus, "usage").T)
        self.vectors = WordColumns(*knowledge(self.corpus, "words").T)
        self.targets = (labels.lengths > 0).astype(np.float32)
        first, head = np.nonzero(labels.lengths > 1)
        in_longer_name = Spans(first, first + labels.lengths[first, head]).cover(self.corpus.size)
        self.lone = self.corpus.capital & ~in_longer_name & ~labels.unknown[:, PERSON]
        seldom_capitalised = self.usage.capitalised_share < COMMON_WORD_CAPITALISED_SHARE[self.language]
        self.common = labels.in_usage_table & seldom_capitalised

        if self.language == "de":
            self.targets[first, head] *= np.where(self._noun_phrases()[first], TRUST_NOUN_PHRASE, 1)
        self._pool_lone_words()
        if self.language != "en":
            self._move_surnames()
        self.targets[self._certain_places()] = np.eye(len(HEADS))[PLACE]
        if self.language == "fr":  # a rare word with a capital is some name, whether or not the teacher saw it
            rare = self.lone & ~self.corpus.new_sentence & ~labels.in_usage_table
            labels.unknown[rare & (self.targets.sum(axis=1) < UNLABELLED_BELOW)] = True

    def _listed(self, kind: str, above: float) -> Flags:
        """Return which tokens are, on their own, in a lexicon with a strength above this."""
        spans, strengths = self.corpus.derived(shipped_hits, kind)
        return spans.take((strengths > above) & (spans.stop - spans.first == 1)).cover(self.corpus.size)

    def _noun_phrases(self) -> Flags:
        """Return which tokens often follow an article, and are not part of a listed place of several words."""
        places, _ = self.corpus.derived(shipped_hits, "place")
        in_long_place = places.take(places.stop - places.first > 1).cover(self.corpus.size)
        return (self.usage.after_article > NOUN_PHRASE_AFTER_ARTICLE) & ~in_long_place

    def _trust(self) -> Floats:
        """Return for each token how far to trust a teacher that takes it, on its own, for a name."""
        corpus, labels, vectors = self.corpus, self.labels, self.vectors
        known = self._listed("place", KNOWN_NAME_STRENGTH) | self._listed("given_name", KNOWN_NAME_STRENGTH)
        trust = np.where(self.common, TRUST_COMMON_WORD[self.language], 1.0)
        if self.language == "de":  # its teacher takes many a noun in old spelling for a name
            noun = (self.usage.after_article > NOUN_AFTER_ARTICLE) | after_cue(corpus, "article")
            rare = self.usage.capitalised_count < RARE_COMPOUND_COUNT
            compound = ending_in(corpus, "place_head") & ~labels.place_head & rare
            trust *= np.where(noun, np.where(compound, TRUST_COMPOUND, TRUST_NOUN), 1)
        if self.language != "en":
            unlikely = (vectors.in_vocabulary > 0) & (vectors.place + vectors.person < UNLIKELY)
            trust *= np.where(unlikely, TRUST_UNLIKELY_NAME, 1)
            known |= vectors.place > LIKELY_PLACE
        trust = np.where(known & ~self.common, 1, trust)
        is_word = corpus.shape <= UPPER  # no initial, number or mark
        return trust * is_word * np.where(labels.place_head | labels.title, TRUST_TITLE_OR_PLACE_HEAD, 1)

    def _pool_lone_words(self) -> None:
        """Average each lone word's label with those of its other mentions, and scale it by the trust."""
        word, lone, lengths = self.corpus.word, self.lone, self.labels.lengths
        trust = self._trust()
        mentions = np.bincount(word, lone).clip(1)
        for head in range(len(HEADS)):
            tagged = lone & (lengths[:, head] == 1)
            tagged_share = (np.bincount(word, tagged) / mentions)[word]
            self.targets[lone, head] = ((tagged + tagged_share) / 2 * trust)[lone]
            lengths[lone, head] = 1

    def _move_surnames(self) -> None:
        """Move most of a place's target to person where the word vectors take the word for a person."""
        like_person = (self.vectors.person > LIKELY_PERSON) & (self.vectors.place < UNLIKELY)
        surname = self.lone & like_person & ~after_cue(self.corpus, "locative")
        self.targets[surname, PERSON] += SURNAME_AS_PERSON * self.targets[surname, PLACE]
        self.targets[surname, PLACE] *= SURNAME_AS_PLACE

    def _certain_places(self) -> Flags:
        """Return which lone words are places whatever the teacher says."""
        corpus, usage = self.corpus, self.usage
        eligible = self.lone & ~self.common & ~self._listed("given_name", 0) & ~after_cue(corpus, "title")
        used_as_place = usage.after_locative > PLACE_AFTER_LOCATIVE
        famous_but_rare = self._listed("place", FAMOUS_PLACE_STRENGTH) & (usage.capitalised_count < RARE_PLACE_COUNT)
        places = self._listed("place", KNOWN_PLACE_STRENGTH) & (used_as_place | famous_but_rare)
        if self.language == "fr":  # the last word of "ville de Sens"
            places |= shifted(self.labels.place_head, -2) & shifted(particles(corpus), -1) & ~shifted(corpus.capital, 1)
        return eligible & places
