import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from annotator.dating.text_features.terms import HashedTerms, distinct_terms


@given(st.text(max_size=80))
def test_distinct_terms_are_those_that_numpy_finds(text):
    hashes = HashedTerms(text).all()
    assert np.array_equal(distinct_terms(hashes), np.unique(hashes))


def test_the_hashes_of_stored_models_stay_the_same():
    assert HashedTerms("Wirtzburg vnd").all()[:4].tolist() == [2919587796, 44286488, 2900937885, 2515805954]
