"""Spellings into groups, by average linkage over the pairs that may belong together."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from annotator.register.likeness import Usage, likely_pairs
from annotator.text import Ledger, Mention

_ENOUGH = 0.35

Link = tuple[int, int, float]


class Grouper:
    """Keeps the likeness of the spellings for as long as the mentions stay the same."""

    def __init__(self, ledger: Ledger, label: str) -> None:
        self._ledger = ledger
        self._label = label
        self._compared: Mapping[Mention, str] = {}
        self._spellings: list[str] = []
        self._links: list[Link] = []

    def groups(self, spellings: Mapping[Mention, str], owners: Mapping[str, str]) -> list[list[str]]:
        """Spellings with different `owners` never share a group."""
        if spellings != self._compared:
            mentions = defaultdict(list)
            for mention, written in spellings.items():
                mentions[written].append(mention)
            self._spellings = sorted(mentions)
            self._links = likely_pairs(Usage(self._ledger, [mentions[each] for each in self._spellings]), self._label)
            self._compared = spellings
        clusters = average_linkage(self._links, [owners.get(written, "") for written in self._spellings])
        return [[self._spellings[member] for member in cluster] for cluster in clusters]


def average_linkage(links: Iterable[Link], owners: Sequence[str], enough: float = _ENOUGH) -> list[list[int]]:
    """Join the two most alike groups while any are alike enough. A pair without a link counts as 0."""
    members, owner = [[member] for member in range(len(owners))], list(owners)
    sums: list[dict[int, float]] = [{} for _ in owners]
    queue = []
    for a, b, likeness in links:
        sums[a][b] = sums[b][a] = likeness
        if likeness > enough:
            queue.append((-likeness, a, b))
    heapq.heapify(queue)

    def mean(a: int, b: int) -> float:
        return sums[a][b] / (len(members[a]) * len(members[b]))

    while queue:
        priority, a, b = heapq.heappop(queue)
        if b not in sums[a] or mean(a, b) != -priority or (owner[a] and owner[b] and owner[a] != owner[b]):
            continue
        members[a], members[b], owner[a] = members[a] + members[b], [], owner[a] or owner[b]
        del sums[a][b], sums[b][a]
        for other in sums[b]:
            sums[a][other] = sums[other][a] = sums[a].get(other, 0) + sums[other].pop(b)
        sums[b] = {}
        for other in sums[a]:
            if mean(a, other) > enough:
                heapq.heappush(queue, (-mean(a, other), a, other))
    return [cluster for cluster in members if cluster]
