"""Build the word lists in resources/lexicons, apart from the places: python -m training.lexicons"""

from importlib import import_module
from pathlib import Path

from annotator.lexicons import name_key
from annotator.text import fold
from annotator.text.language import LANGUAGES
from training.output import argument_parser, output_path, write_lexicon, write_rows

FAKER_LOCALES = ("de_DE", "de_AT", "de_CH", "en_GB", "en_US", "fr_FR", "fr_CH", "nl_NL", "nl_BE")
PRESENT_DAY_STRENGTH = 0.5  # a guess: half of what a name from lists/ has


def list_lines(name: str) -> list[str]:
    """Return the lines of a file in lists/, without comments and empty lines."""
    lines = (Path(__file__).parent / "lists" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def keys(line: str) -> list[str]:
    """Return the key of each name in a line. An underscore joins the words of one name."""
    return [name_key(word.replace("_", " ")) for word in line.split()]


def function_words() -> dict[str, set[str]]:
    """Return for each language spaCy's stop words and their old spellings, folded."""
    words = {code: set(import_module(f"spacy.lang.{code}.stop_words").STOP_WORDS) for code in LANGUAGES}
    for code, *old in map(str.split, list_lines("stop_words")):
        words[code].update(old)
    return {code: set(map(fold, found)) for code, found in words.items()}


def present_day_names(attribute: str) -> dict[str, float]:
    """Return Faker's "first_names" or "last_names", with their strength."""
    providers = (import_module(f"faker.providers.person.{locale}").Provider for locale in FAKER_LOCALES)
    return {name_key(name): PRESENT_DAY_STRENGTH for provider in providers for name in getattr(provider, attribute)}


def main() -> None:
    out = argument_parser(__doc__).parse_args().out
    stop_words = ([code, *sorted(words)] for code, words in function_words().items())
    write_rows(output_path(out, "lexicons", "stop_words.tsv.gz"), stop_words)
    groups = (group for line in list_lines("given_name") for group in line.split(";"))
    write_rows(
        output_path(out, "lexicons", "given_name_forms.tsv.gz"), (dict.fromkeys(keys(group)) for group in groups)
    )
    borrowed = {"given_name": present_day_names("first_names"), "surname": present_day_names("last_names")}
    for kind in ("given_name", "surname", "role", "org", "place_head"):
        own = {key: 1.0 for line in list_lines(kind) for key in keys(line)}
        write_lexicon(out, kind, borrowed.get(kind, {}) | own)


if __name__ == "__main__":
    main()
