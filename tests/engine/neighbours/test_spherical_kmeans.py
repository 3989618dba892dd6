import numpy as np

from kldgui.engine.neighbours.spherical_kmeans import renumber, spherical_kmeans, unit


def test_a_row_of_zeros_has_no_direction():
    np.testing.assert_allclose(unit(np.array([[3.0, 4], [0, 0]])), [[0.6, 0.8], [0, 0]])


def test_kmeans_leaves_no_group_empty():
    points = np.tile(np.eye(2, dtype=np.float32), (20, 1))
    assert sorted(np.bincount(spherical_kmeans(points, 10))) == [20, 20]


def test_renumbering_keeps_the_order():
    assert renumber(np.array([7, 2, 7, 4])).tolist() == [2, 0, 2, 1]
