"""Spellings into groups: first by their likeness, then by the gazetteers and as abbreviations."""

import heapq
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import combinations

from annotator.lexicons import Place, user_gazetteer
from annotator.register.spellings.columns import PROMINENT
from annotator.register.spellings.likeness import Likeness, Link, shipped_likeness
from annotator.register.spellings.usage import Usage
from annotator.text import Ledger, Mention

Groups = list[list[int]]
Marks = tuple[str, ...]  # "" where a spelling has none
_Turn = tuple[float, int, int]

_ENOUGH = 0.6
# Below 1, since the far ends of a large group are unlike each other and still belong together.
_DILUTION = 0.75
_SHORTEST_ABBREVIATION = 3


class Grouper:
    """Keeps the likeness of the spellings for as long as the mentions and the dictionaries stay the same."""

    def __init__(self, label: str, likeness: Likeness | None = None) -> None:
        self._label = label
        self._likeness = likeness or shipped_likeness(label)
        self._compared: tuple[object, Usage, list[Link]] | None = None

    def groups(self, ledger: Ledger, mentions: Mapping[Mention, str], owners: Mapping[str, str]) -> list[list[str]]:
        """`mentions` has the spelling of each, in reading order. Spellings with different `owners` stay apart."""
        if not mentions:
            return []
        languages = [document.language for document in ledger.documents.values()]
        question = mentions, languages, user_gazetteer(ledger, self._label)
        if not self._compared or self._compared[0] != question:
            usage = Usage(ledger, self._label, mentions)
            self._compared = question, usage, self._likeness.links(usage)
        _, usage, links = self._compared
        # Otto II is not Otto III, nor Oberdorf Unterdorf, however alike they are spelled.
        pairs = zip(usage.spellings, usage.forms, strict=True)
        marks = [(owners.get(written, ""), form.number, form.side) for written, form in pairs]
        groups = _joined([[number] for number in range(len(marks))], links, marks)
        groups = _joined(groups, _same_places(usage, groups), marks)
        groups = _joined(groups, _abbreviations(usage, groups), marks)
        return [[usage.spellings[member] for member in group] for group in groups]


def _joined(groups: Groups, links: Iterable[Link], marks: Sequence[Marks]) -> Groups:
    """Average linkage: join the most alike while any are alike enough, but never two with different marks."""
    groups, sizes = list(groups), [1] * len(groups)
    marked = [reduce(_gathered, map(marks.__getitem__, group)) for group in groups]
    sums: list[dict[int, float]] = [{} for _ in groups]
    strong, queue = [], list[_Turn]()
    for a, b, likeness in links:
        sums[a][b] = sums[b][a] = likeness
        if likeness > _ENOUGH:
            strong.append((-likeness, a, b))
    for priority, a, b in _in_turn(strong, queue):
        is_current = b in sums[a] and sums[a][b] / (sizes[a] * sizes[b]) == -priority
        if not is_current or _clash(marked[a], marked[b]):
            continue
        groups[a], groups[b] = groups[a] + groups[b], []
        sizes[a], marked[a] = sizes[a] + sizes[b], _gathered(marked[a], marked[b])
        del sums[a][b], sums[b][a]
        for other in sums[b]:
            sums[a][other] = sums[other][a] = sums[a].get(other, 0) + sums[other].pop(b)
        sums[b] = {}
        for other, total in sums[a].items():
            if total > _ENOUGH * (pairs := sizes[a] * sizes[other]) ** _DILUTION:
                heapq.heappush(queue, (-total / pairs, a, other))
    return [group for group in groups if group]


def _in_turn(known: list[_Turn], queue: list[_Turn]) -> Iterator[_Turn]:
    """The least first, while the queue grows. One heap for all would be slow once it outgrew the processor's cache."""
    for turn in sorted(known):
        while queue and queue[0] < turn:
            yield heapq.heappop(queue)
        yield turn
    while queue:
        yield heapq.heappop(queue)


def _gathered(one: Marks, other: Marks) -> Marks:
    return one if one == other else tuple(map(max, one, other))


def _clash(one: Marks, other: Marks) -> bool:
    return one != other and any(x and y and x != y for x, y in zip(one, other, strict=True))


def _same_places(usage: Usage, groups: Groups) -> Iterator[Link]:
    """Herbipolis and Würzburg: groups that a gazetteer knows, above all, as one prominent place."""
    bearers: defaultdict[Place, list[int]] = defaultdict(list)
    for number, group in enumerate(groups):
        votes: defaultdict[Place, float] = defaultdict(float)
        for member in group:
            for place in usage.places[member]:
                votes[place] += place.prominence * len(usage.mentions[member])
        if votes and (best := max(votes, key=votes.__getitem__)).prominence >= PROMINENT:
            bearers[best].append(number)
    return ((a, b, 1.0) for numbers in bearers.values() for a, b in combinations(numbers, 2))


def _abbreviations(usage: Usage, groups: Groups) -> Iterator[Link]:
    """Würtzb. and Würtzburg: a group whose name breaks off, and is the beginning of just one other."""
    names = sorted((usage.forms[member].key, number) for number, group in enumerate(groups) for member in group)
    for number, group in enumerate(groups):
        short = max(group, key=lambda member: len(usage.mentions[member]))
        key = usage.forms[short].key
        if usage.is_abbreviated[short] and len(key) >= _SHORTEST_ABBREVIATION and not usage.places[short]:
            begun = names[bisect_left(names, (key,)) : bisect_left(names, (f"{key}\U0010ffff",))]
            if len(longer := {other for _, other in begun} - {number}) == 1:
                yield number, longer.pop(), 1.0
