from dataclasses import replace

import pytest

from annotator.formats import DEFAULT_LAYERS, ReadOptions, TeiOptions, export_tei, from_bytes, read
from annotator.text import Annotation, Mention, State

FRAME = (
    '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>Test</title>{title}</titleStmt>'
    "<publicationStmt><publisher>Ulm Press</publisher></publicationStmt><sourceDesc>{described}</sourceDesc>"
    "</fileDesc>{header}</teiHeader><text><body>{body}</body>{back}</text></TEI>"
)


class Edition:
    """A TEI file, opened."""

    def __init__(self, data, layers=DEFAULT_LAYERS):
        self.source = from_bytes("test.xml", data.encode() if isinstance(data, str) else data, ReadOptions("", layers))
        self.document = read(self.source, "test")
        self.text = self.document.text
        self.names = [(self.text[slice(*name.mention[1:])], name.label) for name in self.document.names]

    @classmethod
    def of(cls, body, layers=DEFAULT_LAYERS, **parts):
        parts = {"title": "", "described": "<p>None</p>", "header": "", "back": ""} | parts
        return cls(FRAME.format(body=body, **parts), layers)

    def accept(self, words, label="place", **attributes):
        start = self.text.index(words)
        return Annotation(Mention("test", start, start + len(words)), label, attributes=attributes)

    def reject(self, words, label="place"):
        return replace(self.accept(words, label), state=State.REJECTED)

    def propose(self, words, label="place", confidence=0.8):
        return replace(self.accept(words, label), state=State.PROPOSED, confidence=confidence)

    def export(self, *annotations, **options):
        return export_tei(self.source, self.document, [*self.document.names, *annotations], TeiOptions(**options))

    def body(self, *annotations, **options):
        return self.export(*annotations, **options).decode().partition("<body>")[2].rpartition("</body>")[0]


@pytest.fixture(scope="session")
def edition():
    return Edition
