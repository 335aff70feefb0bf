"""A document and its accepted names as CoNLL-2002."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

from annotator.formats.transcript import SourceTag
from annotator.text import Annotation, Document, State
from annotator.text.tokens import BREAK_IN_WORD, tokenize

_WRITTEN = {"place": "LOC", "person": "PER"}
_BREAK_IN_WORD = re.compile(BREAK_IN_WORD)
# A full stop after a word of no more letters is taken for that of an abbreviation. Set by hand.
_MAX_ABBREVIATION_LENGTH = 3


def export_conll(document: Document, annotations: Iterable[Annotation]) -> bytes:
    """CoNLL-2002 with IOB2 tags for the accepted names. It cannot nest them, so the outer one is written."""
    text, last_end = document.text, 0
    lines: list[str] = []
    before = last = ""
    for start, end, tag in _tagged(text, _outermost(_accepted(annotations, document.name))):
        token = _BREAK_IN_WORD.sub("", text[start:end]) or text[start:end].strip()
        ends_sentence = (
            last in ".!?" and len(before) > _MAX_ABBREVIATION_LENGTH and before.isalpha() and token[0].isupper()
        )
        if lines and tag[0] != "I" and (ends_sentence or text.count("\n", last_end, start) > 1):
            lines.append("\n")
        lines.append(f"{token} {tag}\n")
        before, last, last_end = last, token, end
    return "".join(lines).encode(errors="replace")


def names_left_out(document: Document, annotations: Iterable[Annotation]) -> list[Annotation]:
    """The accepted names that `export_conll` cannot write, since they overlap a longer or an earlier one."""
    accepted = _accepted(annotations, document.name)
    written = {name[:3] for name in _outermost(accepted)}
    return [item for item in accepted if (*item.mention[1:], item.label) not in written]


def _tagged(text: str, names: list[SourceTag]) -> Iterator[tuple[int, int, str]]:
    starts, previous = [name.start for name in names], None
    for start, end in _tokens(text, sorted({*starts, *(name.end for name in names)})):
        index = bisect_right(starts, start) - 1
        if index < 0 or names[index].end <= start:
            yield start, end, "O"
        else:
            kind = _WRITTEN.get(label := names[index].label) or "_".join(label.upper().split())
            yield start, end, f"{'I' if index == previous else 'B'}-{kind}"
            previous = index


def _accepted(annotations: Iterable[Annotation], document: str) -> list[Annotation]:
    """The accepted names of a document in the order of its text, each before those inside it."""
    accepted = (item for item in annotations if item.state is State.ACCEPTED and item.mention.document == document)
    return sorted(accepted, key=lambda item: (item.mention.start, -item.mention.end, item.label))


def _outermost(accepted: list[Annotation]) -> list[SourceTag]:
    names: list[SourceTag] = []
    for item in accepted:
        if not names or names[-1].end <= item.mention.start:
            names.append(SourceTag(item.mention.start, item.mention.end, item.label))
    return names


def _tokens(text: str, edges: list[int]) -> Iterator[tuple[int, int]]:
    """The spans of the tokens, cut where a name begins or ends inside a word."""
    _, starts, ends = tokenize(text)
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        for cut in (*edges[bisect_right(edges, start) : bisect_left(edges, end)], end):
            if text[start:cut].strip():
                yield start, cut
            start = cut
