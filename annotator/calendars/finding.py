"""The spans of a whole book that look like dates."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from annotator.calendars import tables
from annotator.calendars.grammar import parse
from annotator.calendars.scanning import Token, phrase_of, scan, terms, words_of
from annotator.calendars.vocabulary import Kind, Script, listed
from annotator.calendars.wording import Wording

_REACH = 40
_ANCHORS = (Kind.MONTH, Kind.WEEKDAY, Kind.YEAR, Kind.DAY, Kind.EVE, Kind.FERIA, Kind.SAME_MONTH)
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
            tries = (tokens, [token for token in tokens if token.kind is not Kind.NAME])
            wordings = (parse(each, language, in_prose=True) for each in tries)
            if said := next((said for said in wordings if _convinces(said, language)), None):
                spans.append((said.tokens[0].start, said.tokens[-1].end))
    return spans


@lru_cache(maxsize=1 << 16)
def _is_anchor(word: str, language: str) -> bool:
    term = listed(word, language)
    if term and language == "en" and (term.kind is Kind.REIGN or term.name in _english_rulers()):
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
        if any(other.kind is Kind.SLASH for other in earlier[-2:]) and token.script is not Script.ROMAN:
            continue
        if _once(token) and any(_once(other) == _once(token) for other in earlier):
            cut = index - (token.kind is Kind.MONTH and earlier[-1].kind is Kind.NUMBER and earlier[-1].value <= 31)
            yield tokens[start:cut]
            start = cut
    yield tokens[start:]


def _once(token: Token) -> Kind | None:
    return token.kind if token.kind is Kind.MONTH or (token.kind is Kind.NUMBER and token.value in _YEARS) else None


def _convinces(said: Wording, language: str) -> bool:
    sure = {token.kind for token in said.tokens if not token.guessed}
    figures = [token.value for token in said.tokens if token.script is not Script.WORDS]
    has_year = bool(said.year and said.year in _YEARS)
    is_round = bool(said.year and said.year % 100 == 0)
    if language == "en" and not (Kind.MONTH in sure if said.month else said.marked or not said.feast):
        return False  # "Saint Martin's 1454" is a church, and a word that is only like a month is a surname
    if said.month:
        return (said.day in figures) or (Kind.MONTH in sure and (said.day is not None or has_year or bool(said.feast)))
    if said.feast:
        if not said.marked:
            return has_year and Kind.NAME in sure and said.tokens[-1].value == said.year
        return bool(has_year or said.weeks or Kind.SAINT in sure or Kind.NAME in sure)
    if said.day is not None:
        return said.marked and said.day in figures
    if has_year and (said.marked or (said.year in figures and not is_round)):
        return True
    # "3 Hen. VIII" and "the third of King John" are years, and "3 John Smith" is none.
    is_plain = language != "en" or len(said.tokens) > 2
    return bool(said.reigns and said.regnal_year and is_plain and not said.ruler_unnamed)
