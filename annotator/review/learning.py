"""The body of a learning cycle: the classifiers' verdict as scores, with the reasons for it."""

from dataclasses import replace
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from annotator.classifiers import vectors
from annotator.classifiers.compound import Verdict, judge
from annotator.features.arrays import Flags, Ints, means_by, shifted
from annotator.features.corpus import MARK, Text
from annotator.review.preparing import Seeds, corpus_of, mentions_of, profiles_of, task_of
from annotator.review.scores import Reason, Scores, Tokens
from annotator.review.snapshot import Snapshot

_WORTH_ASKING = 0.02


@cache
def _threads() -> ThreadpoolController:
    return ThreadpoolController()


def _after_telling_word(verdict: Verdict) -> Flags:
    """Which candidates follow a word that comes before names at least four times as often as words in general."""
    corpus, first = verdict.candidates.task.corpus, verdict.candidates.first
    begins = np.bincount(first, verdict.probabilities, corpus.size)
    before = shifted(corpus.word, -1)
    telling = (means_by(before, begins) > 4 * begins.mean()) & (np.bincount(before, begins)[before] >= 3)
    return (telling & shifted(corpus.shape != MARK, -1))[first]


def _reasons(verdict: Verdict, seeds: list[Seeds]) -> Ints:
    candidates = verdict.candidates
    corpus = candidates.task.corpus
    found = [(seed.reason, candidates.among(seed.spans)) for seed in seeds]
    found += [(Reason[name.upper()], opinion > -0.5) for name, opinion in verdict.opinions.items()]
    found += [
        (Reason.CUE, _after_telling_word(verdict)),
        (Reason.CAPITAL, (corpus.capital & ~corpus.new_sentence)[candidates.first]),
    ]
    reasons = np.bitwise_or.reduce([flags * np.uint16(reason) for reason, flags in found])
    return reasons if candidates.task.head is not None else reasons & ~np.uint16(Reason.PRIOR)


def _like(verdict: Verdict, kept: Flags) -> dict[int, str]:
    candidates = verdict.candidates
    accepted = np.flatnonzero(candidates.accepted)
    model = dict(zip(candidates.skeleton[accepted].tolist(), accepted.tolist(), strict=True))
    similar = np.flatnonzero(kept & ~candidates.decided & np.isin(candidates.skeleton, candidates.skeleton[accepted]))
    pairs = {int(candidates.group[index]): model[candidates.skeleton[index]] for index in similar}
    return {
        group: candidates.task.corpus.written(candidates.first[other], candidates.stop[other])
        for group, other in pairs.items()
        if candidates.group[other] != group
    }


def scores_of(snapshot: Snapshot) -> Scores:
    settings = snapshot.settings
    if not snapshot.texts:
        return scores_of(replace(snapshot, texts={"": Text("", "")}))
    # One thread: the matrices are too small for more to help, and sums then add up in the same order everywhere.
    with _threads().limit(limits=1):
        task, seeds = task_of(snapshot)
        profiles = profiles_of(snapshot) if "vectors" in settings.classifiers else None
        verdict = judge(task, settings.classifiers, profiles, settings.delta, "similar_spellings" in settings.modules)
    corpus, candidates = task.corpus, verdict.candidates
    in_project = corpus.document[candidates.first] < len(snapshot.stamps)
    kept = in_project & (
        (verdict.probabilities >= _WORTH_ASKING) | candidates.accepted | candidates.among(task.rejected)
    )
    tokens = np.searchsorted(corpus.starts, corpus.origins[len(snapshot.stamps)] - 1)
    return Scores(
        stamps=snapshot.stamps,
        origins=corpus.origins[: len(snapshot.stamps) + 1],
        starts=corpus.starts[candidates.first[kept]],
        ends=corpus.ends[candidates.last[kept]],
        probabilities=verdict.probabilities[kept],
        groups=candidates.group[kept],
        reasons=_reasons(verdict, seeds)[kept],
        like=_like(verdict, kept) if "similar_spellings" in settings.modules else {},
        weights=verdict.weights,
        tokens=Tokens(
            corpus.spellings, *(a[:tokens].astype(np.int32) for a in (corpus.spelling, corpus.starts, corpus.ends))
        ),
    )


def nearest_words(snapshot: Snapshot, word: str, most: int) -> list[tuple[str, float, int]]:
    if not snapshot.texts:
        return []
    corpus = corpus_of(tuple(snapshot.texts.values()))
    reference = np.bincount(corpus.word, mentions_of(corpus, [word]).cover(corpus.size)) > 0
    angles = vectors.angles(profiles_of(snapshot), reference)
    content = corpus.content & (corpus.document < len(snapshot.stamps))
    tokens = np.flatnonzero(content & ~reference[corpus.word])
    words, firsts, counts = np.unique(corpus.word[tokens], return_index=True, return_counts=True)
    widest = 89.9 if snapshot.settings.delta is None else snapshot.settings.delta
    return [
        (corpus.forms[corpus.form[tokens[firsts[index]]]], float(angles[words[index]]), int(counts[index]))
        for index in np.argsort(angles[words], kind="stable")[:most]
        if angles[words[index]] <= widest
    ]
