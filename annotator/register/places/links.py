"""Finding a place in the gazetteers. Nothing here decides: `Register.link` does."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import distance, process

from annotator.lexicons import Gazetteer, Place, name_key, shipped_gazetteer, user_gazetteer
from annotator.register.entity import Entity
from annotator.register.register import Register
from annotator.text import spelling

T = TypeVar("T")

_EARTH_KM = 6371

# The numbers below are all set by hand.
_MIN_LIKENESS = 0.72
_SIMILAR_NAMES = 40  # for each spelling, from each gazetteer
_COMPLETIONS_PER_RESULT = 10
_COMPLETION_LIKENESS = 0.85  # of a name that only begins with the query
_SPELLINGS_LOOKED_UP = 4
_VARIANT_LIKENESS = 0.92  # of a spelling other than the headword

# One letter in five amiss weighs as much as a city against a hamlet, or as lying amid the text's other places.
_LIKENESS_WEIGHT = 12
_PROMINENCE_WEIGHT = 2.5
_OWN_NAME_WEIGHT = 2
_NEARNESS_WEIGHT, _NEARNESS_SCALE = 0.5, 300
_NEAR_KM = 60  # a landmark so far off counts half
_LINKED_WEIGHT = 3  # of a landmark that is linked, against one that is only suggested
# More than these say nothing new about the region that a text deals with.
_MAX_DOCUMENTS, _MAX_LANDMARKS = 20, 2000


class PlaceCandidate(NamedTuple):
    """A place that an entity may be. A higher `score` is better.

    `km` is the distance to `near`, the nearest other place in the same documents, if there is one.
    """

    place: Place
    score: float
    near: str = ""
    km: float | None = None


class Linker:
    """Finds the entities of a register of places in the user's gazetteers and the shipped one.

    It ranks by likeness of the name, by prominence, and by nearness to the other places of the same documents.
    """

    def __init__(self, register: Register) -> None:
        self._register = register
        self._revision = -1

    def candidates(self, entity: Entity, limit: int = 10) -> list[PlaceCandidate]:
        """Return at most `limit` places with one of the entity's spellings or a similar name, the best first."""
        self._refresh()
        return self._ranked(self._similar(_keys(entity)), entity)[:limit]

    def search(self, query: str, entity: Entity | None = None, limit: int = 30) -> list[PlaceCandidate]:
        """Return places whose name is like the query or begins with it, ranked for `entity` if one is given."""
        self._refresh()
        key = name_key(query)
        if not key:
            return []
        found = self._similar({key: 1})
        for gazetteer in self._gazetteers:
            for name in sorted(gazetteer.beginning_with(key), key=len)[: _COMPLETIONS_PER_RESULT * limit]:
                for place in gazetteer.named(name):
                    found[place] = max(found.get(place, 0), 1 if name == key else _COMPLETION_LIKENESS)
        return self._ranked(found, entity)[:limit]

    def suggestion(self, entity: Entity) -> Place | None:
        """Return the best place that has one of its spellings, or None if none has or the user has decided."""
        self._refresh()
        if entity.place or entity.unidentified:
            return None
        places = self._namesakes(entity)
        if len(places) < 2:
            return next(iter(places), None)
        return self._ranked(places, entity)[0].place

    def _namesakes(self, entity: Entity) -> dict[Place, float]:
        """Return the places that have one of its spellings, each with the likeness of the best."""
        keys = reversed(_keys(entity).items())
        return {place: weight for key, weight in keys for each in self._gazetteers for place in each.named(key)}

    def _similar(self, keys: Mapping[str, float]) -> dict[Place, float]:
        """Return the places with a name like one of the keys, each with its best likeness."""
        found: dict[Place, float] = {}
        extract = partial(
            process.extract, scorer=distance.Levenshtein.normalized_similarity, score_cutoff=_MIN_LIKENESS
        )
        for gazetteer in self._gazetteers:
            for key, weight in keys.items():
                for name, likeness, _ in extract(key, gazetteer.keys, limit=_SIMILAR_NAMES):
                    for place in gazetteer.named(name):
                        found[place] = max(found.get(place, 0), weight * likeness)
        return found

    def _refresh(self) -> None:
        """List the landmarks anew if the ledger has changed.

        They are the linked places, and the namesakes of each other entity, which share a weight of 1.
        """
        ledger = self._register.ledger
        if self._revision == ledger.revision:
            return
        self._gazetteers: list[Gazetteer] = [user_gazetteer(ledger), shipped_gazetteer()]
        places: list[Place] = []
        weights, self._entities = [], []
        self._in_document: dict[str, list[int]] = defaultdict(list)
        for entity in self._register.entities():
            options = [entity.place] if entity.place else [] if entity.unidentified else [*self._namesakes(entity)]
            options = [place for place in options if place.lat is not None]
            for place in options:
                for document in {mention.document for mention in entity.mentions}:
                    self._in_document[document].append(len(places))
                places.append(place)
                weights.append(_LINKED_WEIGHT if entity.place else 1 / len(options))
                self._entities.append(entity)
        self._points, self._weights = _unit_vectors(places), np.array(weights)
        self._id_hashes = np.array([hash(each.id) for each in self._entities])
        self._revision = ledger.revision

    def _ranked(self, likeness: Mapping[Place, float], entity: Entity | None) -> list[PlaceCandidate]:
        landmarks = self._landmarks_for(entity)
        candidates, headword = [], spelling(entity.name) if entity else ""
        for place, alike in likeness.items():
            # Asia is rather Asia than Hesse, which Italians call Assia.
            is_own_name = spelling(place.name) == headword
            renown = _PROMINENCE_WEIGHT * place.prominence + _OWN_NAME_WEIGHT * place.prominence**3 * is_own_name
            candidate = PlaceCandidate(place, _LIKENESS_WEIGHT * (alike - 1) + renown)
            is_located = len(landmarks) and place.lat is not None
            candidates.append(self._with_nearness(candidate, landmarks) if is_located else candidate)
        return sorted(candidates, key=lambda candidate: -candidate.score)

    def _landmarks_for(self, entity: Entity | None) -> NDArray[np.int_]:
        """Return the indices of other entities' landmarks in the documents that name it, or else in all."""
        documents = dict.fromkeys(mention.document for mention in entity.mentions) if entity else self._in_document
        sampled = _thinned(list(documents), _MAX_DOCUMENTS)
        per_document = (_thinned(self._in_document.get(name, []), _MAX_LANDMARKS) for name in sampled)
        landmarks: NDArray[np.int_] = np.unique(np.concatenate([[], *per_document]).astype(int))
        is_foreign: NDArray[np.bool_] = self._id_hashes[landmarks] != hash(entity and entity.id)
        return landmarks[is_foreign]

    def _with_nearness(self, candidate: PlaceCandidate, landmarks: NDArray[np.int_]) -> PlaceCandidate:
        """Return the candidate with its nearest landmark, and with a higher score the nearer they all are."""
        cosines = self._points[landmarks] @ _unit_vectors([candidate.place])[0]
        km, weights = _EARTH_KM * np.arccos(np.clip(cosines, -1, 1)), self._weights[landmarks]
        nearness = weights @ (1 / (1 + (km / _NEAR_KM) ** 2)) / weights.sum()
        score = candidate.score + _NEARNESS_WEIGHT * np.log1p(_NEARNESS_SCALE * nearness)
        is_ambiguous = weights < 1
        nearest = np.argmin(km + _EARTH_KM * is_ambiguous)
        return PlaceCandidate(
            candidate.place, float(score), self._entities[landmarks[nearest]].name, float(km[nearest])
        )


def _thinned(items: list[T], most: int) -> list[T]:
    """Return at most so many items, evenly spaced."""
    return items[:: len(items) // most + 1]


def _keys(entity: Entity) -> dict[str, float]:
    """Return the keys to look up, each with the likeness that a match counts as.

    The headword counts for most, so that Cairo does not go to Iraq with the Babylon that was moved to it.
    """
    first, *others = dict.fromkeys(map(name_key, [entity.name, *entity.spellings]))
    return {first: 1} | dict.fromkeys(others[: _SPELLINGS_LOOKED_UP - 1], _VARIANT_LIKENESS)


def _unit_vectors(places: list[Place]) -> NDArray[np.float64]:
    lat, lon = np.radians(np.array([(place.lat, place.lon) for place in places], dtype=float).reshape(-1, 2)).T
    return np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=1)
