"""The forms of all spellings as arrays, so that `columns.stem[pairs]` gives the two stems of each pair."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.lexicons import Place
from annotator.register.spellings.forms import Form

PROMINENT = 0.6  # a town of 10,000


class Columns:
    def __init__(
        self, spellings: Sequence[str], counts: Iterable[int], forms: Sequence[Form], places: Sequence[Sequence[Place]]
    ) -> None:
        self.spelling = _array(spellings)
        self.count = _array(counts, int)
        self.letters = _array(form.key.replace(" ", "") for form in forms)
        self.uninflected = _array(form.uninflected for form in forms)
        self.sound = _array(form.sound for form in forms)
        self.core = _array(form.core for form in forms)
        self.e_core = _array(form.e_core for form in forms)
        self.head = _array(form.head for form in forms)
        self.stem = _array(form.stem for form in forms)
        self.sideless = _array(form.sideless for form in forms)
        self.frame = _array(form.frame for form in forms)
        self.feature = _array(form.feature for form in forms)
        self.initial = _array(form.stem[:1] for form in forms)
        self.first_three = _array(form.stem[:3] for form in forms)
        self.first_word = _array(form.words[0] for form in forms)
        self.second_word = _array(form.words[:2][-1] for form in forms)
        self.last_word = _array(form.words[-1] for form in forms)
        self.length = _array((len(form.stem) or 1 for form in forms), float)
        self.is_phrase = _array((len(form.words) > 1 for form in forms), bool)
        self.has_feature = self.feature.astype(bool)
        self.has_side = _array((bool(form.side) for form in forms), bool)
        self.named_after = _array((form.named_after for form in forms), bool)
        self.is_known = _array(map(bool, places), bool)
        self.is_prominent = _array((any(place.prominence >= PROMINENT for place in each) for each in places), bool)


def _array(values: Iterable[object], kind: type = object) -> NDArray[Any]:
    return np.fromiter(values, dtype=kind)
