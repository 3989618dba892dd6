import numpy as np
import pytest

from kldgui.engine.measures.divergence import FORMS, MEASURES, term_parts
from kldgui.engine.neighbours.graph import find_neighbours
from kldgui.engine.neighbours.profiles import REACH, find_profiles
from tests.topics import planted


@pytest.fixture(scope="module")
def profiles():
    counts, _ = planted(80)
    return find_profiles(counts, find_neighbours(counts))


def test_profiles_are_distributions_equally_far_from_the_collection(profiles):
    p = profiles.distributions(profiles.directions)
    assert (p > 0).all()
    np.testing.assert_allclose(p.sum(axis=1), 1, atol=1e-5)
    np.testing.assert_allclose((p * np.log(p / profiles.background)).sum(axis=1), 2 * REACH**2, rtol=0.2)


@pytest.mark.parametrize(("measure", "unit"), [("kl", 4), ("max", 4), ("jeffreys", 8), ("jensen-shannon", 1)])
def test_distances_are_the_sums_of_the_measures_parts(profiles, measure, unit):
    rows, columns = profiles.directions[:7], profiles.directions
    p, q = (profiles.distributions(directions).astype(float) for directions in (rows, columns))
    expected = np.max([term_parts(form, p[:, None], q).sum(axis=2) for form in FORMS[measure]], axis=0)
    np.testing.assert_allclose(
        profiles.distances(rows, columns, measure), expected / unit / REACH**2, atol=1e-4
    )


@pytest.mark.parametrize("measure", MEASURES)
def test_a_topics_records_lie_close_and_others_about_one_apart(profiles, measure):
    square = profiles.distances(profiles.directions, profiles.directions, measure)
    same = np.arange(80)[:, None] % 4 == np.arange(80) % 4
    assert 0 <= square[same].min() <= square[same].max() < 0.3
    assert 0.9 < square[~same].mean() < 1.6
