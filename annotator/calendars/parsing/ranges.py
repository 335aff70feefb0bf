"""Two dates that are written as one: "3.-5. Mai 1720", "1618-48", "3 or 4 May"."""

from dataclasses import replace

from annotator.calendars.lexing.scanning import Token
from annotator.calendars.lexing.vocabulary import Script, WordKind
from annotator.calendars.parsing.grammar import parse
from annotator.calendars.parsing.parts import DateParts

_MOST_JOINS = 4  # as many as "1720-05-03 - 1720-05-05" has before its last


def parse_date(tokens: list[Token], language: str, in_prose: bool = False) -> DateParts:
    """The parts of a date, with those of the second in `until` or `other` if there are two."""
    tokens = [
        replace(token, kind=_kind_of(tokens, index)) if token.kind in "t/" else token
        for index, token in enumerate(tokens)
    ]
    joins = [index for index, token in enumerate(tokens[:-1]) if index and token.kind in "tv"]
    for index in joins[:_MOST_JOINS]:
        if pair := _pair(tokens[:index], tokens[index], tokens[index + 1 :], language, in_prose):
            return pair
    return parse(tokens, language, in_prose)


def _kind_of(tokens: list[Token], index: int) -> WordKind:
    """The dash of "25 Jan. 1553-4" is the slash of a double year, and the slash of "3./4. Mai" is a dash."""
    if not 0 < index < len(tokens) - 1:
        return tokens[index].kind
    before, sign, after = tokens[index - 1 : index + 2]
    has_month = any(token.kind in "MU" for token in tokens[:index])
    if sign.written == "-" and has_month and before.value > 1000 and after.written.isdecimal():
        return (
            WordKind.SLASH if str(before.value + 1).endswith(after.written) and index + 2 == len(tokens) else sign.kind
        )
    next_day = before.kind is after.kind is WordKind.NUMBER and before.value + 1 == after.value <= 31
    return WordKind.UNTIL if next_day and any(token.kind in "M" for token in tokens) else sign.kind


def _pair(left: list[Token], sign: Token, right: list[Token], language: str, in_prose: bool) -> DateParts | None:
    """The two dates on either side of `sign`, each completed from the other; None if they are no pair."""
    first = parse(left, language, in_prose)
    if in_prose and left[-1] not in first.tokens:
        first = parse(left[-1:], language)
    second = parse(right, language, in_prose)
    if (
        first.day == left[-1].value and not second.month and len(left) > 1 and left[-2].kind is WordKind.MONTH
    ):  # "May 3-5, 1720"
        second = parse([left[-2], *right], language, in_prose)
        second.tokens = second.tokens[1:]
    elif _precision(first) == 1 and (year := _short_end(first, right, in_prose)):
        second = DateParts(year=year, tokens=right[:1])
    elif second.year_is_whole and _precision(second) == 1 and left[-1].kind is WordKind.NUMBER and not first.marked:
        first = DateParts(year=left[-1].value, tokens=left[-1:], unread=[] if in_prose else left[:-1])
    if first.month and not _names_a_month(first) and _names_a_month(second):  # "3, 4 and 5 May"
        return None
    if second.reigns and sign.kind is WordKind.OR:  # "2 and 3 Philip and Mary"
        return None
    if not _precision(first) or _precision(first) != _precision(second) or not (first.tokens and second.tokens):
        return None
    if (first.unread or second.unread) and not in_prose:
        return None
    if in_prose and (first.tokens[-1] != left[-1] or second.tokens[0] not in right[:2]):
        return None
    if not _complete(first, second):
        return None
    first.tokens, first.marked = [*first.tokens, sign, *second.tokens], first.marked or second.marked
    first.until, first.other = (second, None) if sign.kind is WordKind.UNTIL else (None, second)
    return first


def _names_a_month(parts: DateParts) -> bool:
    return any(token.kind is WordKind.MONTH for token in parts.tokens)


def _precision(parts: DateParts) -> int:
    """3 for a day, 2 for a month, 1 for a year, and 0 for nothing."""
    return 3 if parts.has_day else 2 if parts.month else int(parts.year is not None)


def _short_end(first: DateParts, right: list[Token], in_prose: bool) -> int | None:
    """The 1648 of "1618-48"."""
    end = right[0]
    is_alone = all(token.kind not in "NMUbt" for token in right[1 : 2 if in_prose else None])
    if not (first.year and first.year > 1000 and end.script is Script.ARABIC and len(end.written) < 4 and is_alone):
        return None
    year = first.year - first.year % 10 ** len(end.written) + end.value
    # "1801-05" is rather a month than four years.
    return year if year > first.year and (end.written[0] != "0" or year == first.year + 1) else None


def _complete(first: DateParts, second: DateParts) -> bool:
    """Gives each what only the other states. Returns whether the second can be the later."""
    if first.day and second.day and first.month is None:
        if second.month:
            first.month = second.month if first.day < second.day else (second.month - 2) % 12 + 1
            first.numbered_month, first.republican = second.numbered_month, second.republican
        elif not (second.marked and first.day < second.day):
            return False
        first.month_shift = second.month_shift
    elif first.month and second.day and second.month is None:
        return False  # "5 May - 13 letters written"
    turns_the_year = bool(first.month and second.month and first.month > second.month)
    if first.year is None and second.year is not None:
        first.year, first.second_year = second.year - turns_the_year, None if turns_the_year else second.second_year
    elif second.year is None and first.year is not None:
        second.year = first.year + turns_the_year
    elif first.year and second.year and second.year < 0 < first.year:
        first.year = -first.year
    if not first.reigns and not first.year:
        first.reigns, first.regnal_year, first.ruler_unnamed = second.reigns, second.regnal_year, second.ruler_unnamed
    first.year_is_whole = first.year_is_whole or second.year_is_whole
    first.calendar = first.calendar or second.calendar
    return not (first.year and second.year and abs(second.year) > 99 and first.year > second.year)
