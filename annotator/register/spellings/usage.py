"""What the project's texts and the gazetteers say of each spelling."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from annotator.lexicons import Place, shipped_gazetteer, user_gazetteer
from annotator.register.spellings.columns import Columns
from annotator.register.spellings.forms import form_of
from annotator.text import Ledger, Mention

_NEIGHBOURS = 3
# A stop, or two consonants that only meet where the next part of a name begins, as in -tzb(urg) and -nh(eim).
_BROKEN_OFF = re.compile(r"(?:[.:]|[dfgknsſtz]b|[nsſz][fw]|[dflnrz]h)$")


class Usage:
    """The distinct spellings of some mentions, which come in reading order. All lists follow `spellings`."""

    def __init__(self, ledger: Ledger, label: str, mentions: Mapping[Mention, str]) -> None:
        own = defaultdict(list)
        for mention, written in mentions.items():
            own[written].append(mention)
        self.label = label
        self.spellings = sorted(own)
        self.mentions = [own[written] for written in self.spellings]
        # One language for all, or the same name would sound different in two documents.
        languages = Counter(ledger.documents[mention.document].language for mention in mentions)
        language = max(languages, key=languages.__getitem__, default="")
        self.forms = [form_of(ledger.written(first), label, language) for first, *_ in self.mentions]
        gazetteers = [user_gazetteer(ledger, label), *([shipped_gazetteer()] if label == "place" else [])]
        self.places: list[list[Place]] = [
            [p for each in gazetteers for p in each.named(form.key)] for form in self.forms
        ]
        self.columns = Columns(self.spellings, map(len, self.mentions), self.forms, self.places)
        self.is_abbreviated = [all(_breaks_off(ledger, mention) for mention in each) for each in self.mentions]
        self._sequence = mentions

    @cached_property
    def company(self) -> Any:
        """A sparse row of length 1 for each spelling: the other names that stand near it, the rare ones foremost."""
        from scipy import sparse

        count = len(self.spellings)
        numbers = {written: number for number, written in enumerate(self.spellings)}
        names = np.array([numbers[written] for written in self._sequence.values()])
        documents = np.unique([mention.document for mention in self._sequence], return_inverse=True)[1]
        frames = np.unique([form.frame for form in self.forms], return_inverse=True)[1][names]
        here = np.arange(len(names)).repeat(2 * _NEIGHBOURS)
        there = (here + np.tile(np.r_[-_NEIGHBOURS:0, 1 : _NEIGHBOURS + 1], len(names))).clip(0, len(names) - 1)
        near = (documents[here] == documents[there]) & (frames[here] != frames[there])
        counts = sparse.csr_array((np.ones(near.sum()), (names[here[near]], frames[there[near]])), (count, count))
        weighted = counts.log1p() * np.log(count / (1 + (counts > 0).sum(axis=0)))
        return (weighted / np.sqrt((weighted**2).sum(axis=1) + 1e-9)[:, None]).tocsr()


def _breaks_off(ledger: Ledger, mention: Mention) -> bool:
    text = ledger.documents[mention.document].text
    return bool(_BROKEN_OFF.search(text[mention.start : mention.end]) or text.startswith((".", ":"), mention.end))
