"""A text cut into the words of dates. A phrase ("Low Sunday") or an abbreviation ("v. Chr.") is one word."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from annotator.calendars import tables
from annotator.calendars.lexing.phrases import begins_a_phrase, longest_phrase, phrase_name
from annotator.calendars.lexing.vocabulary import STYLE, Term, WordKind, abbreviations, listed, meaning
from annotator.text.hyphens import LINE_END_HYPHEN

_LETTER = r"[\w\u0300-\u036f]"
# An editor's brackets may stand inside a word: [15]76, Feb[ruary].
_SUPPLIED = r"(?:\[\w+\]|(?<=\w)\]|\(\d\d?\)|(?<=\d)\)(?=\d)|⟨\w+⟩|(?<=\w)⟩|(?<=\d)>(?=\d))"
PLAIN_WORD = re.compile(rf"{_LETTER}+(?:{LINE_END_HYPHEN}[^\W\d]{_LETTER}*|{_SUPPLIED}{_LETTER}+|\[\w+\])*")
_TIME = r"\d\d?(?::\d\d\b|(?:[.:]\d\d)? ?(?:[ap]\. ?m|[AP]\.? ?M|[ap]m|o['’ ]?clock)\b|\.\d\d(?= Uhr)|h\d\d\b)"
_NUMBERED_MONTH = r"(?:[789]|10|[xX])\.b(?:re|ris|er)\b"  # 9.bre
_GLUED = r"[^\W\d_]{3,}(?=\d{1,4}(?![a-gi-qu-z]))(?<![IVXLC])|(?:\d\d?(?:st|nd|rd|t)|\d?\d?t?h)(?=\d{4})"
_ENDS_A_PHRASE = re.compile(r"\n\s*\n|[.!?:]\s+\w+(?:day|tag|dag)")  # "All is good. Friday 15th"
_SIGNS = "/,;"


class DateWord(NamedTuple):
    """`kind` is given only for an abbreviation, whose meaning depends on the words around it."""

    text: str
    start: int
    end: int
    kind: WordKind | None = None


@cache
def _word_pattern(language: str) -> re.Pattern[str]:
    """Group 1 is the word. An abbreviation also fills the group that is its place in `_abbreviation_kinds`."""
    short = "|".join(f"({pattern})\\b" for pattern in [_TIME, *(each.pattern for _, each in abbreviations(language))])
    # The elided article of "l'an" is passed over, or it would count as fifty.
    return re.compile(
        rf"(?=\S)(?:\b[lLdD]['’])?({short}|{STYLE}|{_NUMBERED_MONTH}|{_GLUED}|{PLAIN_WORD.pattern}|[☉⊙☽☾♂☿♃♀♄/,;])(?:['’]s\b)?"
    )


@cache
def _abbreviation_kinds(language: str) -> list[WordKind]:
    return [WordKind.FILLER, *(kind for kind, _ in abbreviations(language))]


def words_of(text: str, language: str, start: int, end: int) -> Iterator[DateWord]:
    done = start
    for found in _word_pattern(language).finditer(text, start, end):
        first, last = found.span(1)
        if last <= done:
            continue
        if any(abbreviated := found.groups()[1:]):
            word = DateWord(found[1], first, last, _abbreviation_kinds(language)[abbreviated.index(found[1])])
        else:
            word = (begins_a_phrase(found[1]) and _phrase_at(text, language, first, end)) or DateWord(
                found[1], first, last
            )
        done = word.end
        yield word


def _phrase_at(text: str, language: str, start: int, end: int) -> DateWord | None:
    found = list(islice(_word_pattern(language).finditer(text, start, end), longest_phrase() + 1))
    words = [word[1] for word in found]
    for count in range(len(words), 1, -1):
        if phrase_name(words[:count]) and not _calls_a_saint(words, count, language):
            stop = found[count - 1].end(1)
            return None if _ENDS_A_PHRASE.search(text, start, stop) else DateWord(text[start:stop], start, stop)
    return None


def _calls_a_saint(words: list[str], index: int, language: str) -> bool:
    """Whether this word is the name in "le jeudi saint Michel"."""
    title = listed(words[index - 1], language)
    if not title or title.kind is not WordKind.SAINT or index == len(words):
        return False
    found = meaning(words[index], language)
    return found[0].kind is WordKind.NAME if found else words[index].istitle()


@lru_cache(maxsize=1 << 16)
def phrase_of(written: str) -> str:
    """The name of the feast or the rulers that these words stand for, or ""."""
    return "" if written.isalpha() else phrase_name(word[1] for word in _word_pattern("la").finditer(written))


def terms(word: DateWord, language: str) -> tuple[Term, ...]:
    """What a word means by itself; nothing if it is not of a date."""
    if word.kind:
        return (Term(word.kind),)
    if name := phrase_of(word.text):
        return (Term(WordKind.NAME, name=name), *([] if name in tables.rulers() else [Term(WordKind.DAY)]))
    return (Term(WordKind.FILLER),) if word.text in _SIGNS else meaning(word.text, language)


def is_sure(found: tuple[Term, ...]) -> bool:
    return bool(found) and not found[0].guessed
