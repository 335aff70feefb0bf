"""Words whose meaning depends on those beside them: "Mi." is a Wednesday before a day, and "1500 Mann" is no year."""

import re
from functools import cache, lru_cache

from annotator.calendars import tables
from annotator.calendars.lexing.vocabulary import Script, Term, WordKind, listed, meaning, saint
from annotator.calendars.lexing.words import DateWord, is_sure, terms
from annotator.text import spelling

# Any other slash is a virgule.
_DOUBLE_DATE = re.compile(r"/\d|(?:(?<=\d )|(?<=\d\. )|(?<=\b\d)|(?<=\b\d\d))/ \d")
_FALSE_FRIENDS = ("I", "my", "My", "mix", "did", "Mayor", "mayor", "Maior", "maior")
# Of an ordinal, where they were raised above the line and are now a word of their own.
_ENDINGS = ("th", "st", "nd", "rd", "h", "te", "ten", "ter", "sten", "isten", "er", "ème")
_BEFORE_A_DAY = re.compile(r"\.?,?\s*(?:(?:den|dem|d\.|the|le)\s+)?(?:\d|[ivxIVX]+\b)")
_SIGN_OF_A_COUNT = re.compile(r"(?:[£$€§#]|[nN][°º]) ?$|\d,$")
_AFTER_THE_LAST = re.compile(r" of| da| \w+day (?:in|of) ")
_NOTHING = DateWord("", 0, 0)


@cache
def _beside_numbers(language: str, table: str) -> frozenset[str]:
    return frozenset(
        spelling(form) for each in (language, "la") for form in tables.words(each)["beside_numbers"][table].split()
    )


@cache
def short_weekdays(language: str) -> dict[str, int]:
    return {
        form.lower(): value
        for each in ("la", language)
        for value, forms in enumerate(tables.words(each)["beside_numbers"]["weekdays"])
        for form in forms.split()
    }


@lru_cache(maxsize=1 << 14)
def is_known_beside_numbers(word: str, language: str) -> bool:
    form = spelling(word)
    lists = ("until", "or", "about", "counted", "numbering")
    return (
        form in short_weekdays(language)
        or form in _ENDINGS
        or any(form in _beside_numbers(language, each) for each in lists)
    )


@lru_cache(maxsize=1 << 14)
def _joining_kind(word: str, language: str) -> WordKind | None:
    """The kind of such words as "bis", "or" and "about"."""
    kinds = (WordKind.UNTIL, WordKind.OR, WordKind.ABOUT)
    return next((kind for kind in kinds if spelling(word) in _beside_numbers(language, kind.name.lower())), None)


