"""Where the words and the punctuation marks of a text are."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from annotator.text.folding import NOTE_MARK
from annotator.text.hyphens import HYPHEN_CONTEXT, INSIDE_WORD, LINE_END_HYPHEN, SPACE_BEFORE_HYPHEN, is_own_hyphen
from annotator.text.language import detect_language
from annotator.text.suspension import is_suspended, may_be_suspended

Tokens = tuple[list[str], NDArray[np.int64], NDArray[np.int64]]

_ACCENTS = r"\u0300-\u036f\u1dc0-\u1dff"
_LETTERS = rf"[\w{_ACCENTS}]++"
BREAK_IN_WORD = rf"{SPACE_BEFORE_HYPHEN}{LINE_END_HYPHEN}|{INSIDE_WORD}"
# Most words end at a space, which is quicker to rule out first.
_TOKEN = re.compile(rf"({_LETTERS}(?:(?! \w)(?:{BREAK_IN_WORD})(?=\w){_LETTERS})*+|\S[{_ACCENTS}]*+)")
_LINE_END = re.compile(rf"{LINE_END_HYPHEN}(?=\w)")
_NOTE_MARK = re.compile(NOTE_MARK)
# Project Gutenberg and Markdown write italics as _London_.
_ITALICS_MARK = re.compile(r"_(?:(?<!\w_)|(?!\w))")
_GOES_ON = re.compile(rf"(?:{LINE_END_HYPHEN})?(\w)")
# Text that was copied from a page has its note marks as plain digits.
_STUCK_NUMBER = re.compile(rf"([0-9](?<=[^\W\d_]{{2}}[a-zß-ÿſ].)[0-9]{{0,2}}+(?![\w{_ACCENTS}]))")


def tokenize(text: str, language: str = "") -> Tokens:
    """The tokens as written, their starts and their ends.

    A word broken at a line's end is one token, and a raised note mark or an underscore at its edge is none.
    If no language is given and a hyphen depends on it, it is detected.
    """
    return tokenize_together("", [(text, language)])


def tokenize_together(separator: str, texts: Iterable[tuple[str, str]]) -> Tokens:
    """The tokens of several texts, each with its language, after they are joined by `separator`."""
    joined = separator.join(_without_note_marks(_with_words_parted(*text)) for text in texts)
    joined = _ITALICS_MARK.sub(" ", joined)
    pieces: list[str] = []
    for index, part in enumerate(_STUCK_NUMBER.split(joined)):
        pieces += [part] if index % 2 else _TOKEN.split(part)
    edges = np.fromiter(map(len, pieces), np.int64, len(pieces)).cumsum()
    return pieces[1::2], edges[:-1:2], edges[1::2]


def _with_words_parted(text: str, language: str) -> str:
    """The text with a space for each line feed after a hyphen that breaks no word."""

    def parted(found: re.Match[str]) -> str:
        nonlocal language
        start, end = found.span()
        before, following = text[max(0, start - HYPHEN_CONTEXT) : start], text[end : end + HYPHEN_CONTEXT]
        is_apart = is_own_hyphen(before[-1:], text[start], following)
        if not is_apart and may_be_suspended(following):
            language = language or detect_language(text)
            is_apart = is_suspended(before, following, language)
        return found[0].replace("\n", " ") if is_apart else found[0]

    return _LINE_END.sub(parted, text)


def _without_note_marks(text: str) -> str:
    """The text with spaces in place of note marks, except inside a word."""

    def blanked(found: re.Match[str]) -> str:
        start, end = found.span()
        after = _GOES_ON.match(text, end)
        is_inside = after and after[1].islower() and found[0].isalnum() and text[start - 1 : start].isalpha()
        return found[0] if is_inside else " " * (end - start)

    return text if text.isascii() else _NOTE_MARK.sub(blanked, text)
