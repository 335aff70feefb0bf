"""Where the words and the punctuation marks of a text are."""

import re

import numpy as np
from numpy.typing import NDArray

from annotator.text.folding import LINE_END_HYPHEN

_LETTERS = r"[\w\u0300-\u036f\u1dc0-\u1dff]+"
_TOKEN = re.compile(rf"({_LETTERS}(?:(?:{LINE_END_HYPHEN}|\u00ad)(?=\w){_LETTERS})*|\S[\u0300-\u036f\u1dc0-\u1dff]*)")


def tokenize(text: str) -> tuple[list[str], NDArray[np.int64], NDArray[np.int64]]:
    """The tokens as written, their starts and their ends. A word broken at a line end is one token."""
    pieces = _TOKEN.split(text)
    edges = np.fromiter(map(len, pieces), np.int64, len(pieces)).cumsum()
    return pieces[1::2], edges[:-1:2], edges[1::2]
