"""The language in which a date is written, which need not be that of its document."""

from annotator.calendars import tables
from annotator.calendars.lexing.neighbours import is_known_beside_numbers
from annotator.calendars.lexing.words import is_sure, terms, words_of


def likeliest_language(text: str, hint: str | None) -> str:
    """The language that knows most of the words. Minutes in French may have a heading in German."""

    def knows_all(language: str) -> bool:
        words = words_of(text, language, 0, len(text))
        return all(is_sure(terms(word, language)) or is_known_beside_numbers(word.text, language) for word in words)

    def fit(language: str) -> tuple[int, bool, int]:
        words = [(word, terms(word, language)) for word in words_of(text, language, 0, len(text))]
        known = [(word, found[0].kind) for word, found in words if is_sure(found)]
        # An abbreviation stands for several words, which another language may seem to know one by one.
        count = sum(len(word.text) if word.kind else 1 for word, _ in known)
        return count, language == hint, sum(kind not in ".&" for _, kind in known)

    if hint in tables.LANGUAGES and knows_all(hint):
        return hint
    return max(tables.LANGUAGES, key=fit)
