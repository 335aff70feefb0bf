"""An entry of the register."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from annotator.lexicons import Place
from annotator.text import Ledger, Mention, one_line, spelling

_one_line = lru_cache(maxsize=1 << 17)(one_line)


class ListEntry(NamedTuple):
    """The headword and the position that an edition's own list gives, if it does."""

    name: str = ""
    place: Place | None = None


UNLISTED = ListEntry()


@dataclass(frozen=True)
class Entity:
    """One place, person or other thing, as the register stood when it was asked.

    `guessed` are the mentions that only the program has put here. `place` is the user's link or else the edition's
    position, never a suggestion. `pointers` are the edition's own, as `homes.pointer_of` gives them.
    """

    id: str
    label: str
    name: str
    mentions: tuple[Mention, ...] = field(repr=False)
    spellings: Mapping[str, tuple[Mention, ...]] = field(repr=False)
    guessed: frozenset[Mention] = field(repr=False)
    note: str = ""
    authorities: tuple[str, ...] = ()
    place: Place | None = None
    unidentified: bool = False
    pointers: tuple[str, ...] = ()
    listed: ListEntry = UNLISTED

    @property
    def is_guess(self) -> bool:
        """Neither the user nor the edition has said anything of it."""
        return len(self.guessed) == len(self.mentions)

    @property
    def needs_review(self) -> bool:
        """The program has joined spellings, or chosen between namesakes."""
        return bool(self.guessed) and (len(self.spellings) > 1 or not self.is_guess)

    @property
    def uris(self) -> list[str]:
        """The authority ids, and that of the linked place."""
        linked = [self.place.uri] if self.place and self.place.uri else []
        return list(dict.fromkeys([*self.authorities, *linked]))

    @property
    def edition_ids(self) -> list[tuple[str, str]]:
        """The pointers as ("ref", value) or ("key", value)."""
        return [(pointer[:3], pointer[4:].partition("\n")[0]) for pointer in self.pointers]

    def is_guessed(self, written: str) -> bool:
        return self.guessed.issuperset(self.spellings[written])


def shown(ledger: Ledger, mention: Mention) -> str:
    return _one_line(ledger.written(mention))


def by_spelling(ledger: Ledger, mentions: Iterable[Mention]) -> dict[str, tuple[Mention, ...]]:
    """The mentions under the commonest writing of each spelling, the commonest spelling first."""
    writings: dict[str, list[Mention]] = {}
    for mention in mentions:
        writings.setdefault(shown(ledger, mention), []).append(mention)
    groups: dict[str, list[str]] = {}
    for written in writings:
        groups.setdefault(spelling(written), []).append(written)
    spelt = {
        max(group, key=lambda written: len(writings[written])): sorted(chain(*map(writings.__getitem__, group)))
        for group in groups.values()
    }
    return {written: tuple(spelt[written]) for written in sorted(spelt, key=lambda written: -len(spelt[written]))}
