from unicodedata import combining

from hypothesis import given
from hypothesis import strategies as st

from annotator.text.tokens import tokenize


def test_a_word_broken_at_a_line_end_is_one_token():
    assert tokenize("gen Augs-\r\n purg/ Nieder-Sachsen")[0] == ["gen", "Augs-\r\n purg", "/", "Nieder", "-", "Sachsen"]


def test_combining_marks_stay_with_their_letters():
    assert tokenize("zuͦ Zuͤrich.")[0] == ["zuͦ", "Zuͤrich", "."]


@given(st.text("aſB1 -¬\n\r.\u0364\u00ad𝔄\0"))
def test_tokens_are_the_text_apart_from_white_space(text):
    written, starts, ends = tokenize(text)
    assert written == [text[start:end] for start, end in zip(starts, ends, strict=True)]
    assert "".join("".join(written).split()) == "".join(text.split())
    assert not any(combining(text[end]) for end in ends if end < len(text))
