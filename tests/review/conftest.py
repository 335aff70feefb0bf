import re

import pytest

from annotator.files import sample
from annotator.review import Review
from annotator.text import Document, Ledger, Mention


@pytest.fixture
def franconia():
    return Review(Ledger([Document("f", sample("franconia.txt").read_text("utf-8"), "de")]), "place")


@pytest.fixture
def reviewing():
    def review(*texts, label="place", language="en"):
        return Review(Ledger(Document(f"d{index}", text, language) for index, text in enumerate(texts)), label)

    return review


@pytest.fixture
def find():
    def mentions(review, pattern, document="d0"):
        return [Mention(document, *m.span()) for m in re.finditer(pattern, review.ledger.document(document).text)]

    return mentions
