"""The ruler and the regnal year in the words of a date."""

import re

from annotator.calendars import tables
from annotator.calendars.lexing.vocabulary import Script
from annotator.calendars.parsing.parts import DateParts, TokenMatcher


def read_reign(words: TokenMatcher, parts: DateParts, language: str) -> None:
    """Puts the reigns that the words may name, and the regnal year, into `parts`."""
    # Of the realms in "King of England, France and Ireland", the first counts.
    realm = next((token.name for token in words.tokens if token.name in tables.realms()), "")
    for found in re.finditer("(?<!S)F", words.kinds):
        if reigns := _ruler(words, found.start(), language, realm):
            parts.reigns = reigns
            break
    # In "1 & 2 Philip and Mary" the first year is his, and the second hers.
    if (both := words.find("NNY?R")) and parts.reigns and parts.reigns[0].name == "Philip_and_Mary":
        his, hers = words.tokens[both.start() : both.start() + 2]
        if hers.value - his.value in (1, 2):
            words.use(both.start() + 1, "R")
    parts.regnal_year = _english_count(words) if language == "en" else _count(words)
    if not parts.regnal_year:
        # The king of "In the year 1532 King Henry repaired it" is no part of the date.
        words.used.clear()
    elif language == "en" and not parts.reigns and realm in ("", "England"):
        parts.reigns = [reign for reign in tables.reigns() if reign.language == language]
        parts.ruler_unnamed = True


def _ruler(words: TokenMatcher, place: int, language: str, realm: str) -> list[tables.Reign]:
    """The reigns that the name at `place` may stand for. If there are any, the name and its number become R."""
    before, after = words.kinds[:place], words.kinds[place + 1 :]
    reigns = [
        reign for reign in tables.reigns() if reign.name == words.tokens[place].name and realm in ("", reign.realm)
    ]
    ordinal = re.match("R?N", after)
    numbered = [reign for reign in reigns if ordinal and reign.number == words.tokens[place + ordinal.end()].value]
    titled = re.search("R[FS]*$", before) or after.startswith("R")
    cited = re.search("[NH]Y?$", before)
    if "_" in words.tokens[place].name:  # two rulers together
        is_ruler = True
    elif language == "en":
        adjoins = cited and words.tokens[place].start - words.tokens[place - 1].end <= len(". of ")
        named = (numbered and not re.match("ND?M", after)) or re.match("[NH]Y?R", after)
        is_ruler = bool(titled or named or (adjoins and not re.match("[DE]", after)))
    else:
        is_ruler = bool(titled or (cited and numbered))
    if not (reigns and is_ruler):
        return []
    if ordinal and not numbered and words.tokens[place + ordinal.end()].script is Script.ROMAN and cited:
        return []  # there was no Henry IX
    words.use(place, "R")
    if ordinal and numbered:
        words.use(place + ordinal.end(), "R")
    return numbered or reigns


def _count(words: TokenMatcher) -> int:
    """The regnal year, or 0. Of the several realms whose years an emperor counts, the first is taken."""
    counts = list(iter(lambda: words.take("R[RFS]*(Y)?(?<!F)([NH])(?!D?[MKOI])(Y(?![NHZ]))?"), []))
    return next((token.value for token in (counts[0] if counts else words.take("(Y)?([NH])(Y)?R")) if token.value), 0)


def _english_count(words: TokenMatcher) -> int:
    """The 3 of "3 Hen. VIII" and of "Henry VIII, in the third of his reign", but not of "King Henry 3 days later"."""
    taken = words.take("(?<!M)([NH])(Y)?R*(R)", "(?<=[NlD]M)([NH])(Y)?R*(R)", "R([NH])(Y)(?![NHZ])", "R(Y)([NH])")
    # The mayor in "the 3 of Henry V, Thomas Fawconer" is no saint.
    words.kinds = re.sub("(?<=[R_])F+(?![DEF])", lambda names: "R" * len(names[0]), words.kinds)
    return next((token.value for token in taken if token.value), 0)
