"""A genetic search for the feature modules that suit one label in one project."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from statistics import fmean

from annotator.errors import AnnotatorError
from annotator.features import modules
from annotator.progress import Progress, unwatched
from annotator.review.cycle import learn
from annotator.review.settings import ReviewSettings
from annotator.review.snapshot import Snapshot
from annotator.text import Mention, fold

Genome = frozenset[str]

_PARTS = 3  # two to search with, each scored after learning from the other, and one to judge the winner
_FEWEST_ACCEPTED, _FEWEST_REJECTED = 12, 3
_POPULATION, _GENERATIONS, _ELITE = 8, 5, 2
_FIRST_MUTATION_RATE = 0.3
_TEMPTING = 0.1  # above this probability, an unmarked span of a reviewed document counts as rejected


@dataclass(frozen=True)
class SearchResult:
    """`settings` has the best modules. The errors are the present and the best modules' on held-out decisions."""

    settings: ReviewSettings
    error_before: float
    error_after: float

    @property
    def is_better(self) -> bool:
        return self.error_after < self.error_before


def search_modules(snapshot: Snapshot, progress: Progress = unwatched, seed: int = 0) -> SearchResult:
    """Search for the feature modules that best predict the snapshot's decisions, and return the winner.

    The same `seed` gives the same result. Raises `AnnotatorError` if too few spellings are decided.
    """
    rng = random.Random(seed)
    snapshot = _with_explicit_rejections(snapshot)
    first, second, unseen = _parts(snapshot, rng)

    def trying(genome: Genome) -> Snapshot:
        chosen = tuple(name for name in modules() if name in genome)
        return replace(snapshot, settings=replace(snapshot.settings, modules=chosen))

    @cache
    def error(genome: Genome) -> float:
        searching = _without(trying(genome), unseen)
        return _error(searching, first) + _error(searching, second)

    present = frozenset(snapshot.settings.modules)
    population = [present, *(_mutated(present, _FIRST_MUTATION_RATE, rng) for _ in range(_POPULATION - 1))]
    for generation in range(_GENERATIONS):
        if generation:
            population[_ELITE:] = [_child(population, rng) for _ in population[_ELITE:]]
        for index, genome in enumerate(population):
            progress(generation * _POPULATION + index, _GENERATIONS * _POPULATION)
            error(genome)
        population.sort(key=error)
    best = trying(population[0])
    return SearchResult(best.settings, _error(snapshot, unseen), _error(best, unseen))


def _mutated(genome: Genome, rate: float, rng: random.Random) -> Genome:
    return genome ^ {name for name in modules() if rng.random() < rate}


def _child(ranked: Sequence[Genome], rng: random.Random) -> Genome:
    """Return a mutated crossover of two parents, each the better of two drawn at random."""
    parents = [ranked[min(rng.sample(range(len(ranked)), 2))] for _ in range(2)]
    genome = frozenset(name for name in modules() if name in rng.choice(parents))
    return _mutated(genome, 1 / len(modules()), rng)


def _parts(snapshot: Snapshot, rng: random.Random) -> list[list[list[Mention]]]:
    """Split the decided mentions into parts. Each is a list of spellings, and no spelling is in two."""
    own = set(list(snapshot.texts)[: len(snapshot.stamps)])
    spellings = defaultdict(list)
    for mention in sorted(mention for mention in (*snapshot.accepted, *snapshot.rejected) if mention.document in own):
        spellings[fold(snapshot.texts[mention.document].text[mention.start : mention.end])].append(mention)
    rejected = set(snapshot.rejected)
    shuffled = rng.sample(list(spellings.values()), len(spellings))
    names = [mentions for mentions in shuffled if rejected.isdisjoint(mentions)]
    others = [mentions for mentions in shuffled if not rejected.isdisjoint(mentions)]
    if len(names) < _FEWEST_ACCEPTED or len(others) < _FEWEST_REJECTED:
        raise AnnotatorError(
            f"The search needs {_FEWEST_ACCEPTED} accepted and {_FEWEST_REJECTED} rejected spellings, and has "
            f"{len(names)} and {len(others)}; review some more first."
        )
    return [names[part::_PARTS] + others[part::_PARTS] for part in range(_PARTS)]


def _without(snapshot: Snapshot, part: list[list[Mention]]) -> Snapshot:
    hidden = {mention for mentions in part for mention in mentions}
    accepted, rejected = (tuple(m for m in kind if m not in hidden) for kind in (snapshot.accepted, snapshot.rejected))
    return replace(snapshot, accepted=accepted, rejected=rejected)


def _error(snapshot: Snapshot, part: list[list[Mention]]) -> float:
    """Return the mean squared error of the probabilities of `part` when it is hidden. Every spelling counts alike."""
    probabilities, accepted = dict(_scored(_without(snapshot, part))), set(snapshot.accepted)
    return fmean(fmean((probabilities.get(m, 0.0) - (m in accepted)) ** 2 for m in mentions) for mentions in part)


def _with_explicit_rejections(snapshot: Snapshot) -> Snapshot:
    """Replace the marks "reviewed" by rejections, since a name held out of a reviewed document would count as none."""
    if not snapshot.reviewed:
        return snapshot
    unreviewed = replace(snapshot, reviewed=frozenset())
    scored = _scored(replace(unreviewed, accepted=(), rejected=()))
    tempting = {
        mention for mention, probability in scored if probability > _TEMPTING and mention.document in snapshot.reviewed
    }
    return replace(unreviewed, rejected=tuple(sorted(tempting.union(snapshot.rejected) - set(snapshot.accepted))))


def _scored(snapshot: Snapshot) -> Iterator[tuple[Mention, float]]:
    scores, names = learn(snapshot), list(snapshot.texts)
    documents = scores.origins.searchsorted(scores.starts, "right") - 1
    origins = scores.origins[documents]
    spans = zip(documents.tolist(), (scores.starts - origins).tolist(), (scores.ends - origins).tolist(), strict=True)
    mentions = (Mention(names[document], start, end) for document, start, end in spans)
    return zip(mentions, scores.probabilities.tolist(), strict=True)
