import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from kldgui.engine.classify.stopping import RISK, most_relevant, recall_p_value, sample_size


def test_a_case_worked_on_paper():
    # Five of ten miss K relevant records with the chances 1/2, 2/9, 1/12 and 1/42 for K = 1 to 4.
    assert most_relevant(10, 5, 0) == 3


@given(st.integers(1, 400), st.floats(0, 1), st.floats(0, 1))
def test_the_bound_is_the_last_that_scipy_does_not_reject(unread, share, hits):
    drawn = max(1, round(unread * share))
    found = round(drawn * hits)
    bound = most_relevant(unread, drawn, found)
    assert found <= bound <= unread - drawn + found
    assert hypergeom.cdf(found, unread, bound, drawn) > RISK - 1e-9
    assert bound == unread or hypergeom.cdf(found, unread, bound + 1, drawn) <= RISK + 1e-9


@pytest.mark.parametrize(
    ("unread", "relevant", "drawn"), [(2000, 12, 400), (500, 50, 60), (300, 3, 200), (9000, 90, 300)]
)
def test_the_bound_covers_the_truth_in_simulated_samples(unread, relevant, drawn):
    rng = np.random.default_rng(0)
    hits = [np.count_nonzero(rng.choice(unread, drawn, replace=False) < relevant) for _ in range(3000)]
    bounds = {found: most_relevant(unread, drawn, found) for found in set(hits)}
    assert np.mean([bounds[found] >= relevant for found in hits]) >= 1 - RISK - 0.01


def test_the_suggested_sample_is_the_least_that_can_show_the_recall():
    size = sample_size(2000, 100, 0.95)
    assert most_relevant(2000, size, 0) == 5 < most_relevant(2000, size - 1, 0)
    assert sample_size(0, 10, 0.95) == 0


def test_a_chance_of_exactly_the_risk_is_rejected():
    assert [most_relevant(20 * n, 19 * n, 0) for n in range(1, 30)] == [0] * 29


@given(st.integers(1, 300), st.integers(0, 400))
def test_no_smaller_sample_would_do(unread, relevant):
    size, allowed = sample_size(unread, relevant, 0.95), relevant // 19
    assert most_relevant(unread, size, 0) <= allowed
    assert size == 1 or most_relevant(unread, size - 1, 0) > allowed


@pytest.mark.parametrize("seed", range(20))
def test_the_p_value_is_the_least_over_every_run_up_to_now(seed):
    random = np.random.default_rng(seed)
    finds = random.random(80) < np.linspace(0.7, 0, 80) ** 2
    unread, missed = int(random.integers(5, 200)), int(random.integers(1, 6))
    counts, runs = np.cumsum(finds[::-1]), np.arange(1, 81)
    expected = hypergeom.cdf(counts, unread + runs, missed + counts, runs).min()
    assert recall_p_value(finds, unread, missed) == pytest.approx(expected)
    assert (recall_p_value(finds, unread, unread + 1), recall_p_value(finds, unread, 0)) == (0, 1)
