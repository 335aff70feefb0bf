"""Whether a hyphen stands for the second half of a later compound, as in "Kriegs- und Friedenszeiten"."""

import re
from typing import NamedTuple


class _Conjunctions(NamedTuple):
    """The words that follow a suspended hyphen, by how often they are the end of a broken word instead."""

    seldom: str = ""
    at_times: str = ""  # these count between two capitalised words
    mostly: str = ""  # these count only before a compound that has a hyphen
    often: str = ""  # these count before a word that is long enough to be a compound


_CONJUNCTIONS = {
    "cs": _Conjunctions("nebo", mostly="a i"),
    "da": _Conjunctions("og eller"),
    "de": _Conjunctions("und vnd unnd vnnd undt vndt unndt vnndt u. oder odder od. bzw. sowie", "als alß wie noch bis"),
    "en": _Conjunctions(mostly="and or nor to"),
    "es": _Conjunctions(mostly="y e o u"),
    "fi": _Conjunctions("sekä", "ja tai"),
    "fr": _Conjunctions(mostly="et ou"),
    "hu": _Conjunctions("és vagy"),
    "it": _Conjunctions(mostly="e ed o"),
    "nl": _Conjunctions("of off ofte", "als noch tot", often="en ende"),
    "pl": _Conjunctions("lub albo oraz", mostly="i"),
    "pt": _Conjunctions(mostly="e ou"),
    "ru": _Conjunctions("или", mostly="и"),
    "sv": _Conjunctions("och eller"),
}
# For a few words out of their text, such as a name.
_ANY_LANGUAGE = _Conjunctions(f"{_CONJUNCTIONS['de'].seldom} och og eller", "en ende ofte", "and or et ou")
_ALL = {word for kinds in _CONJUNCTIONS.values() for word in " ".join(kinds).split()}

_WHOLE_WORDS = {"burgund", "dennoch", "indien", "into", "italien", "onto", "oostende", "sigmund", "thereto", "unto"}
# English writes their compounds without a hyphen too: "over- and underpaid".
_PREFIXES = {"east", "in", "inter", "north", "out", "over", "post", "pre", "south", "under", "up", "west"}
# As in "aan- en afvoer". Set by hand.
_MIN_COMPOUND_LENGTH = 6

_LAST_WORD = re.compile(r"[\w\u0300-\u036f]*\Z")
_NEXT_WORDS = re.compile(r"(?P<conjunction>\w{1,5}\.?)\s+(?P<next>\w[\w\u0300-\u036f]*+)(?P<hyphen>[-\u2010⸗=]\w)?")


def may_be_suspended(following: str) -> bool:
    """Whether the text after a hyphen begins with a conjunction of any language. If not, the language is not needed."""
    words = _NEXT_WORDS.match(following)
    return words is not None and words["conjunction"].replace("ſ", "s") in _ALL


def is_suspended(before: str, following: str, language: str = "") -> bool:
    """Whether a hyphen is suspended. `before` is the text up to it, and `following` that from the next word on."""
    if not (words := _NEXT_WORDS.match(following)):
        return False
    first, conjunction = _LAST_WORD.findall(before)[0], words["conjunction"].replace("ſ", "s")
    own = _CONJUNCTIONS.get(language, _Conjunctions()) if language else _ANY_LANGUAGE
    is_word = (first + conjunction).lower() in _WHOLE_WORDS
    if conjunction in own.mostly.split():
        return not is_word and (bool(words["hyphen"]) or (language == "en" and first.lower() in _PREFIXES))
    if conjunction in own.seldom.split():
        return bool(words["hyphen"]) or not is_word
    if conjunction in own.often.split():
        return bool(words["hyphen"]) or (len(words["next"]) >= _MIN_COMPOUND_LENGTH and not is_word)
    is_parallel = first[:1].isupper() and words["next"][0].isupper() and not is_word
    return conjunction in own.at_times.split() and (is_parallel or bool(words["hyphen"]))
