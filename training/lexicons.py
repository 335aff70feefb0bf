"""Build the word lists in resources/lexicons, apart from the places: python -m training.lexicons"""

import gzip
from collections import defaultdict
from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path

from annotator.files import resource, write_whole
from annotator.lexicons import name_key
from annotator.text import fold
from annotator.text.language import LANGUAGES

FAKER_LOCALES = ("de_DE", "de_AT", "de_CH", "en_GB", "en_US", "fr_FR", "fr_CH", "nl_NL", "nl_BE")
PRESENT_DAY = 0.5


def list_lines(name: str) -> list[str]:
    lines = (Path(__file__).parent / "lists" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def write_rows(folder: str, name: str, rows: Iterable[Iterable[object]]) -> None:
    table = "\n".join("\t".join(map(str, row)) for row in rows)
    write_whole(resource(folder, f"{name}.tsv.gz"), gzip.compress(table.encode(), mtime=0))


def write_lexicon(kind: str, strengths: Mapping[str, float]) -> None:
    """One row for each strength: the strength, then its keys."""
    rows = defaultdict(list)
    for key in sorted(strengths):
        rows[round(strengths[key], 2)].append(key)
    write_rows("lexicons", kind, ([strength, *rows[strength]] for strength in sorted(rows)))


def keys(line: str) -> list[str]:
    return [name_key(word.replace("_", " ")) for word in line.split()]


def function_words() -> dict[str, set[str]]:
    words = {code: set(import_module(f"spacy.lang.{code}.stop_words").STOP_WORDS) for code in LANGUAGES}
    for code, *old in map(str.split, list_lines("stop_words")):
        words[code].update(old)
    return {code: set(map(fold, found)) for code, found in words.items()}


def present_day_names(attribute: str) -> dict[str, float]:
    providers = (import_module(f"faker.providers.person.{locale}").Provider for locale in FAKER_LOCALES)
    return {name_key(name): PRESENT_DAY for provider in providers for name in getattr(provider, attribute)}


def main() -> None:
    write_rows("lexicons", "stop_words", ([code, *sorted(words)] for code, words in function_words().items()))
    groups = (group for line in list_lines("given_name") for group in line.split(";"))
    write_rows("lexicons", "given_name_forms", (dict.fromkeys(keys(group)) for group in groups))
    borrowed = {"given_name": present_day_names("first_names"), "surname": present_day_names("last_names")}
    for kind in ("given_name", "surname", "role", "org", "place_head"):
        own = {key: 1.0 for line in list_lines(kind) for key in keys(line)}
        write_lexicon(kind, borrowed.get(kind, {}) | own)


if __name__ == "__main__":
    main()
