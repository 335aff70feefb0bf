"""From the words of a date to its tokens, in which a number is whole however many words it takes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from annotator.calendars import tables
from annotator.calendars.phrases import begins_a_phrase, longest_phrase, phrase_name
from annotator.calendars.vocabulary import STYLE, Script, Term, WordKind, listed, meaning, saint
from annotator.text.hyphens import LINE_END_HYPHEN

_LETTER = r"[\w\u0300-\u036f]"
_PLAIN_WORD = rf"{_LETTER}+(?:{LINE_END_HYPHEN}[^\W\d]{_LETTER}*)*"
# The elided article of "l'an" is passed over, or it would count as fifty.
_WORD = re.compile(rf"(?:\b[lLdD]['’])?({STYLE}|{_PLAIN_WORD}|[☉⊙☽☾♂☿♃♀♄/,;])(?:['’]s\b)?")
_PHRASE = re.compile("(.+)", re.DOTALL)
# Any other slash is a virgule.
_DOUBLE_DATE = re.compile(r"/\d|(?:(?<=\d )|(?<=\d\. ))/ \d")
_FALSE_FRIENDS = ("I", "my", "My", "mix", "did", "Mayor", "mayor", "Maior", "maior")
_SIGNS = "/,;"
_BEFORE_A_NAME = "SABwEWFDTR"


@dataclass(frozen=True, slots=True)
class Token:
    kind: WordKind
    value: int
    name: str
    script: Script
    guessed: bool
    start: int
    end: int


def words_of(text: str, language: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """Group 1 of each is a word, or all the words of a phrase such as "Low Sunday"."""
    done = start
    for word in _WORD.finditer(text, start, end):
        if word.end(1) > done:
            found = (begins_a_phrase(word[1]) and _phrase_at(text, language, word.start(1), end)) or word
            done = found.end(1)
            yield found


def _phrase_at(text: str, language: str, start: int, end: int) -> re.Match[str] | None:
    words = list(islice(_WORD.finditer(text, start, end), longest_phrase() + 1))
    for count in range(len(words), 1, -1):
        if phrase_name(word[1] for word in words[:count]) and not _calls_a_saint(words, count, language):
            return _PHRASE.match(text, start, words[count - 1].end(1))
    return None


def _calls_a_saint(words: list[re.Match[str]], index: int, language: str) -> bool:
    """Whether this word is the name in "le jeudi saint Michel"."""
    title = listed(words[index - 1][1], language)
    if not title or title.kind is not WordKind.SAINT or index == len(words):
        return False
    found = terms(words[index][1], language)
    return found[0].kind is WordKind.NAME if found else words[index][1].istitle()


@lru_cache(maxsize=1 << 16)
def phrase_of(written: str) -> str:
    return phrase_name(_WORD.findall(written))


def terms(word: str, language: str) -> tuple[Term, ...]:
    if name := phrase_of(word):
        return Term(WordKind.NAME, name=name), Term(WordKind.DAY)
    return (Term(WordKind.FILLER),) if word in _SIGNS else meaning(word, language)


def likeliest_language(text: str, hint: str | None) -> str:
    """The language that knows most of the words. Minutes in French may have a heading in German."""
    words = [word[1] for word in words_of(text, hint if hint in tables.LANGUAGES else "la", 0, len(text))]

    def known(language: str) -> int:
        return sum(_is_sure(found) and found[0].kind not in ".&" for found in (terms(word, language) for word in words))

    if hint in tables.LANGUAGES and all(_is_sure(terms(word, hint)) for word in words):
        return hint
    return max(tables.LANGUAGES, key=lambda language: (known(language), language == hint))


def scan(text: str, language: str, start: int = 0, end: int | None = None) -> list[Token]:
    """The tokens that bear on the date. Fillers, commas and unknown words only keep numbers apart."""
    tokens: list[Token] = []
    joinable = False
    for token in _word_by_word(text, language, start, len(text) if end is None else end):
        is_number = token.kind is WordKind.NUMBER
        if is_number and joinable and (whole := join(tokens[-1], token, language)):
            tokens[-1] = whole
        elif token.kind is WordKind.AND:
            continue
        elif token.kind is not WordKind.FILLER:
            tokens.append(token)
        joinable = is_number and not _numbers_a_ruler(tokens)
    return [token for index, token in enumerate(tokens) if _is_credible(tokens, index)]


def _word_by_word(text: str, language: str, start: int, end: int) -> Iterator[Token]:
    words = list(words_of(text, language, start, end))
    last = Term(WordKind.FILLER)
    while words:
        word = words.pop(0)
        first, stop = word.span(1)
        found = terms(word[1], language)
        if _DOUBLE_DATE.match(text, first):
            found = (Term(WordKind.SLASH),)
        elif words and (mended := _mended(word[1], words[0][1], language)):
            found, stop = mended, words.pop(0).end(1)
        elif last.kind is WordKind.SAINT and _may_be_a_name(found) and (name := saint(word[1])):
            found = (name,)
        elif language == "fr" and word[1].lower() == "sept" and last.script is Script.WORDS:
            found = (Term(WordKind.NUMBER, 7),)
        elif language == "en" and _is_plain_english(word, last):
            found = ()
        for last in found or (Term(WordKind.FILLER),):
            yield Token(*last, first, stop)


def _is_plain_english(word: re.Match[str], last: Term) -> bool:
    """Whether this is rather "I may march", "Smith, jun." or "last August"."""
    if word[1] == "last":
        return not word.string.startswith((" of", " da"), word.end())
    dated = last.script is not Script.WORDS or word.string.endswith("of ", 0, word.start())
    return word[1] in _FALSE_FRIENDS or (word[1] in ("may", "march", "jun") and not dated)


def _mended(first: str, second: str, language: str) -> tuple[Term, ...]:
    """The meaning of a word with a stray space in it: "mit wuchen"."""
    if min(len(first), len(second)) < 3 or all(_is_sure(terms(half, language)) for half in (first, second)):
        return ()
    whole = meaning(first + second, language) if first[-1].isalpha() and second[0].isalpha() else ()
    return whole if _is_sure(whole) and all(term.kind is whole[0].kind for term in whole) else ()


def _is_sure(found: tuple[Term, ...]) -> bool:
    return bool(found) and not found[0].guessed


def _may_be_a_name(found: tuple[Term, ...]) -> bool:
    return not _is_sure(found) or (len(found) == 1 and found[0].kind in (WordKind.MONTH, WordKind.WEEKDAY))


def _is_credible(tokens: list[Token], index: int) -> bool:
    token = tokens[index]
    if token.kind is WordKind.NAME and token.guessed and index:
        return tokens[index - 1].kind in _BEFORE_A_NAME or any(t.kind in "DE" for t in tokens[index + 1 : index + 2])
    # A lone d or c is "den", "domini" or "circa".
    return not (token.script is Script.ROMAN and token.value in (100, 500))


def join(first: Token, second: Token, language: str) -> Token | None:
    """The one number that two make, as "zwei und zwanzig" and "M. D. XX" do, or None if they are two."""
    a, b = first.value, second.value
    small = a % 100
    if b == 100 and (0 < a < 20 or 1000 < a < 1010):
        value = a - small + 100 * small
    elif Script.ARABIC in (first.script, second.script) and (small or first.script is Script.ARABIC):
        return None
    elif b == 1000 and a in (1, 10, 11):
        value = a * b
    elif language == "fr" and (small, b) == (4, 20):
        value = a - 4 + 80
    elif _fills_a_gap(a, b) or (language == "fr" and small in (60, 80) and 10 <= b < 20):
        value = a + b
    else:
        return None
    return replace(first, value=value, name="", end=second.end)


def _fills_a_gap(a: int, b: int) -> bool:
    small = a % 100
    if b >= 100:
        return (a == 1000 and b < 1000) or (a in (500, 1500) and b < 500)
    return small == 0 or (small < 10 and b % 10 == 0) or (small % 10 == 0 and b < 10)


def _numbers_a_ruler(tokens: list[Token]) -> bool:
    """In "Henrici octavi tricesimo" the eight is the king's."""
    if len(tokens) < 2 or tokens[-2].kind is not WordKind.NAME:
        return False
    return any((reign.name, reign.number) == (tokens[-2].name, tokens[-1].value) for reign in tables.reigns())
