import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from annotator.features.corpus import Corpus, Spans, Text
from annotator.features.dictionaries import tied_to, titles
from annotator.text import spelling


def written(corpus, spans):
    return [corpus.written(*span) for span in zip(*spans, strict=True)]


def test_names_of_several_words_are_looked_up_in_any_spelling():
    corpus = Corpus([Text("von Wuͤrtzburgk gen St. Gallen und Stratford-upon-Avon. St.\n\nGallen", "de")])
    spans, strengths = corpus.look_up({"wurzburg": 1.0, "st galen": 0.5, "stratford upon auon": 0.25})
    assert dict(zip(written(corpus, spans), strengths, strict=True)) == {
        "Wuͤrtzburgk": 1.0,
        "St. Gallen": 0.5,
        "Stratford-upon-Avon": 0.25,
    }


def test_a_preposition_ties_a_seat_to_its_office():
    corpus = Corpus([Text("Der Vogt zu Baden und der Bischof, von Basel, und der Abt zogen zu Fuß gen Bern.", "de")])
    seats = np.flatnonzero(tied_to(corpus, titles(corpus)))
    assert [corpus.written(token, token + 1) for token in seats] == ["Baden", "Basel"]


def test_no_repeat_runs_from_one_document_into_the_next():
    corpus = Corpus([Text("New York and NEW\nYORK and New", "en"), Text("York", "en")])
    assert written(corpus, corpus.repeats(Spans(np.array([1]), np.array([3])))) == ["New York", "NEW\nYORK"]


@given(st.text("aAb .-", min_size=1, max_size=14))
def test_spans_have_equal_keys_just_when_they_are_spelt_alike(text):
    corpus = Corpus([Text(text, "en")])
    first, stop = np.triu_indices(corpus.size - 1, 1)
    spans = Spans(first + 1, stop + 1)
    spans = spans.take(corpus.unbroken(spans))
    pairs = set(zip(map(spelling, written(corpus, spans)), corpus.spelling_keys(spans).tolist(), strict=True))
    assert len(pairs) == len({text for text, _ in pairs}) == len({key for _, key in pairs})
