"""From the words of a date to its tokens, in which a number is whole however many words it takes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from annotator.calendars import tables
from annotator.calendars.lexing.neighbours import Neighbours
from annotator.calendars.lexing.vocabulary import Script, Term, WordKind
from annotator.calendars.lexing.words import words_of

_BEFORE_A_NAME = "SABwEWFDTR"
_DASH = re.compile(r"[.\])]? ?[-\u2010-\u2014\u2212] ?[\[(]?")
_LONGEST_MONTH = 31
# Martyrs and virgins, whose feasts go by their number.
_MULTITUDES = {10_000: "zehntausend", 11_000: "elftausend"}


@dataclass(frozen=True, slots=True)
class Token:
    kind: WordKind
    value: int
    name: str
    script: Script
    guessed: bool
    misspelt: bool
    start: int
    end: int
    written: str
    gap: str = ""  # the fillers and the punctuation since the token before


def scan(text: str, language: str, start: int = 0, end: int | None = None) -> list[Token]:
    """The tokens that bear on the date, and the unknown words. Fillers and commas only keep numbers apart."""
    tokens: list[Token] = []
    joinable = False
    for token in _word_by_word(text, language, start, len(text) if end is None else end):
        is_number = token.kind is WordKind.NUMBER
        if is_number and joinable and _may_go_on(tokens) and (whole := join(tokens[-1], token, language)):
            name = _MULTITUDES.get(whole.value)
            tokens[-1] = replace(whole, kind=WordKind.NAME, name=name, value=0) if name else whole
            is_number = not name
        elif token.kind is WordKind.AND:
            continue
        elif token.kind is WordKind.MONTH_WORD and joinable and _numbers_a_month(tokens[-1], token, language):
            tokens[-1] = replace(tokens[-1], kind=WordKind.NUMBERED_MONTH, name="", end=token.end)
        elif token.kind is WordKind.COUNT:
            # In "1500 bis 1600 Mann" and "zwei hundert Mann" the first number counts men too.
            size = 2 if tokens and tokens[-1].kind in "tv" else 1 if joinable else 0
            if 0 < size <= len(tokens) and _is_part_of_a_count(tokens, len(tokens) - size):
                token = replace(token, start=tokens[-size].start)
                del tokens[-size:]
            tokens.append(token)
        elif token.kind not in (WordKind.FILLER, WordKind.MONTH_WORD):
            tokens.append(token)
        joinable = is_number and not _numbers_a_ruler(tokens)
    tokens = list(_credible(tokens))
    return [*tokens[:1], *(replace(token, gap=text[last.end : token.start]) for last, token in pairwise(tokens))]


def _word_by_word(text: str, language: str, start: int, end: int) -> Iterator[Token]:
    words = list(words_of(text, language, start, end))
    last, index = Term(WordKind.FILLER), 0
    while index < len(words):
        neighbours, first = Neighbours(text, language, words, index, last), words[index].start
        mended = neighbours.two_as_one()
        found = mended or neighbours.terms() or (Term(WordKind.UNKNOWN),)
        if index and _is_a_range_dash(text[words[index - 1].end : first], last, found[0]):
            yield Token(*Term(WordKind.UNTIL), words[index - 1].end, first, "-")
        elif last.script is found[0].script is Script.ARABIC and text[words[index - 1].end : first] == " & ":
            yield Token(*Term(WordKind.OR), first - len("& "), first - 1, "&")
        index += 2 if mended else 1
        stop = words[index - 1].end
        for last in found:
            yield Token(*last, first, stop, text[first:stop])


def _is_a_range_dash(gap: str, before: Term, after: Term) -> bool:
    """Not so the hyphens of "vingt-trois", "Saint-Jean" and "M-CCC"."""
    if not _DASH.fullmatch(gap):
        return False
    return before.kind is after.kind is WordKind.MONTH or any(
        term.script is Script.ARABIC
        or (term.script is Script.ROMAN and max(before.value, after.value) <= _LONGEST_MONTH)
        for term in (before, after)
    )


def _numbers_a_month(number: Token, month: Token, language: str) -> bool:
    """Whether this is the "4th month", and not "4 months" or the day of "die 4 mensis Maii"."""
    if number.value > 12 or language == "la":
        return False
    if number.script is Script.WORDS:
        return language == "en" and number.written.lower().endswith(("st", "nd", "rd", "th"))
    return language != "en" or not month.written.endswith("s")


def _is_part_of_a_count(tokens: list[Token], index: int) -> bool:
    number = tokens[index]
    is_dated = index > 0 and tokens[index - 1].kind in (WordKind.MONTH, WordKind.YEAR)
    return (
        number.kind is WordKind.NUMBER and not is_dated and (index < len(tokens) - 1 or number.script is Script.WORDS)
    )


def _may_go_on(tokens: list[Token]) -> bool:
    """Whether the last number can be the start of a longer one. Not so the D of "D. xij. Maij", which is "den"."""
    last = tokens[-1]
    is_initial = last.script is Script.ROMAN and last.value in (100, 500) and len(last.written) == 1
    return not is_initial or (len(tokens) > 1 and tokens[-2].kind in "YMN")


def _credible(tokens: list[Token]) -> Iterator[Token]:
    """Drops the abbreviations that look like numerals, and calls unknown what only resembles a name."""
    known = [token for token in tokens if token.kind is not WordKind.UNKNOWN]
    index = 0
    for token in tokens:
        if token.kind is not WordKind.UNKNOWN:
            before, after = known[index - 1] if index else None, known[index + 1] if index + 1 < len(known) else None
            index += 1
            if (
                token.script is Script.ROMAN
                and token.kind is WordKind.NUMBER
                and _is_abbreviation(before, token, after)
            ):
                continue
            is_guessed_name = token.kind is WordKind.NAME and token.guessed
            is_stray_name = (
                is_guessed_name and before and before.kind not in _BEFORE_A_NAME and not (after and after.kind in "DE")
            )
            if is_stray_name or (token.guessed and _only_resembles(before, token, after, known)):
                token = replace(token, kind=WordKind.UNKNOWN, name="")
        yield token


def _only_resembles(before: Token | None, word: Token, after: Token | None, known: list[Token]) -> bool:
    """Whether what is like a month or a weekday is rather another word, as the date has a month or is over."""
    if word.kind is WordKind.MONTH:
        return any(token.kind is WordKind.REPUBLICAN_MONTH and not token.guessed for token in known)
    is_over = bool(before and before.value > 1000 and not (after and after.kind in "NABFSw"))
    return word.kind is WordKind.WEEKDAY and is_over and word.written.islower()


def _is_abbreviation(before: Token | None, numeral: Token, after: Token | None) -> bool:
    """Whether these letters are rather "den", "circa", "vom", a doctor's M.D., "Mme" or "Mi."."""
    value, letters = numeral.value, sum(map(str.isalpha, numeral.written))
    if value in (100, 500):
        return True
    if letters == 1 and after and after.script is Script.ARABIC and after.value <= _LONGEST_MONTH:
        return not (before and before.kind in "NF")  # "v. 3. Mai", but not "1650 V 12"
    if letters == 1 and not after and before and before.value > _LONGEST_MONTH:
        return True
    if value < 50 or any(token and token.kind is WordKind.YEAR for token in (before, after)):
        return False
    follows_a_day = bool(before and before.kind in "MFDE")
    if value < 100:
        return letters <= 2 and (numeral.written.istitle() or not follows_a_day)
    if value < 1100:
        return letters < 4 or numeral.written.istitle()
    return value >= 2000 or (letters < 3 and not follows_a_day)


