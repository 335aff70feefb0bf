from hypothesis import given
from hypothesis import strategies as st

from annotator.formats.conll_export import export_conll, names_left_out
from annotator.text import Annotation, Document, Mention, State
from tests.formats.samples import (
    names,
    opened,
)


def test_conll_out_has_the_accepted_outer_names():
    document = Document("d", "Bischof von Würz-\nburg kam heim. Ulmer Bern")
    marked = [
        Annotation(Mention("d", 0, 22), "role"),
        Annotation(Mention("d", 12, 22), "place"),
        Annotation(Mention("d", 33, 36), "place"),
        Annotation(Mention("d", 39, 43), "place", State.PROPOSED),
    ]
    assert export_conll(document, marked).decode() == (
        "Bischof B-ROLE\nvon I-ROLE\nWürzburg I-ROLE\nkam O\nheim O\n. O\n\nUlm B-LOC\ner O\nBern O\n"
    )
    assert names_left_out(document, marked) == [marked[1]]
    crossing, relabelled = Annotation(Mention("d", 35, 38), "org"), Annotation(Mention("d", 0, 22), "title")
    assert names_left_out(document, [*marked, marked[0], crossing, relabelled]) == [relabelled, marked[1], crossing]


WORDS = st.lists(st.sampled_from(["Ulm", "ſo", "𝔄", "O", "7", ".", "Zuͤrich"]), min_size=1, max_size=3).map(" ".join)


@given(st.lists(st.tuples(WORDS, st.sampled_from(["", "place", "person", "org", "role", "date", "ship"])), min_size=1))
def test_conll_out_is_read_back(parts):
    text, marked = "", []
    for words, label in parts:
        if label:
            marked.append(Annotation(Mention("d", len(text), len(text) + len(words)), label))
        text += words + " "
    back = opened(export_conll(Document("d", text), marked))
    assert back.text.split() == text.split()
    assert names(back) == [part for part in parts if part[1]]
