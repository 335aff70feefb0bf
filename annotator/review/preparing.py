"""From a snapshot, in characters, to the classifiers' task, in tokens."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from annotator.classifiers import network, prior, vectors
from annotator.classifiers.task import Task
from annotator.errors import AnnotatorError
from annotator.features import Contexter, Corpus, modules
from annotator.features.arrays import UNLIKELY, Floats
from annotator.features.corpus import Spans, Text
from annotator.features.dictionaries import dates, shipped_hits
from annotator.features.matrix import Features, features_of
from annotator.lexicons import lexicon_of, name_key
from annotator.review.scores import Reason
from annotator.review.snapshot import Snapshot
from annotator.text import Mention

MOST_CHARACTERS = 40_000_000  # a cycle needs about 250 bytes for each
_LEXICON_OF_LABEL = {"place": "place", "person": "given_name", "role": "role", "org": "org"}


class Seeds(NamedTuple):
    spans: Spans
    logits: Floats
    reason: Reason


@lru_cache(maxsize=1)
def corpus_of(texts: tuple[Text, ...]) -> Corpus:
    if (size := sum(len(text.text) for text in texts)) > MOST_CHARACTERS:
        raise AnnotatorError(
            f"The project has {size:,} characters and can learn from {MOST_CHARACTERS:,} at most; "
            "split it in two, and save the lessons of one for the other."
        )
    _features.cache_clear()
    _profiles.cache_clear()
    return Corpus(texts)


@lru_cache(maxsize=2)
def _features(corpus: Corpus, names: tuple[str, ...], contexter: Contexter, with_prior: bool) -> Features:
    window = contexter.window(corpus)
    traits = (
        trait._replace(name=f"{name}: {trait.name}")
        for name in names
        for trait in modules()[name].traits(corpus, window)
    )
    return features_of(chain(traits, prior.traits(corpus) if with_prior else ()), corpus.size)


@lru_cache(maxsize=2)
def _profiles(corpus: Corpus, names: tuple[str, ...], contexter: Contexter, with_prior: bool) -> csr_array:
    return vectors.profiles_of(corpus, _features(corpus, names, contexter, with_prior))


def _pipeline(snapshot: Snapshot) -> tuple[Corpus, tuple[str, ...], Contexter, bool]:
    settings = snapshot.settings
    corpus = corpus_of(tuple(snapshot.texts.values()))
    return corpus, tuple(sorted(set(settings.modules))), settings.contexter, "prior" in settings.classifiers


def profiles_of(snapshot: Snapshot) -> csr_array:
    return _profiles(*_pipeline(snapshot))


def mentions_of(corpus: Corpus, terms: Iterable[str]) -> Spans:
    keys = dict.fromkeys(filter(None, map(name_key, terms)), 1.0)
    return corpus.look_up(keys, any_case=True)[0] if keys else Spans.union([])


def _dictionary_hits(corpus: Corpus, names: str) -> Spans:
    return corpus.look_up(lexicon_of(names), any_case=True)[0]


def seeds_of(snapshot: Snapshot, corpus: Corpus) -> list[Seeds]:
    """What dictionaries and the reader of dates propose. A name written small is a weak seed."""
    added = mentions_of(corpus, snapshot.added_terms)
    found = [Seeds(added, np.full(len(added.first), 2.0), Reason.OWN_DICTIONARY)]
    if "dictionaries" not in snapshot.settings.modules:
        return found
    if snapshot.dictionary:
        own = corpus.derived(_dictionary_hits, snapshot.dictionary)
        small = (snapshot.label in network.HEADS) & ~corpus.capital[own.first] | corpus.stop_word[own.stop - 1]
        found.append(Seeds(own, np.where(small, -1.5, 1.5), Reason.OWN_DICTIONARY))
    if snapshot.label == "date":
        spans = corpus.derived(dates)
        found.append(Seeds(spans, np.full(len(spans.first), 1.0), Reason.DATE))
    if kind := _LEXICON_OF_LABEL.get(snapshot.label):
        spans, strengths = corpus.derived(shipped_hits, kind)
        logits = 5 * strengths - 2.5 - 4 * corpus.stop_word[spans.stop - 1]
        if snapshot.label in network.HEADS:
            # The network has read the same dictionary, and the context as well.
            logits -= 3 * ~corpus.capital[spans.first] + 6 * ("prior" in snapshot.settings.classifiers)
        found.append(Seeds(spans, logits, Reason.DICTIONARY))
    return found


def task_of(snapshot: Snapshot) -> tuple[Task, list[Seeds]]:
    corpus, *_, with_prior = pipeline = _pipeline(snapshot)
    origin = dict(zip(snapshot.texts, corpus.origins.tolist(), strict=False))

    def in_tokens(mentions: Sequence[Mention]) -> Spans:
        edges = np.array([(origin[name] + start, origin[name] + end) for name, start, end in mentions], np.int64)
        spans = corpus.spans_at(*edges.reshape(-1, 2).T)
        return Spans.union([spans.take(spans.first < spans.stop)])

    seeds = seeds_of(snapshot, corpus)
    seed_spans = Spans.chain(found.spans for found in seeds)
    seed_logits = np.concatenate([found.logits for found in seeds])
    task = Task(
        corpus=corpus,
        label=snapshot.label,
        features=_features(*pipeline),
        reading=corpus.derived(network.read) if with_prior else None,
        accepted=in_tokens(snapshot.accepted),
        rejected=in_tokens(snapshot.rejected),
        others=in_tokens(snapshot.others),
        in_date=in_tokens(snapshot.dates).cover(corpus.size),
        reviewed=np.array([name in snapshot.reviewed for name in snapshot.texts])[corpus.document],
        seeds=seed_spans.take(seed_logits > UNLIKELY),
        seed_logits=seed_logits[seed_logits > UNLIKELY],
        added=seeds[0].spans,
        removed=mentions_of(corpus, snapshot.removed_terms),
    )
    return task, seeds
