from math import log

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from kldgui.engine.measures.divergence import MEASURES, distances, distances_to_empty
from kldgui.engine.measures.explanation import BOTH, NEITHER, ONLY_P, ONLY_Q, explain
from kldgui.engine.measures.vectors import Space
from tests.engine.dense_method import count_tables, sparse_counts

PAIR = sparse_counts([[3, 1, 0, 0], [0, 1, 1, 0]])
SPACE = Space.of(PAIR, 0.1)


def test_the_four_cases_worked_on_paper():
    found = explain(SPACE, PAIR[[0]], PAIR[[1]], "jeffreys")
    assert found.cases.tolist() == [ONLY_P, BOTH, ONLY_Q, NEITHER]
    assert_allclose(found.parts, [0.5 * log(6), 0.2 * log(2), 0.3 * log(4), 0])
    assert_allclose(found.case_sums, [0.2 * log(2), 0.5 * log(6), 0.3 * log(4), 0])


def test_max_shows_the_greater_direction_whichever_text_comes_first():
    greater = explain(SPACE, PAIR[[0]], PAIR[[1]], "kl").parts
    assert_allclose(explain(SPACE, PAIR[[0]], PAIR[[1]], "max").parts, greater)
    assert_allclose(explain(SPACE, PAIR[[1]], PAIR[[0]], "max").parts, greater)


@pytest.mark.parametrize("measure", MEASURES)
@given(count_tables())
def test_the_parts_add_up_to_the_distance(measure, table):
    counts = sparse_counts(table)
    space = Space.of(counts)
    found = explain(space, counts[[0]], counts[[1]], measure)
    assert found.parts.sum() == found.distance
    assert found.distance == pytest.approx(distances(space, counts, counts, measure)[0, 1], abs=1e-10)
    assert not found.parts[found.cases == NEITHER].any()


def test_a_text_without_terms_stands_for_the_empty_document():
    found = explain(SPACE, PAIR[[0]], sparse_counts(np.zeros((1, 4))), "jeffreys")
    assert found.distance == pytest.approx(distances_to_empty(SPACE, PAIR)[0])
