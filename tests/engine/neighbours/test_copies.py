import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kldgui.engine.measures.vectors import has_terms
from kldgui.engine.neighbours.copies import find_originals
from tests.topics import scattered


@given(st.integers(0, 40), st.integers(1, 5), st.integers(0, 1000))
def test_an_original_is_the_first_equal_row(records, terms, seed):
    counts = scattered(records, terms, seed)
    rows = counts.toarray().tolist()
    expected = [rows.index(row) if any(row) else -1 for row in rows]
    np.testing.assert_array_equal(find_originals(counts, has_terms(counts)), expected)
