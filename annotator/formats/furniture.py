"""Telling a page's running head, number, signature and catchword from its text. In doubt, a line is text."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from annotator.formats.hyphens import HYPHENS
from annotator.formats.transcript import Transcript
from annotator.text import fold

# A running head stands alone at the top of at least so many pages.
_REPEATS = 3
_HEAD_LENGTH = 70
_CATCHWORD_LENGTH = 30

_SIGNATURE = re.compile(r"(?:([A-Z])(?: ?[a-zſ]){0,3}|\)\(|\):\(|\(:\)|\*+|¶+)(?: ?(?:[1-8]|i{0,3}[ij]|iv|v))?")
_NUMBER = re.compile(r"[(\[]?\d{1,4}[.)\]]?")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_SENTENCE_ENDS = ".!?"


class Leaf(NamedTuple):
    """A page. `number` is None for what stands before the first page break, and `scan` names its image."""

    number: str | None
    text: str
    scan: str = ""


def transcribe_leaves(leaves: Sequence[Leaf]) -> Transcript:
    heads = _running_heads(leaves)
    tops = [_top(leaf, heads) for leaf in leaves]
    transcript = Transcript()
    for leaf, (top, text), (_, following) in zip(leaves, tops, [*tops[1:], ([], None)], strict=True):
        if leaf.number is not None:
            transcript.add_page(leaf.number)
        for kind, line in [("scan", leaf.scan), *top] if leaf.scan else top:
            transcript.add_furniture(kind, line)
        foot, text = ([], text) if following is None else _foot(leaf, text, following)
        transcript.add(text)
        for kind, line in foot:
            transcript.add_furniture(kind, line)
        if text:
            # Nothing tells whether a paragraph ends with the page, but a sentence that does may end one.
            transcript.add("\n\n" if following and text[-1] in _SENTENCE_ENDS and following[0].isupper() else "\n")
    return transcript


def _letters(line: str) -> str:
    return _NOT_LETTERS.sub("", fold(line))


def _first_line(text: str) -> tuple[str, str]:
    line, _, rest = text.partition("\n")
    return line.strip(), rest


def _running_heads(leaves: Sequence[Leaf]) -> set[str]:
    candidates: Counter[str] = Counter()
    for leaf in leaves:
        line, rest = _first_line(leaf.text[: 4 * _HEAD_LENGTH].lstrip())
        if _NUMBER.fullmatch(line):
            line, rest = _first_line(rest.lstrip())
        if leaf.number is not None and len(line) <= _HEAD_LENGTH and rest.strip():
            candidates[_letters(line)] += 1
    return {letters for letters, count in candidates.items() if count >= _REPEATS and len(letters) > 3}


def _top(leaf: Leaf, heads: set[str]) -> tuple[list[tuple[str, str]], str]:
    found: dict[str, str] = {}
    text = leaf.text.strip()
    while leaf.number is not None:
        line, rest = _first_line(text)
        if "pageNum" not in found and _is_page_number(line, leaf):
            found["pageNum"] = line
        elif "header" not in found and len(line) <= _HEAD_LENGTH and _is_head(line, rest, heads):
            found["header"] = line
        else:
            break
        text = rest.lstrip()
    return list(found.items()), text


def _is_page_number(line: str, leaf: Leaf) -> bool:
    return bool(_NUMBER.fullmatch(line)) and line.strip("()[].") == leaf.number


def _is_head(line: str, rest: str, heads: set[str]) -> bool:
    letters = _letters(line)
    if letters in heads or not heads:
        return letters in heads
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import extractOne

    # A misprinted head is one only if it is set apart.
    near = extractOne(letters, heads, scorer=Levenshtein.distance, score_cutoff=len(letters) // 5)
    return rest.startswith("\n") and near is not None


def _foot(leaf: Leaf, text: str, following: str) -> tuple[list[tuple[str, str]], str]:
    found: dict[str, str] = {}
    while True:
        rest, _, line = text.rpartition("\n")
        line = line.strip()
        if not rest or len(line) > _CATCHWORD_LENGTH:
            break
        is_apart = rest.endswith("\n")
        if "catch" not in found and _is_catchword(line, following, is_apart):
            found["catch"] = line
        elif "sig" not in found and _is_signature(line, is_apart):
            found["sig"] = line
        elif "pageNum" not in found and _is_page_number(line, leaf):
            found["pageNum"] = line
        else:
            break
        text = rest.rstrip()
    return list(reversed(found.items())), text


def _is_signature(line: str, is_apart: bool) -> bool:
    """ "B 2" and "Cc iij", but not "Ulm": the letters are all one."""
    match = _SIGNATURE.fullmatch(line)
    if not match:
        return False
    letters = line.casefold().rstrip("12345678 ")
    initial = fold(letters[0])
    gathering = re.sub(r" ?(?:i{0,3}[ij]|iv|v)$", "", letters[1:]) if initial != "i" else letters[1:]
    is_one_letter = not match[1] or all(fold(letter) == initial for letter in gathering.replace(" ", ""))
    is_word = line.isalpha() and len(line) > 1 and len(set(letters)) > 1
    return is_one_letter and not is_word and (is_apart or " " in line)


def _is_catchword(line: str, following: str, is_apart: bool) -> bool:
    """It repeats the start of the next page. One that is set apart may be spelt a little otherwise."""
    if line.count(" ") > 2:
        return False
    opening = following[: 2 * _CATCHWORD_LENGTH]
    word = line.rstrip(f"{HYPHENS}/,.:; ")
    if word and opening.startswith(word):
        return is_apart or line[-1] in HYPHENS or not opening[len(word) : len(word) + 1].isalpha()
    letters = _letters(line)
    return is_apart and len(letters) > 1 and _letters(opening).startswith(letters)
