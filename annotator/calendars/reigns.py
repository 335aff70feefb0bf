"""The ruler and the regnal year in the words of a date."""

import re

from annotator.calendars import tables
from annotator.calendars.parts import DateParts, TokenMatcher


def read_reign(words: TokenMatcher, parts: DateParts, language: str) -> None:
    for found in re.finditer("(?<!S)F", words.kinds):
        if reigns := _ruler(words, found.start(), language):
            parts.reigns = reigns
            break
    parts.regnal_year = _english_count(words) if language == "en" else _count(words)
    if not parts.regnal_year:
        # The king of "In the year 1532 King Henry repaired it" is no part of the date.
        words.used.clear()
    elif language == "en" and not parts.reigns:
        parts.reigns = [reign for reign in tables.reigns() if reign.language == language]
        parts.ruler_unnamed = True


def _ruler(words: TokenMatcher, place: int, language: str) -> list[tables.Reign]:
    """The reigns that the name at `place` may stand for. If there are any, the name and its number become R."""
    before, after = words.kinds[:place], words.kinds[place + 1 :]
    reigns = [reign for reign in tables.reigns() if reign.name == words.tokens[place].name]
    ordinal = re.match("R?N", after)
    numbered = [reign for reign in reigns if ordinal and reign.number == words.tokens[place + ordinal.end()].value]
    titled = re.search("R[FS]*$", before) or after.startswith("R")
    cited = re.search("[NH]Y?$", before)
    if language == "en":
        adjoins = cited and words.tokens[place].start - words.tokens[place - 1].end <= len(". of ")
        named = (numbered and not re.match("ND?M", after)) or re.match("[NH]Y?R", after)
        is_ruler = bool(titled or named or (adjoins and not re.match("[DE]", after)))
    else:
        is_ruler = bool(titled or (cited and numbered))
    if not (reigns and is_ruler):
        return []
    words.use(place, "R")
    if ordinal and numbered:
        words.use(place + ordinal.end(), "R")
    return numbered or reigns


def _count(words: TokenMatcher) -> int:
    """An emperor's charter counts the years of several realms, of which the first is that of his reign."""
    counts = list(iter(lambda: words.take("R[RFS]*(Y)?([NH])(?!D?[MKOI])(Y(?![NHZ]))?"), []))
    return next((token.value for token in (counts[0] if counts else words.take("(Y)?([NH])(Y)?R")) if token.value), 0)


def _english_count(words: TokenMatcher) -> int:
    """The 3 of "3 Hen. VIII" and of "Henry VIII, in the third of his reign", but not of "King Henry 3 days later"."""
    taken = words.take("(?<!M)([NH])(Y)?R*(R)", "(?<=[NlD]M)([NH])(Y)?R*(R)", "R([NH])(Y)(?![NHZ])", "R(Y)([NH])")
    # The mayor in "the 3 of Henry V, Thomas Fawconer" is no saint.
    words.kinds = re.sub("(?<=[R_])F+(?![DEF])", lambda names: "R" * len(names[0]), words.kinds)
    return next((token.value for token in taken if token.value), 0)
