"""A spelling at several removes from the letter, so that near and far variants can both be measured."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from annotator.calendars.numerals import read_roman
from annotator.lexicons import given_name_roots, lexicon, name_key, stop_words
from annotator.text import spelling

# Applied in this order to a word in which v and j still stand apart from u and i.
_SOUNDS = [
    (re.compile(letters), sound)
    for letters, sound in (
        (r"ph|pf|^v(?=[aeioulr])|(?<=[aeioulrn])v(?=[aeio])", "f"),
        (r"t?sch|sh|ch$(?<=sch)", "s"),
        (r"c(?=[eiy])|t[sz]|[zç]|x$", "s"),
        (r"[ck]+h*|gh?|qu?", "k"),
        (r"x", "ks"),
        (r"(?<=[aeou])w(?![aio])|v", "u"),
        (r"(?<=.)h", ""),
        (r"[jy]", "i"),
        (r"p", "b"),
        (r"d", "t"),
        (r"m(?=[bf])|m$", "n"),
        (r"[ae]i|ie", "i"),
        (r"[aeo]u|u[eio]", "u"),
        (r"(?<=[ao])e", ""),
        (r"(.)\1+", r"\1"),
    )
]
_MARKLESS = str.maketrans("äàáâãåæöòóôõøœüùúûůëèéêïìíîÿý", "aaaaaaaoooooooUUUUUeeeeiiiiyy".lower())
_WORD = re.compile(r"[^\W_]+")
_MARKS = re.compile(r"[\u0300-\u036f\u1dc0-\u1dff]")
_ENDING = re.compile(r"(?<=...)(?:iens(?:is|en|i)|ens(?:is|en|i)|is(?:e[nrs]?)|e[nrs]s?|[aeiou][ns]?|i[aeu][ns]?|s)$")
_VOWELS = re.compile(r"(?<=.)[aeiou]|^[aeiou]+")
_NUMBER = re.compile(r"\d+|(?<=\s)[IVX]+\b")
_SAINT = re.compile(r"s|st|ste|sant[aeio]?|san[ck]t\w{0,2}|sainc?te?|sint|sent|san")
_SIDE = re.compile(
    r"(?P<upper>ob[e]?r|ouer|uper|haut|high)|(?P<lower>[ui]n[dt]e?r|nie?de?r|neder|lower|bas\b|base\b)"
    r"|(?P<new>n[eu]u?w|neu|nieu|nou[aeo])|(?P<old>alt|old|oud|uieu|elter)|(?P<great>gros|great|grand|grot)"
    r"|(?P<little>klein|litle|petit|iung|iunior|iounger)|(?P<north>nor[dt])|(?P<south>sud|sout|zuid)"
    r"|(?P<east>ost|east)|(?P<west>west)"
)


class Form(NamedTuple):
    key: str  # as the lexicons have it
    letters: str  # the same without spaces
    sound: str
    core: str  # the sound without titles, function words and words such as "town"
    stem: str  # the core without its ending
    frame: str  # the consonants of the stem
    words: tuple[str, ...]  # the stems of the core's words
    number: int  # as in Otto II; 0 if none
    side: str  # as in Upper or New


@lru_cache(maxsize=1 << 16)
def sound_of(word: str) -> str:
    """Alike for what scribes of different dialects heard alike: Bregenz and Pregentz, Speyr and Spir."""
    for letters, sound in _SOUNDS:
        word = letters.sub(sound, word)
    return word


@cache
def _generic_words(label: str) -> frozenset[str]:
    kinds = {"place": ["place_head", "role"], "person": ["role"]}.get(label, [])
    function_words = (word for language in ("de", "en", "fr", "nl", "la") for word in stop_words(language))
    return frozenset(word for kind in kinds for word in lexicon(kind)).union(w for w in function_words if len(w) < 5)


@lru_cache(maxsize=1 << 17)
def form_of(written: str, label: str) -> Form:
    words = _WORD.findall(_MARKS.sub("", spelling(written)).translate(_MARKLESS)) or [written]
    generic = _generic_words(label)
    telling = [word for word in words if name_key(word) not in generic] or words
    if label == "person":
        telling = _personal(words, generic)
    core = ["st" if _SAINT.fullmatch(word) else sound_of(word) for word in telling]
    key, stems = name_key(written), tuple(_ENDING.sub("", word) for word in core)
    number, side = _NUMBER.search(written), _SIDE.match(name_key(telling[0]))
    return Form(
        key=key,
        letters=key.replace(" ", ""),
        sound="".join(map(sound_of, words)),
        core="".join(core),
        stem=(stem := _ENDING.sub("", "".join(core))),
        frame=_VOWELS.sub("", stem),
        words=stems,
        number=(read_roman(number[0]) or int(number[0][:9]) if number[0].isdigit() else read_roman(number[0]) or 0)
        if number
        else 0,
        side=(side and side.lastgroup) or "",
    )


def _personal(words: list[str], generic: frozenset[str]) -> list[str]:
    """The name without the titles before it. A trade that follows a given name is a surname: Hans Müller."""
    roots, trades = given_name_roots(), lexicon("role")
    keys = [name_key(word) for word in words]
    given = [roots.get(key) or roots.get(re.sub(r"(en|s|n)$", "", key)) for key in keys]
    start = next((i for i, name in enumerate(given) if name), None)
    if start is None:
        return [word for word, key in zip(words, keys, strict=True) if key not in generic] or words
    named = list(zip(words, keys, given, strict=True))[start:]
    return [
        name or word
        for i, (word, key, name) in enumerate(named)
        if name or key not in generic or (i == 1 and key in trades)
    ]
