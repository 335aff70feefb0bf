"""Where the shipped dictionaries' names and the written dates occur."""

import numpy as np

from annotator import lexicons
from annotator.features.arrays import Floats
from annotator.features.corpus import Corpus, Spans


def shipped_hits(corpus: Corpus, kind: str) -> tuple[Spans, Floats]:
    return corpus.look_up(lexicons.lexicon(kind))


def dates(corpus: Corpus) -> Spans:
    from annotator.calendars import find_dates

    found = [
        (origin + start, origin + end)
        for text, origin in zip(corpus.texts, corpus.origins, strict=False)
        for start, end in find_dates(text.text, text.language)
    ]
    return corpus.spans_at(*np.array(found, np.int64).reshape(-1, 2).T)