def join(first: Token, second: Token, language: str) -> Token | None:
    """The one number that two make, as "zwei und zwanzig" and "M. D. XX" do, or None if they are two."""
    a, b = first.value, second.value
    small = a % 100
    if b == 100 and (0 < a < 20 or 1000 < a < 1010):
        value = a - small + 100 * small
    elif first.script is Script.ARABIC or (second.script is Script.ARABIC and (small or (a <= 1000 and b < 100))):
        return None
    elif b == 1000 and a in (1, 10, 11):
        value = a * b
    elif language == "fr" and (small, b) == (4, 20):
        value = a - 4 + 80
    elif _fills_a_gap(a, b) or (language == "fr" and small in (60, 80) and 10 <= b < 20):
        value = a + b
    else:
        return None
    return replace(first, value=value, name="", end=second.end, written=f"{first.written} {second.written}")


def _fills_a_gap(a: int, b: int) -> bool:
    small = a % 100
    if b >= 100:
        return (a == 1000 and b < 1000) or (a in (500, 1500) and b < 500)
    return small == 0 or (small < 10 and b % 10 == 0) or (small % 10 == 0 and b < 10)


def _numbers_a_ruler(tokens: list[Token]) -> bool:
    """Whether the last number is a king's, as the eight is in "Henrici octavi tricesimo"."""
    if len(tokens) < 2 or tokens[-2].kind is not WordKind.NAME:
        return False
    return any((reign.name, reign.number) == (tokens[-2].name, tokens[-1].value) for reign in tables.reigns())
