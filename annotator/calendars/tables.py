"""The shipped tables of words, feasts and reigns."""

import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from annotator.calendars.days import Date
from annotator.files import resource

LANGUAGES = ("de", "en", "fr", "nl", "la", "es", "it", "pt", "sv", "da")


class Feast(NamedTuple):
    names: frozenset[str]
    days: tuple[str, ...]


class Reign(NamedTuple):
    name: str
    number: int
    start: Date
    last_year: int
    realm: str
    feast: str = ""  # the movable feast on which its years began, if any

    @property
    def language(self) -> str:
        """The language whose writers mean this ruler unless they name another realm, or ""."""
        return {"England": "en", "France": "fr", "Empire": "de", "Papacy": "la"}.get(self.realm, "")


@cache
def words(language: str) -> dict[str, Any]:
    return tomllib.loads(resource("calendars", f"{language}.toml").read_text(encoding="utf-8"))


@cache
def feasts() -> list[Feast]:
    return [
        Feast(frozenset(forms[0] for forms in names), tuple(days)) for days, names in _feast_lines() if days != ["-"]
    ]


@cache
def reigns() -> list[Reign]:
    found = []
    for forms, number, start, last_year, realm, *feast in map(str.split, _lines("reigns.txt")):
        year, month, day = map(int, start.split("-"))
        found.append(Reign(forms.split("/")[0], int(number), (year, month, day), int(last_year), realm, *feast))
    return found


@cache
def rulers() -> set[str]:
    return {reign.name for reign in reigns()}


@cache
def realms() -> set[str]:
    return {reign.realm for reign in reigns()}


@cache
def names() -> dict[str, str]:
    """Every form of a name of a feast or a ruler, with the form that stands for them all."""
    groups = [forms for _, names in _feast_lines() for forms in names]
    groups += [line.split()[0].split("/") for line in _lines("reigns.txt")]
    return {form: forms[0] for forms in groups for form in forms}


def _feast_lines() -> Iterator[tuple[list[str], list[list[str]]]]:
    for line in _lines("feasts.txt"):
        days, names = line.split("|")
        yield days.split(), [name.strip().split("/") for name in names.split("+")]


def _lines(name: str) -> list[str]:
    lines = resource("calendars", name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]
