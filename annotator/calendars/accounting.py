"""The check that every word of a date was understood."""

import re

from annotator.calendars import tables
from annotator.calendars.parts import DateParts, TokenMatcher
from annotator.calendars.scanning import Token
from annotator.calendars.vocabulary import Script, WordKind

ROUGHLY = "The text gives the date only roughly."

# Left over, these would change the day: a number, a month, the Kalends, another era.
_CHANGES_THE_DAY = re.compile("[NHZ?MUrKOIebLX]")
# The "fourth" of a Sunday after Easter that is named beside its day of the month.
_OF_A_FEAST = re.compile("N(?=W[AB]F)")
_SEASONS = ("Herbst", "Winter")
_WIDEST_GAP = len(" de ")


def account_for(tokens: list[Token], words: TokenMatcher, parts: DateParts) -> None:
    """Puts what the grammar left over into `parts`: as `unread` if it may change the day, or else as a doubt."""
    if not parts.tokens:
        return
    parts.unread = _left_over(words, parts)
    unknown = [token for token in tokens if token.kind is WordKind.UNKNOWN]
    parts.unread += [token for token in unknown if _may_be_a_part(token, parts)]
    unknown += [
        token
        for token, kind in zip(words.tokens, words.kinds, strict=True)
        if kind == "F" and _is_unused_name(token, parts)
    ]
    aside = [token for token in parts.unread if _stands_aside(token, unknown, parts)]
    parts.unread = [token for token in parts.unread if token not in aside]
    if inside := [*(token for token in unknown if _may_bear_on(token, parts)), *aside]:
        parts.doubt = f"“{inside[0].written}” is not understood."
    elif words.find("aY?S*[F_y]"):
        parts.doubt = ROUGHLY


def _left_over(words: TokenMatcher, parts: DateParts) -> list[Token]:
    places = {found.start() for found in _CHANGES_THE_DAY.finditer(words.kinds)}
    if parts.has_day:
        places -= {found.start() for found in _OF_A_FEAST.finditer(words.kinds)}
    if (parts.year or parts.regnal_year) and (reign := words.find("N?R")):  # the years of the ruler's other realms
        places -= {
            place
            for place in range(reign.start(), len(words.kinds))
            if words.kinds[place] in "NH" and words.tokens[place - 1].name not in tables.rulers()
        }
    left = [
        words.tokens[place]
        for place in sorted(places)
        if not (_repeats(words.tokens[place], parts) or _is_an_epithet(words, place))
    ]
    # "Some days before Easter" is not Easter, and "after 1576" is not 1576.
    date = "S*F" if parts.feast else "_"
    if relation := words.find(f"^(?:.*y)?[^_F]*?([AB]){date}" if parts.has_day or parts.month else "^([AB])Y?y"):
        left.append(words.tokens[relation.start(1)])
    if parts.weekday is None and (parts.day is None or words.find("_k")):  # "3. Septemberwoche"
        left += [token for token in words.left() if token.kind is WordKind.WEEK]
    return left


def _is_an_epithet(words: TokenMatcher, place: int) -> bool:
    """Whether this is the number of the three kings, or a saint is "one" of the "twelve" apostles."""
    token = words.tokens[place]
    if token.name == "drei":
        return words.kinds.startswith("F", place + 1)
    follows_a_saint = bool(re.search("[SF][DE]?$", words.kinds[:place])) and "S" in words.kinds
    return token.script is Script.WORDS and token.kind is WordKind.NUMBER and token.value in (1, 12) and follows_a_saint


def _repeats(token: Token, parts: DateParts) -> bool:
    """Whether a token says again what was read: "le 3 (trois) août"."""
    if token.kind is WordKind.NUMBER:
        return token.value in (parts.day, parts.year)
    return token.kind is WordKind.MONTH and token.value == parts.month


def _is_unused_name(name: Token, parts: DateParts) -> bool:
    """Whether a name is no part of the date's feast. Another saint of the same day is harmless."""
    if not parts.feast:
        return name.name not in _SEASONS
    own = [feast for feast in tables.feasts() if feast.names == {name.name}]
    is_other = name.name in tables.rulers() or any(not set(feast.days) & set(parts.feast) for feast in own)
    return is_other and name.name not in parts.feast_names and name.start <= parts.tokens[-1].end


def _stands_aside(number: Token, unknown: list[Token], parts: DateParts) -> bool:
    """Whether a small number is in a clause of its own after a whole date, as an abbot's or a mayor's year is."""
    end = parts.tokens[-1].end
    is_whole = parts.has_day and (parts.year or 0) > 1000 and (parts.year or 0) % 100 != 0
    is_small = number.kind is WordKind.NUMBER and number.value < 100
    return is_whole and is_small and any(end <= word.start < number.start for word in unknown)


def _may_be_a_part(unknown: Token, parts: DateParts) -> bool:
    """Whether an unknown word has figures in it, or stands where the month or the rest of a number would."""
    if any(map(str.isdigit, unknown.written)):
        return True
    if _is_in_the_year(unknown, parts):
        return True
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


def _may_bear_on(unknown: Token, parts: DateParts) -> bool:
    """Whether a word may change the date. Any may, but for a place beside a whole one: "Bath, 3 May 1798"."""
    first, last = parts.tokens[0], parts.tokens[-1]
    is_whole = parts.day and parts.month and last.script is Script.ARABIC and last.value > 1000
    is_set_off = unknown.written.istitle() and first.start - unknown.end >= len(", ")
    return not (is_whole and (unknown.start >= last.end or is_set_off))
