"""The spans of a whole book that look like dates."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from annotator.calendars import tables
from annotator.calendars.grammar import parse
from annotator.calendars.parts import DateParts
from annotator.calendars.scanning import Token, phrase_of, scan, terms, words_of
from annotator.calendars.vocabulary import Script, WordKind, listed

_REACH = 40
_ANCHORS = (
    WordKind.MONTH,
    WordKind.WEEKDAY,
    WordKind.YEAR,
    WordKind.DAY,
    WordKind.EVE,
    WordKind.FERIA,
    WordKind.SAME_MONTH,
)
_FIGURES = re.compile(r"1\d\d\d|(?:[789]|10|x)b\w+|m[dc][dclxvij]*|.{3,}(?:tag|abend|monat)[es]{0,2}", re.IGNORECASE)
_BREAK = re.compile(r"\n\s*\n|[!?()\[\]]|(?<=[^\W\dA-Z]{4}[^\W\dA-Zb])\.\s+$")
_YEARS = range(1005, 2000)


def find_dates(text: str, language: str) -> list[tuple[int, int]]:
    """Spans in text order that do not overlap, each from the first to the last word that bears on a date."""
    language = language if language in tables.LANGUAGES else "la"
    spans = []
    for start, end in _stretches(text, language):
        for tokens in _one_date_each(scan(text, language, start, end)):
            # The name in "Anno 1525 Georg Truchseß" is no saint's.
            tries = (tokens, [token for token in tokens if token.kind is not WordKind.NAME])
            wordings = (parse(each, language, in_prose=True) for each in tries)
            if parts := next((parts for parts in wordings if _convinces(parts, language)), None):
                spans.append((parts.tokens[0].start, parts.tokens[-1].end))
    return spans


@lru_cache(maxsize=1 << 16)
def _is_anchor(word: str, language: str) -> bool:
    term = listed(word, language)
    if term and language == "en" and (term.kind is WordKind.REIGN or term.name in _english_rulers()):
        return True
    return bool(_FIGURES.fullmatch(word) or phrase_of(word) or (term and term.kind in _ANCHORS))


@cache
def _english_rulers() -> set[str]:
    """Only English prose often dates by a reign alone."""
    return {reign.name for reign in tables.reigns() if reign.language == "en"}


def _stretches(text: str, language: str) -> Iterator[tuple[int, int]]:
    """Runs of words that all can be part of a date, around one that seldom is anything else."""
    spans = [found.span(1) for found in words_of(text, language, 0, len(text))]

    def continues(index: int, gap: int) -> bool:
        start, end = spans[index]
        found = terms(text[start:end], language)
        # What merely resembles a name is one only if it is written as one.
        doubtful = found and found[0].guessed and found[0].kind in "MF" and text[start].islower() and end - start < 8
        return bool(found) and not doubtful and not _BREAK.search(text, spans[gap][1], spans[gap + 1][0])

    done = -1
    for anchor, (start, end) in enumerate(spans):
        if anchor > done and _is_anchor(text[start:end], language):
            first = last = anchor
            while first > max(done + 1, anchor - _REACH) and continues(first - 1, first - 1):
                first -= 1
            while last < min(len(spans) - 1, anchor + _REACH) and continues(last + 1, last):
                last += 1
            done = last
            if last > first or text[start].isdigit() or phrase_of(text[start:end]):
                yield spans[first][0], spans[last][1]


def _one_date_each(tokens: list[Token]) -> Iterator[list[Token]]:
    """Parts "3 May 1650, 5 June" where a month or a full year comes for the second time."""
    start = 0
    for index, token in enumerate(tokens):
        earlier = tokens[start:index]
        if any(other.kind is WordKind.SLASH for other in earlier[-2:]) and token.script is not Script.ROMAN:
            continue
        if _once(token) and any(_once(other) == _once(token) for other in earlier):
            cut = index - (
                token.kind is WordKind.MONTH and earlier[-1].kind is WordKind.NUMBER and earlier[-1].value <= 31
            )
            yield tokens[start:cut]
            start = cut
    yield tokens[start:]


def _once(token: Token) -> WordKind | None:
    return (
        token.kind
        if token.kind is WordKind.MONTH or (token.kind is WordKind.NUMBER and token.value in _YEARS)
        else None
    )


def _convinces(parts: DateParts, language: str) -> bool:
    sure = {token.kind for token in parts.tokens if not token.guessed}
    figures = [token.value for token in parts.tokens if token.script is not Script.WORDS]
    has_year = bool(parts.year and parts.year in _YEARS)
    is_round = bool(parts.year and parts.year % 100 == 0)
    if language == "en" and not (WordKind.MONTH in sure if parts.month else parts.marked or not parts.feast):
        return False  # "Saint Martin's 1454" is a church, and a word that is only like a month is a surname
    if parts.month:
        return (parts.day in figures) or (
            WordKind.MONTH in sure and (parts.day is not None or has_year or bool(parts.feast))
        )
    if parts.feast:
        if not parts.marked:
            return has_year and WordKind.NAME in sure and parts.tokens[-1].value == parts.year
        return bool(has_year or parts.weeks or WordKind.SAINT in sure or WordKind.NAME in sure)
    if parts.day is not None:
        return parts.marked and parts.day in figures
    if has_year and (parts.marked or (parts.year in figures and not is_round)):
        return True
    # "3 Hen. VIII" and "the third of King John" are years, and "3 John Smith" is none.
    is_plain = language != "en" or len(parts.tokens) > 2
    return bool(parts.reigns and parts.regnal_year and is_plain and not parts.ruler_unnamed)
