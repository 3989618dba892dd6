import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kldgui.engine.clusters.settling import settle
from kldgui.engine.neighbours.spherical_kmeans import unit


def crowds(sizes, seed=0):
    random = np.random.default_rng(seed)
    classes = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return unit(
        (np.eye(12)[classes] + random.normal(0, 0.15, (len(classes), 12))).astype(np.float32)
    ), classes


@given(st.integers(0, 99))
def test_each_crowd_draws_together_and_a_small_one_stays_apart(seed):
    points, classes = crowds([400, 100, 15], seed)
    settled = settle(points)
    np.testing.assert_allclose(np.linalg.norm(settled, axis=1), 1, atol=1e-5)
    for crowd in range(3):
        assert settled[classes == crowd, crowd].mean() > 0.93 > points[classes == crowd, crowd].mean()


def test_a_few_records_less_hardly_move_the_others():
    points, _ = crowds([300, 200, 100])
    assert np.linalg.norm(settle(points)[6:] - settle(points[6:]), axis=1).mean() < 0.02
