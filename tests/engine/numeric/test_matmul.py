import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kldgui.engine.numeric import matmul
from kldgui.engine.numeric.matmul import membership, multiply, multiply_dense
from tests.topics import scattered


@given(st.integers(1, 30), st.integers(1, 9), st.integers(1, 9), st.integers(0, 1000))
def test_products_equal_numpys(rows, inner, columns, seed):
    left = scattered(rows, inner, seed)
    right = np.random.default_rng(seed).random((columns, inner), np.float32).T
    np.testing.assert_allclose(multiply(left, right), left.toarray() @ right, rtol=1e-5)
    np.testing.assert_allclose(multiply_dense(left.toarray(), right), left.toarray() @ right, rtol=1e-5)


def test_slices_cover_every_row(monkeypatch):
    monkeypatch.setattr(matmul, "_STEPS_A_SLICE", 50)
    left, right = scattered(101, 5, 0), np.eye(5, dtype=np.float32)
    np.testing.assert_array_equal(multiply(left, right), left.toarray())
    np.testing.assert_array_equal(multiply_dense(left.toarray(), right), left.toarray())


def test_membership_has_a_row_for_each_label_even_an_unused_one():
    assert membership(np.array([2, 0, 2])).toarray().tolist() == [[0, 1, 0], [0, 0, 0], [1, 0, 1]]


def test_membership_leaves_out_the_rows_of_no_group():
    assert membership(np.array([0, -1, 0]), 2).toarray().tolist() == [[1, 0, 1], [0, 0, 0]]
