"""Whether an unknown word may change the day of a date, judged by where it stands."""

import re
from itertools import takewhile

from annotator.calendars.lexing.scanning import Token
from annotator.calendars.lexing.vocabulary import Script, WordKind
from annotator.calendars.parsing.parts import DateParts, TokenMatcher

_PAUSE = re.compile(r"[,;:()]")
_ARTICLE = re.compile(r"\b(?:the|ye|this|den|am|le|ce|il|el) $")
_OF_A_REALM = re.compile(r"\b(?:(?:of|de|von|van) |d['’])$")
_WIDEST_GAP = len(" de ")
_LONGEST_PARTICLE = len("per")

# These match the outline of a date. The unknown word is X, any other x, and a pause a comma. What was read is _ for the
# day or the month, F for the feast, W for its weekday and y for the year. Other words have the letter of their kind.
_IN_A_DAY_OF_THE_MONTH = re.compile(
    r"_[Dx]*X[Dx]*_"  # "3 quux May"
    r"|^[^W_]*(?<!Y)Xx*D?[AB]?_"  # "the day preceding 5 May", where no weekday bears the day out
    r"|_x*Xx*y"
    r"|^[^W]*_y*x*Xx*$"  # "5 May 1798 se'nnight"
)
_IN_A_FEAST = re.compile(
    r"W[^ABwF]*X[Sx]*F"  # where "before" or "after" would stand
    r"|^[^WF]*X[SDEx]*F"  # "le surlendemain de Noël"
    r"|[ABw]x*Xx*S?F"
)
_AFTER_A_FEAST = re.compile(r"F[DE]?x*X(?!x*[DEF])")
# It may be the hundreds or the era of a year that is written short.
_BESIDE_A_SHORT_YEAR = re.compile(r"Xy|yY?X")


def may_change_the_day(unknown: Token, tokens: list[Token], words: TokenMatcher, parts: DateParts) -> bool:
    """Whether the word may be a part of the date, or count from it."""
    if any(map(str.isdigit, unknown.written)) or _is_in_the_year(unknown, parts) or _may_be_the_month(unknown, parts):
        return True
    if _may_be_a_realm(unknown, tokens, parts):
        return True
    if not parts.has_day or not any(map(str.isalpha, unknown.written)):  # a raised letter that stands apart
        return False
    outline = _outline(unknown, tokens, words, parts)
    is_short = parts.year is not None and parts.year < 100 and not parts.year_is_whole
    if is_short and len(unknown.written) > _LONGEST_PARTICLE and _BESIDE_A_SHORT_YEAR.search(outline):
        return True
    if parts.day is None:
        # It may name another saint, as in "St John of Beverley", or a season, as in "the Christmas holidays".
        may_rename = not (parts.marked or parts.weekday is not None) or (unknown.written.istitle() and "FX" in outline)
        return bool(_IN_A_FEAST.search(outline) or (may_rename and _AFTER_A_FEAST.search(outline)))
    return not _may_be_a_place(unknown, tokens, parts) and bool(_IN_A_DAY_OF_THE_MONTH.search(outline))


def stands_outside(unknown: Token, parts: DateParts) -> bool:
    """Whether a word that cannot change the day is plainly no part of a whole date: "Bath, 3 May 1798"."""
    first, last = parts.tokens[0], parts.tokens[-1]
    is_whole = parts.day and parts.month and last.script is Script.ARABIC and last.value > 1000
    is_set_off = unknown.written.istitle() and first.start - unknown.end >= len(", ")
    return bool(is_whole and (unknown.start >= last.end or is_set_off))


def _outline(unknown: Token, tokens: list[Token], words: TokenMatcher, parts: DateParts) -> str:
    letters = {token: _letter(token, kind, parts) for token, kind in zip(words.tokens, words.kinds, strict=True)}
    letters[unknown] = "X"
    return "".join(
        "," * bool(_PAUSE.search(token.gap)) + letters.get(token, "x" if token.kind is WordKind.UNKNOWN else ".")
        for token in tokens
    )


def _letter(token: Token, kind: str, parts: DateParts) -> str:
    if kind == "F":
        return kind if token.name in parts.feast_names else "."
    is_regnal = token.kind is WordKind.NUMBER and token.value == parts.regnal_year != parts.day
    if kind == "_" and (token.kind not in "NMlpKOIUr" or is_regnal):
        return token.kind if token.kind in "ABwDE" else "."
    return "." if kind == WordKind.NEXT_MONTH else kind


def _may_be_a_place(unknown: Token, tokens: list[Token], parts: DateParts) -> bool:
    """Whether a word is, or leads to, a name outside the date that is no part of its number: "near Bath 3 May"."""
    run = takewhile(lambda token: token.kind is WordKind.UNKNOWN, tokens[tokens.index(unknown) :])
    in_figures = any(token.value == parts.day and token.script is not Script.WORDS for token in parts.tokens)
    is_inside = parts.tokens[0].start < unknown.start < parts.tokens[-1].end
    is_apart = in_figures or bool(_ARTICLE.search(parts.tokens[0].gap))
    return is_apart and not is_inside and any(token.written.istitle() for token in run)


def _may_be_a_realm(unknown: Token, tokens: list[Token], parts: DateParts) -> bool:
    """Whether a name follows the ruler by whom the year is counted, as in "3 Charles II of Spain"."""
    if parts.year or not (parts.reigns and parts.regnal_year and unknown.written.istitle()):
        return False
    before = tokens[: tokens.index(unknown)]
    return any(token.name == parts.reigns[0].name for token in before[-3:]) and bool(_OF_A_REALM.search(unknown.gap))


def _may_be_the_month(unknown: Token, parts: DateParts) -> bool:
    beside = [
        token for token in parts.tokens if max(token.start - unknown.end, unknown.start - token.end) <= _WIDEST_GAP
    ]
    lacks_month = parts.day is not None and parts.month is None and not parts.marked and parts.weekday is None
    return lacks_month and any(token.kind is WordKind.NUMBER and token.script is not Script.WORDS for token in beside)


def _is_in_the_year(unknown: Token, parts: DateParts) -> bool:
    """Whether an unknown word follows the hundreds of a year in words that has no tens, and so may be them."""
    hundreds = next((token for token in parts.tokens if token.value >= 1000 and token.script is Script.WORDS), None)
    if not (hundreds and parts.year and parts.year % 100 < 10 and len(unknown.written) > 5):
        return False
    last = max(token.end for token in parts.tokens if token.kind in "NY")
    return hundreds.end <= unknown.start <= last + len(" und in dem ")
