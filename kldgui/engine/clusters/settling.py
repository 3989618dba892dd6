"""Profiles drift towards the crowds around them, by the blurring mean shift (Fukunaga and Hostetler 1975).

Linking is all or nothing, so where topics shade into each other, one record more or less can tip a merge and
move hundreds. The drift changes smoothly with the records, and opens gaps in which the borders then stay.
"""

import numpy as np

from kldgui.engine.neighbours.spherical_kmeans import centres_of, shares, spherical_kmeans, unit
from kldgui.engine.numeric.arrays import Floats
from kldgui.engine.numeric.parallel import CELLS_A_SLICE, in_slices
from kldgui.progress import SILENT, Progress

LANDMARKS = 200
"""The drift is worked out for this many tiny groups, and the records follow those near them."""
SHARPNESS = np.geomspace(14, 5, 8).tolist()
"""At each step, a landmark pulls with its size times exp(sharpness · cosine). Later steps reach further."""
CROWDING_POWER = 0.4
"""The pull is divided by this power of the crowd around the landmark, so that small topics hold their own."""
FOLLOWING = 30.0
"""The sharpness with which a record chooses among the landmarks."""
OWN_WEIGHT = 0.2
"""What a record's own direction counts for, where the landmarks' paths count for 1."""


def settle(directions: Floats, progress: Progress = SILENT) -> Floats:
    """(n, T) float32 of length 1: where each of these directions lies, on average, during the drift."""
    labels = spherical_kmeans(directions, LANDMARKS, progress.part(0, 0.7), rounds=3)
    sizes = np.bincount(labels).astype(np.float32)
    landmarks = moved = centres_of(directions, labels)
    paths = np.zeros_like(landmarks)
    for sharpness in SHARPNESS:
        crowding = np.exp(sharpness * (moved @ moved.T - 1)) @ sizes
        moved = unit(shares(moved, moved, sharpness, sizes / crowding**CROWDING_POWER) @ moved)
        paths += moved / len(SHARPNESS)
    settled = OWN_WEIGHT * directions

    def follow(start: int, stop: int) -> None:
        settled[start:stop] += shares(directions[start:stop], landmarks, FOLLOWING, sizes) @ paths

    in_slices(len(directions), CELLS_A_SLICE // LANDMARKS, follow, progress.part(0.7, 1))
    return unit(settled)
