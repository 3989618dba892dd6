from collections import Counter
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kldgui.engine.clusters.evaluation import f_measure, nmi, one_cluster_score

CLASSES, LABELS = np.array([0, 0, 0, 1]), np.array([5, 5, 7, 7])
PAIRS = st.lists(st.tuples(st.integers(0, 3), st.integers(-1, 4)), min_size=1, max_size=40)


def test_scores_worked_on_paper():
    mutual = 0.5 * log(4 / 3) + 0.25 * log(2 / 3) + 0.25 * log(2)
    entropies = 0.75 * log(4 / 3) + 0.25 * log(4) + log(2)
    assert nmi(CLASSES, LABELS) == pytest.approx(2 * mutual / entropies)
    assert f_measure(CLASSES, LABELS) == pytest.approx(3 / 4 * 4 / 5 + 1 / 4 * 2 / 3)
    assert one_cluster_score(CLASSES) == pytest.approx(3 / 4 * 6 / 7 + 1 / 4 * 2 / 5)


@given(PAIRS)
def test_scores_equal_the_naive_ones(pairs):
    classes, labels = np.array(pairs).T
    total, cells, in_class, in_cluster = len(pairs), Counter(pairs), Counter(classes), Counter(labels)
    mutual = sum(n / total * log(n * total / in_class[c] / in_cluster[k]) for (c, k), n in cells.items())
    entropies = sum(n / total * log(total / n) for n in [*in_class.values(), *in_cluster.values()])
    best = {c: max(2 * cells[c, k] / (in_class[c] + in_cluster[k]) for k in in_cluster) for c in in_class}
    assert nmi(classes, labels) == pytest.approx(2 * mutual / entropies if entropies else 1, abs=1e-12)
    assert f_measure(classes, labels) == pytest.approx(sum(in_class[c] / total * best[c] for c in best))


def test_unknown_classes_are_left_out_and_rows_set_aside_are_a_cluster():
    classes, labels = np.array([0, 0, 1, 1, -1]), np.array([-1, -1, 0, 0, 0])
    assert nmi(classes, labels) == pytest.approx(1)
    assert f_measure(classes, labels) == 1


def test_without_classes_there_is_no_score():
    assert np.isnan(nmi(np.array([-1]), np.array([0])))
    assert np.isnan(f_measure(np.array([], int), np.array([], int)))
