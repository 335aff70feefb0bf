"""What the window calls things."""

from datetime import datetime

from annotator.text import Annotation, Decider, Ledger, Mention, State, one_line

_PLURALS = {"place": "Places", "person": "Persons", "org": "Organisations", "role": "Roles", "date": "Dates"}
_LIKELIHOODS = ((0.9, "very likely"), (0.6, "likely"), (0.3, "possible"), (0.0, "doubtful"))
_CONTEXT = 70


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shorten(text: str, letters: int) -> str:
    return text if len(text) <= letters else f"{text[:letters]}…"


def spared(count: int, noun: str) -> str:
    """What to say when a command on many has left some alone; "" if it has not."""
    return f"{counted(count, noun)} decided otherwise stayed so; to change such, choose nothing else." if count else ""


def label_title(label: str) -> str:
    return _PLURALS.get(label, label)


def label_noun(label: str) -> str:
    return "organisation" if label == "org" else label


def standing(name: Annotation) -> str:
    if name.by == Decider.SOURCE:
        return "tagged in the source"
    return "confirmed" if name.state == State.ACCEPTED else name.state.value


def likelihood(confidence: float) -> str:
    return next(words for least, words in _LIKELIHOODS if confidence >= least)


def local_time(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M:%S}"


def in_context(ledger: Ledger, mention: Mention) -> tuple[str, str, str]:
    """What stands before the mention, the mention, and what follows, each without line breaks."""
    name, start, end = mention
    text = ledger.documents[name].text
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    gaps = " " * before[-1:].isspace(), " " * after[:1].isspace()
    return one_line(before) + gaps[0], one_line(text[start:end]), gaps[1] + one_line(after)
