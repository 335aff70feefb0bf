"""Telling a page's running head, number, signature and catchword from its text. In doubt, a line is text."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from annotator.formats.plain_pages.page_turns import (
    MAX_HEAD_LENGTH,
    FurnitureLines,
    ends_paragraph,
    join_broken_word,
    with_words_whole,
)
from annotator.formats.transcript import Transcript
from annotator.text import fold
from annotator.text.hyphens import HYPHENS
from annotator.text.language import detect_language

# The numbers here are set by hand. A running head stands at the top of at least so many neighbouring pages.
_MIN_REPEATS = 3
_MIN_HEAD_LETTERS = 4
# Left and right pages may have heads of their own, so a page's neighbour may be the next but one.
_NEIGHBOUR_WITHIN = 2
# What interrupts a sentence on one in so many of its pages is a running head, whatever it looks like.
_PAGES_PER_INTERRUPTION = 3
# A misprinted head may differ in one of so many letters.
_LETTERS_PER_MISPRINT = 5
_MAX_CATCHWORD_LENGTH = 30

_SIGNATURE = re.compile(r"([A-Z](?: ?[a-zſ]){0,3}?|\):?\(|\(:\))( ?[1-8]| (?:i{1,3}j?|j|iv|v))?")
_NUMBER = re.compile(r"[(\[]?\d{1,4}[.)\]]?")
_EDGE_NUMBER = re.compile(r"^\d{1,4}(?= )|(?<= )\d{1,4}$")
_LONE_WORD = re.compile(rf"(?:[^\W\d]|[\u0300-\u036f])+[{HYPHENS}]?")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
# What stands before the number of an entry, in the languages of most editions.
_COUNTED = re.compile(
    r"""\b(?:n[or]?[o°º]?|num(?:ber|mer|[eé]ro)?|anno|ao|den|the|le|day|tag|jour|dag
      |letter|lettre|lettera|brief|carta|epist\w*|[ck]h?ap(?:\.|ter|it\w+|ut)|hoofdstuk|psalm\w*|psaume|sonn?ett?o?|hymn|lied
      |art(?:\.|i[ck]\w+)|sect\w*|scene|sermon|predigt|urkunde|entry|plate|tafel|table|fig\w*
      |(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:mon|diens|donners|fre[iy]|sams|sonn)tag|mittwoch|sonnabend
      |(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|(?:maan|dins|woens|donder|vrij|zater|zon)dag)[.,]?[ ]\d{1,4}$
    |,[ ]\w+\.?[ ]\d{1,2}$|[ ]1[4-9]\d\d$""",
    re.IGNORECASE | re.VERBOSE,
)


class PlainPage(NamedTuple):
    """A page. `number` is None for what stands before the first page break, and `scan` names its image."""

    number: str | None
    text: str
    scan: str = ""


def transcribe_pages(pages: Iterable[tuple[str, str]]) -> Transcript:
    """Pages, each a number and a text, as one text without its furniture."""
    plain = [PlainPage(number, with_line_feeds(text)) for number, text in pages]
    return transcribe_plain_pages(plain) if plain else Transcript()


def with_line_feeds(text: str) -> str:
    """Return the text with each line ending in a line feed alone."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def transcribe_plain_pages(pages: Sequence[PlainPage]) -> Transcript:
    """Return the text of the pages, with their furniture set apart."""
    heads = _running_heads(pages)
    tops = [_top(page, index, heads) for index, page in enumerate(pages)]
    texts = [text for _, text in tops]
    feet = _feet(pages, texts)
    texts = [text for _, text in feet]
    for index in range(1, len(pages)):
        texts[index - 1], foot, top, texts[index] = join_broken_word(texts[index - 1], texts[index])
        feet[index - 1][0][:0] = foot
        tops[index][0].extend(top)
    transcript = Transcript()
    for page, (top, _), (foot, _), text, following in zip(pages, tops, feet, texts, [*texts[1:], ""], strict=True):
        if page.number is not None:
            transcript.add_page(page.number)
        for kind, line in [("scan", page.scan), *top] if page.scan else top:
            transcript.add_furniture(kind, line)
        transcript.add(with_words_whole(text))
        for kind, line in foot:
            transcript.add_furniture(kind, line)
        if text:
            transcript.add("\n\n" if ends_paragraph(text, following) else "\n")
    return transcript


def _letters(line: str) -> str:
    return _NOT_LETTERS.sub("", fold(line))


def _first_line(text: str) -> tuple[str, str]:
    line, _, rest = text.partition("\n")
    return line.strip(), rest


def _head_key(line: str, index: int) -> str:
    """What the heads of several pages share: their words, and a number at the edge that goes up with the page."""
    if line[:1].isdigit() or line[-1:].isdigit():
        line = _EDGE_NUMBER.sub(lambda number: str(int(number[0]) - index), line)
    return "".join(filter(str.isalnum, fold(line)))


def _running_heads(pages: Sequence[PlainPage]) -> set[str]:
    """The `_head_key` of each running head."""
    repeats: Counter[str] = Counter()
    last_seen: dict[str, int] = {}
    lines: defaultdict[str, list[str]] = defaultdict(list)
    in_sentences: Counter[str] = Counter()
    for index, page in enumerate(pages):
        line, rest = _first_line(page.text[: 4 * MAX_HEAD_LENGTH].lstrip())
        if _NUMBER.fullmatch(line):
            line, rest = _first_line(rest.lstrip())
        if (
            page.number is not None
            and len(line) <= MAX_HEAD_LENGTH
            and rest.strip()
            and len(_letters(line)) >= _MIN_HEAD_LETTERS
        ):
            key = _head_key(line, index)
            repeats[key] += key in last_seen and index - last_seen[key] <= _NEIGHBOUR_WITHIN
            last_seen[key] = index
            lines[key].append(line)
            in_sentences[key] += rest.lstrip()[0].islower() and index > 0 and _ends_in_word(pages[index - 1].text)
    repeated = (key for key, count in repeats.items() if count + 1 >= _MIN_REPEATS)
    language = cache(lambda: detect_language(" ".join(page.text for page in pages)))
    return {
        key
        for key in repeated
        if _PAGES_PER_INTERRUPTION * in_sentences[key] >= len(lines[key]) or not _open_entries(lines[key], language)
    }


def _ends_in_word(text: str) -> bool:
    last = text[-MAX_HEAD_LENGTH:].rstrip()[-1:]
    return last.islower() or last in tuple(f"{HYPHENS},")


def _open_entries(lines: list[str], language: Callable[[], str]) -> bool:
    """Whether lines that recur at the tops of pages are datelines, greetings or numbered headings."""
    if lines[0].endswith((",", "!", ":")) or _COUNTED.search(lines[0]):
        return True
    if not any(map(str.isdigit, lines[0])):
        return False
    # Few texts come this far, and the calendars take 40 ms to import.
    from annotator.calendars import find_dates

    # A month beside a page's number looks like a date only up to page 31.
    return all(find_dates(line, language()) for line in (lines[0], lines[-1]))


def _top(page: PlainPage, index: int, heads: set[str]) -> tuple[FurnitureLines, str]:
    """The furniture at the top of a page, and its text without that."""
    found: dict[str, str] = {}
    text = page.text.strip()
    while page.number is not None:
        line, rest = _first_line(text)
        if len(line) > MAX_HEAD_LENGTH:
            break
        if "pageNum" not in found and _is_page_number(line, page):
            found["pageNum"] = line
        elif heads and "header" not in found and _is_head(_head_key(line, index), rest.startswith("\n"), heads):
            found["header"] = line
        else:
            break
        text = rest.lstrip()
    return list(found.items()), text


def _is_page_number(line: str, page: PlainPage) -> bool:
    return bool(_NUMBER.fullmatch(line)) and line.strip("()[].") == page.number


def _is_head(key: str, is_apart: bool, heads: set[str]) -> bool:
    """Whether a line with this key is one of `heads` or, if it is set apart, a misprint of one."""
    if key in heads or not (heads and is_apart and key.isalpha()):
        return key in heads
    # Few texts come this far, and the window's first paint would wait 12 ms for these.
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import extractOne

    return (
        extractOne(key, heads, scorer=Levenshtein.distance, score_cutoff=len(key) // _LETTERS_PER_MISPRINT) is not None
    )


def _feet(pages: Sequence[PlainPage], texts: list[str]) -> list[tuple[FurnitureLines, str]]:
    """The furniture at the foot of each page, and its text without that."""
    turns = list(zip(pages, texts, [*texts[1:], ""], strict=True))
    feet = [_foot(*turn, has_catchwords=False) for turn in turns]
    is_caught = ["catch" in dict(lines) for lines, _ in feet]
    # Where most pages of a book have a catchword, those of the others may be misprinted.
    if 2 * sum(is_caught) > len(pages) > 2 * _MIN_REPEATS:
        return [
            foot if caught else _foot(*turn, has_catchwords=True)
            for foot, caught, turn in zip(feet, is_caught, turns, strict=True)
        ]
    return feet


def _foot(page: PlainPage, text: str, following: str, has_catchwords: bool) -> tuple[FurnitureLines, str]:
    """The furniture at the foot of a page, and its text without that. `following` is the next page's."""
    found: dict[str, str] = {}
    while True:
        rest, _, line = text.rpartition("\n")
        line = line.strip()
        if not rest or len(line) > _MAX_CATCHWORD_LENGTH:
            break
        is_apart = rest.endswith("\n")
        if "catch" not in found and _is_catchword(line, following, is_apart):
            found["catch"] = line
        elif "sig" not in found and _is_signature(line, is_apart):
            found["sig"] = line
        elif "pageNum" not in found and _is_page_number(line, page):
            found["pageNum"] = line
        elif "catch" not in found and has_catchwords and is_apart and following and _LONE_WORD.fullmatch(line):
            found["catch"] = line  # Misprinted: nearly all other pages have one here.
        else:
            break
        text = rest.rstrip()
    return list(reversed(found.items())), text


def _is_signature(line: str, is_apart: bool) -> bool:
    """Whether it is like "B 2" or "Cc iij": one letter, which may be doubled, and perhaps a number."""
    match = _SIGNATURE.fullmatch(line)
    return match is not None and len(set(_letters(match[1]))) <= 1 and (is_apart or bool(match[2]))


def _is_catchword(line: str, following: str, is_apart: bool) -> bool:
    """Whether it repeats the start of the next page. One that is set apart may be spelt a little otherwise."""
    if line.count(" ") > 2:
        return False
    opening = following[: 2 * _MAX_CATCHWORD_LENGTH]
    word = line.rstrip(f"{HYPHENS}/,.:; ")
    if word and opening.startswith(word):
        return is_apart or line[-1] in HYPHENS or not opening[len(word) : len(word) + 1].isalpha()
    letters = _letters(line)
    return is_apart and len(letters) > 1 and _letters(opening).startswith(letters)
