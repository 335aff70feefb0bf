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
_NEAR_KM = 60
_ALIKE = 0.72
_SPELLINGS = 4
_VARIANT = 0.92
# More than these say nothing new about where a text is at home.
_DOCUMENTS, _LANDMARKS = 20, 2000


class Candidate(NamedTuple):
    """`km` is the distance to `near`, the nearest other place in the same documents, if there is one."""

    place: Place
    score: float
    near: str = ""
    km: float | None = None


class Linker:
    """Ranks by likeness of the name, by prominence, and by nearness to the other places of the same documents."""

    def __init__(self, register: Register) -> None:
        self._register = register
        self._revision = -1

    def candidates(self, entity: Entity, limit: int = 10) -> list[Candidate]:
        """The best first, similar names included."""
        self._refresh()
        return self._ranked(self._alike(_keys(entity)), entity)[:limit]

    def search(self, query: str, entity: Entity | None = None, limit: int = 30) -> list[Candidate]:
        """Places whose name is like the query or begins with it; with `entity`, those near its neighbours first."""
        self._refresh()
        key = name_key(query)
        if not key:
            return []
        found = self._alike({key: 1})
        for gazetteer in self._gazetteers:
            for name in sorted(gazetteer.beginning_with(key), key=len)[: 10 * limit]:
                for place in gazetteer.named(name):
                    found[place] = max(found.get(place, 0), 1 if name == key else 0.85)
        return self._ranked(found, entity)[:limit]

    def suggestion(self, entity: Entity) -> Place | None:
        """The best place that bears one of its spellings, while the user has not decided. Quick enough for a list."""
        self._refresh()
        if entity.place or entity.unidentified:
            return None
        places = self._bearers(entity)
        if len(places) < 2:
            return next(iter(places), None)
        return self._ranked(places, entity)[0].place

    def _bearers(self, entity: Entity) -> dict[Place, float]:
        keys = reversed(_keys(entity).items())
        return {place: weight for key, weight in keys for each in self._gazetteers for place in each.named(key)}

    def _alike(self, keys: Mapping[str, float]) -> dict[Place, float]:
        found: dict[Place, float] = {}
        extract = partial(process.extract, scorer=distance.Levenshtein.normalized_similarity, score_cutoff=_ALIKE)
        for gazetteer in self._gazetteers:
            for key, weight in keys.items():
                for name, likeness, _ in extract(key, gazetteer.keys, limit=40):
                    for place in gazetteer.named(name):
                        found[place] = max(found.get(place, 0), weight * likeness)
        return found

    def _refresh(self) -> None:
        """Every place is a landmark: fully where the user linked it, and shared among its namesakes where not."""
        ledger = self._register.ledger
        if self._revision == ledger.revision:
            return
        self._gazetteers: list[Gazetteer] = [user_gazetteer(ledger), shipped_gazetteer()]
        places: list[Place] = []
        weights, self._owners = [], []
        self._in_document: dict[str, list[int]] = defaultdict(list)
        for entity in self._register.entities():
            options = [entity.place] if entity.place else [] if entity.unidentified else [*self._bearers(entity)]
            options = [place for place in options if place.lat is not None]
            for place in options:
                for document in {mention.document for mention in entity.mentions}:
                    self._in_document[document].append(len(places))
                places.append(place)
                weights.append(3 if entity.place else 1 / len(options))
                self._owners.append(entity)
        self._points, self._weights = _directions(places), np.array(weights)
        self._ids = np.array([hash(owner.id) for owner in self._owners])
        self._revision = ledger.revision

    def _ranked(self, likeness: Mapping[Place, float], entity: Entity | None) -> list[Candidate]:
        documents = dict.fromkeys(mention.document for mention in entity.mentions) if entity else self._in_document
        landmarks = [self._in_document.get(name, []) for name in _thinned(list(documents), _DOCUMENTS)]
        around = np.unique(np.concatenate([[], *(_thinned(each, _LANDMARKS) for each in landmarks)]).astype(int))
        around = around[self._ids[around] != hash(entity and entity.id)]
        candidates, headword = [], spelling(entity.name) if entity else ""
        for place, alike in likeness.items():
            # One letter in five amiss weighs as much as a city against a hamlet, or as the heart of the text's country.
            # Asia is rather Asia than Hesse, which Italians call Assia.
            renown = 2.5 * place.prominence + 2 * place.prominence**3 * (spelling(place.name) == headword)
            candidate = Candidate(place, 12 * (alike - 1) + renown)
            if len(around) and place.lat is not None:
                km = _EARTH_KM * np.arccos(np.clip(self._points[around] @ _directions([place])[0], -1, 1))
                weights = self._weights[around]
                nearness = weights @ (1 / (1 + (km / _NEAR_KM) ** 2)) / weights.sum()
                nearest = np.argmin(km + _EARTH_KM * (weights < 1))
                score = candidate.score + 0.5 * np.log1p(300 * nearness)
                candidate = Candidate(place, float(score), self._owners[around[nearest]].name, float(km[nearest]))
            candidates.append(candidate)
        return sorted(candidates, key=lambda candidate: -candidate.score)


def _thinned(items: list[T], most: int) -> list[T]:
    return items[:: len(items) // most + 1]


def _keys(entity: Entity) -> dict[str, float]:
    """The headword counts for most, so that Cairo does not go to Iraq with the Babylon that was moved to it."""
    first, *others = dict.fromkeys(map(name_key, [entity.name, *entity.spellings]))
    return {first: 1} | dict.fromkeys(others[: _SPELLINGS - 1], _VARIANT)


def _directions(places: list[Place]) -> NDArray[np.float64]:
    lat, lon = np.radians(np.array([(place.lat, place.lon) for place in places], dtype=float).reshape(-1, 2)).T
    return np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=1)
