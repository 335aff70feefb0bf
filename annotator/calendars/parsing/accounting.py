"""The check that every word of a date was understood. The letters in its patterns are those of `WordKind`."""

import re

from annotator.calendars import tables
from annotator.calendars.lexing.scanning import Token
from annotator.calendars.lexing.vocabulary import Script, WordKind
from annotator.calendars.parsing.parts import DateParts, TokenMatcher
from annotator.calendars.parsing.unknown_words import may_change_the_day, stands_outside

ROUGHLY = "The text gives the date only roughly."

# Left over, these would change the day: a number, a month, the Kalends, another era, a fortnight.
_CHANGES_THE_DAY = re.compile("[NHZ?MUrKOIebLXz]")
# The "fourth" of a Sunday after Easter that is named beside its day of the month.
_OF_A_FEAST = re.compile("N(?=W[AB]F)")
# A feast by the old calendar, the last Sunday after Trinity or in Lent, and the eve (or evening?) of Palm Sunday.
_MOVES_A_FEAST = "oF|[lp]W_?F|(?<=W)[lp]_?F|(?<=FW)E"
_SEASONS = ("Herbst", "Winter")


def account_for(tokens: list[Token], words: TokenMatcher, parts: DateParts) -> None:
    """Puts what the grammar left over into `parts`: as `unread` if it may change the day, or else as a doubt."""
    if not parts.tokens:
        return
    parts.unread = _left_over(words, parts)
    unknown = [token for token in tokens if token.kind is WordKind.UNKNOWN]
    names = [
        token
        for token, kind in zip(words.tokens, words.kinds, strict=True)
        if kind == "F" and _is_unused_name(token, parts)
    ]
    # A word in lower case that is only like a saint's name is as good as unknown.
    unsure = [*unknown, *(name for name in names if name.guessed and name.written.islower() and not parts.feast)]
    parts.unread += [token for token in unsure if may_change_the_day(token, tokens, words, parts)]
    unknown += names
    aside = [token for token in parts.unread if _stands_aside(token, unknown, parts)]
    parts.unread = [token for token in parts.unread if token not in aside]
    if inside := [*(token for token in unknown if not stands_outside(token, parts)), *aside]:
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
    if (parts.weekday is None and parts.day is None) or (parts.day and words.find("_y?k|^k_")):  # "3. Septemberwoche"
        left += [token for token in words.left() if token.kind is WordKind.WEEK]
    if parts.feast and parts.weeks >= 0 and (other := words.find(_MOVES_A_FEAST)):
        left.append(words.tokens[other.start()])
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