class Neighbours:
    """A word of a text with the one before it and those after it."""

    def __init__(self, text: str, language: str, words: list[DateWord], index: int, last: Term) -> None:
        self._text, self._language, self._last = text, language, last
        self._word, self._later = words[index], words[index + 1 : index + 4]
        self._before = words[index - 1] if index else _NOTHING
        self._next = self._later[0] if self._later else _NOTHING

    def two_as_one(self) -> tuple[Term, ...]:
        """The meaning of a word with a stray space in it, as "mit wuchen", or a raised ending, as "Feb y"."""
        first, second, language = self._word, self._next, self._language
        if not (first.text[-1].isalpha() and second.text.isalpha()) or first.kind or second.kind:
            return ()
        if len(second.text) <= 2 and second.text.islower() and second.text[-1] in "ryt":
            month = listed(first.text, language)
            if month and month.kind is WordKind.MONTH and listed(first.text + second.text, language) == month:
                return (month,)
        if min(len(first.text), len(second.text)) < 3:
            return ()
        halves = [terms(half, language) for half in (first, second)]
        if all(map(is_sure, halves)):
            head = halves[0][0]
            is_unit = language == "de" and head.kind is WordKind.NUMBER and head.value < 10  # "fünf zechen"
            is_weekday = second.text.lower() == "tag" and self._last.kind is not WordKind.SAINT  # "sunnen tag"
            whole = meaning(first.text + second.text, language) if is_unit or is_weekday else ()
            fits = whole and (
                12 < whole[0].value < 20 if is_unit else whole[0].kind is WordKind.WEEKDAY and not whole[1:]
            )
            return whole if fits and is_sure(whole) else ()
        whole = meaning(first.text + second.text, language)
        return whole if is_sure(whole) and all(term.kind is whole[0].kind for term in whole) else ()

    def terms(self) -> tuple[Term, ...]:
        """What the word means here; nothing if it is unknown."""
        word, language, last = self._word, self._language, self._last
        found = terms(word, language)
        if word.kind:
            return found
        if _DOUBLE_DATE.match(self._text, word.start):
            return (Term(WordKind.SLASH),)
        if last.kind is WordKind.SAINT and _may_be_a_name(found) and (name := saint(word.text)):
            return (name,)
        if word.text in _ENDINGS and last.script is not Script.WORDS:
            return (Term(WordKind.FILLER),)
        if (weekday := self._short_weekday()) is not None:
            return (Term(WordKind.WEEKDAY, weekday),)
        if last.kind in "KOI" and found[:1] == (Term(WordKind.WEEKDAY, 1),):  # "Idibus Martiis" sounds as "Martis"
            return (Term(WordKind.MONTH, 3),)
        if found and found[0].kind is WordKind.NUMBER and self._is_a_count(found[-1]):
            return (Term(WordKind.COUNT),)
        if last.kind is WordKind.COUNT and spelling(word.text) in _beside_numbers(language, "counted"):
            return (Term(WordKind.FILLER),)
        if (kind := _joining_kind(word.text, language)) and self._joins(kind, found):
            return (Term(kind),)
        if language == "fr" and word.text.lower() == "sept" and self._is_seven():
            return (Term(WordKind.NUMBER, 7),)
        if language == "en":
            return self._in_english(found)
        return found

    def _joins(self, kind: WordKind, found: tuple[Term, ...]) -> bool:
        """An "and" joins two days only between figures: "3. und 4. Mai", but not "hundert und vier"."""
        if found and found[0].kind is WordKind.AND:
            return self._last.script is Script.ARABIC and self._next.text[:1].isdigit()
        return kind is WordKind.ABOUT or self._last.kind not in ".&x"

    def _is_seven(self) -> bool:
        following = terms(self._next, "fr") if self._later else ()
        return self._last.script is Script.WORDS and not (following and following[0].value > 1000)

    def _short_weekday(self) -> int | None:
        word = self._word
        weekday = short_weekdays(self._language).get(word.text.lower())
        if weekday is None or self._last.kind is WordKind.YEAR:  # "anno Dom.", "anno Mo CCCo"
            return None
        is_stopped = self._text.startswith(".", word.end)
        if word.text.islower() and not (is_stopped or (self._language == "nl" and not self._before.text)):
            return None
        months = [any(term.kind is WordKind.MONTH for term in terms(each, self._language)) for each in self._later]
        if word.text.lower() == "mar":  # March, unless a month follows
            return weekday if any(months[:2]) else None
        if _BEFORE_A_DAY.match(self._text, word.end) or any(months[:1]):
            return weekday
        is_plain_word = not is_stopped and self._text[word.end : word.end + 1] not in ("", ")", ",")
        return None if is_plain_word or (word.text == "Mo" and self._later) else weekday

    def _is_a_count(self, number: Term) -> bool:
        word, text, language, last = self._word, self._text, self._language, self._last
        if last.kind is WordKind.YEAR or number.kind is not WordKind.NUMBER:
            return False
        if number.script is Script.ARABIC:
            sign = _SIGN_OF_A_COUNT.search(text, max(0, word.start - 3), word.start)
            if sign and (sign[0][-1] != "," or len(word.text) == 3):  # "1,500", but not "May 3,1798"
                return True
            if (
                self._before.text.lower() in _beside_numbers(language, "numbering")
                and self._before.end + 2 >= word.start
            ):
                return True
            if word.text.lstrip("0123456789") in _beside_numbers(language, "counted"):
                return True
        unit, gap = self._next.text, text[word.end : self._next.start]
        # Early printers put a stop after any number, but after "3. Mai 1798" it rather ends a sentence.
        gaps = (" ", "\n", "") if last.kind is WordKind.MONTH and unit.istitle() else (" ", "\n", "", ". ", ".")
        starts_a_line = gap == "\n" and last.kind is WordKind.MONTH
        if number.script is not Script.ARABIC and (len(unit) < 3 or unit == "man"):  # "xl", "als man zalt"
            return False
        return gap in gaps and not starts_a_line and spelling(unit) in _beside_numbers(language, "counted")

    def _in_english(self, found: tuple[Term, ...]) -> tuple[Term, ...]:
        """Tells "Edward I" from "I may march", and knows "Smith, jun." and "last August" for no dates."""
        word, last, text = self._word.text, self._last, self._text
        if word == "I" and last.kind is WordKind.NAME and last.name in tables.rulers():
            return found if text[self._before.end : self._word.start] in (" ", ". ", ".") else ()
        if word == "Will" and last.kind is WordKind.NUMBER and self._next.text in ("III", "IV", "3", "4"):
            return (Term(WordKind.NAME, name="William"),)
        if word == "last" and not _AFTER_THE_LAST.match(text, self._word.end):
            return (Term(WordKind.FILLER),)
        is_dated = last.script is not Script.WORDS or text.endswith("of ", 0, self._word.start)
        return () if word in _FALSE_FRIENDS or (word in ("may", "march", "jun") and not is_dated) else found


def _may_be_a_name(found: tuple[Term, ...]) -> bool:
    return not is_sure(found) or (len(found) == 1 and found[0].kind in (WordKind.MONTH, WordKind.WEEKDAY))
