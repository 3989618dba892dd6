import numpy as np

from kldgui.engine.clusters.refining import CLUSTER_SHARE, WORDS_WEIGHT, fits
from kldgui.engine.neighbours.graph import normalised
from tests.topics import planted


def test_a_fit_is_the_cosine_and_the_kl_gain_without_the_record_itself():
    counts, classes = planted(30, topics=3)
    own = normalised(counts)
    directions = np.random.default_rng(0).normal(size=(30, 5)).astype(np.float32)
    dense = own.toarray()[:, counts.sum(axis=0) > 0].astype(float)
    floor = (1 - CLUSTER_SHARE) * dense.mean(axis=0)

    def naive(row, group):
        others = dense[(classes == group) & (np.arange(30) != row)].mean(axis=0)
        centre = directions[classes == group].sum(axis=0)
        gain = dense[row] @ np.log((CLUSTER_SHARE * others + floor) / floor)
        return directions[row] @ centre / np.linalg.norm(centre) + WORDS_WEIGHT * gain

    # With three groups, all three cuts are the groups themselves.
    expected = [[3 * naive(row, group) for group in range(3)] for row in range(30)]
    np.testing.assert_allclose(fits(own, directions, classes), expected, atol=1e-4)


def test_a_misfiled_record_fits_a_group_of_its_own_topic_best():
    counts, classes = planted(240)
    labels = np.arange(240) % 24
    labels[0] = 1
    best = fits(normalised(counts), np.eye(4, dtype=np.float32)[classes], labels).argmax(axis=1)
    np.testing.assert_array_equal(best % 4, classes)
