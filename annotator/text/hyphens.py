"""The hyphens at the ends of lines, and whether one only breaks a word."""

import re

from annotator.text.suspension import is_suspended

# Dutch scribes broke a word with „. The first two never belong to a compound.
_SOFT_HYPHENS = "\u00ad¬"
HYPHENS = f"-{_SOFT_HYPHENS}=⸗\u2e40\u2010\u2011„"
NOTE_DIGITS = "⁰¹²³⁴-⁹①-⑳"
# A line may begin with the hyphen again, or with the quotation mark that old prints set before each line of a speech.
_REPEATED_HYPHEN = rf"(?:[{HYPHENS}:]|,,|[„“\"»«] ?)(?=[^\W\d])"
# Or two commas, or a colon that the next line repeats. A search is quick only if it starts with one set of characters.
LINE_END_HYPHEN = (
    rf"[{HYPHENS},:](?:(?<![,:])|(?<=,),|(?<=:)(?=[ \t]*\r?\n[ \t]*:))"
    rf"[{NOTE_DIGITS}*†]*+[ \t\xa0]*+\r?\n[ \t\xa0]*+(?:{_REPEATED_HYPHEN})?"
)
# OCR may set a space before a hyphen. Only these two cannot be a dash or a quotation mark then.
SPACE_BEFORE_HYPHEN = r"(?: (?=[¬⸗]))?+"
# A soft hyphen or space, a joiner or non-joiner of ligatures, or the number of a page or a note: Regens-[S. 12]burg.
INSIDE_WORD = (
    r"[\u00ad\u200b\u200c\u200d\u2060]"
    r"|(?<=[^\W\d])-?\[(?:[A-Za-z]{1,3}\. ?)?\d{1,4}[rv]?\](?=[a-zß-ÿſ])"
)
# How many characters on either side of a line's end tell what its hyphen is. Set by hand.
HYPHEN_CONTEXT = 40

# The middle of a name such as Aix-la-Chapelle, after the letter before the break. What may be a word's last syllable
# is left out: Bel-le-Isle, Gran-de-Bretagne, Mari-en-Kirche.
_LINKING_WORD = re.compile(r"(?:[^aeiuy]en|[^i](?:am|on)|[^l]l(?:a|[eè]s|ez)|.(?:aux|sous|sur|under|upon))-\s*[A-ZÀ-Þ]")
_REPEATED = re.compile(rf"[ \t]*(?:{_REPEATED_HYPHEN})?")


def is_own_hyphen(before: str, hyphen: str, following: str) -> bool:
    """Whether a hyphen at a line's end would be there without the break, as in "Neu-Ulm" and "1618-1648".

    `before` is the character in front of the hyphen, and `following` the first words after the break.
    """
    after = following[:1]
    return hyphen not in _SOFT_HYPHENS and (
        before.isdecimal()
        or after.isdecimal()
        or (after.isupper() and not before.isupper())
        or bool(_LINKING_WORD.match(before + following))
    )


def without_repeated_hyphen(line: str) -> str:
    """The line after a broken word, from the rest of that word on."""
    return _REPEATED.sub("", line, count=1)


def breaks_word(before: str, next_line: str, language: str = "") -> bool:
    """Whether a hyphen only breaks a word. `before` is the text in front of it, at least its last character."""
    before, following, last = before[-HYPHEN_CONTEXT:], without_repeated_hyphen(next_line), before[-1:]
    ends_in_word = bool(last.strip()) and not last.isdecimal() and last not in f"{HYPHENS}:(["
    goes_on = following[:1].islower() or (last.isupper() and following[:2].isupper())
    is_own = _LINKING_WORD.match(last + following)
    return ends_in_word and goes_on and not is_own and not is_suspended(before, following, language)
