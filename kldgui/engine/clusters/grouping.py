"""Nested groups of similar records, small enough for a distance matrix each."""

from dataclasses import dataclass

import numpy as np

from kldgui.engine.clusters.settling import settle
from kldgui.engine.neighbours.copies import check_variety, distinct, find_originals
from kldgui.engine.neighbours.graph import Neighbours
from kldgui.engine.neighbours.profiles import Profiles, find_profiles
from kldgui.engine.neighbours.spherical_kmeans import renumber, spherical_kmeans
from kldgui.engine.numeric.arrays import Floats, Ints, Sparse
from kldgui.engine.numeric.matmul import membership
from kldgui.progress import SILENT, Progress

TOP_GROUPS = 50
FEW_RECORDS = 100
"""Fewer records than this are one group."""
FEW_PAIRS = 1200
"""n records get n² / this groups at most. Groups of one or two settle so close that their merges all tie."""
LARGEST_GROUP = 500
USUAL_GROUP = 200
"""A group that is larger than the largest is split into groups of about this size."""
VERY_NEAR = 0.5
"""Two records that are each other's nearest, and more similar than this, always share a group."""


@dataclass(frozen=True, eq=False)
class Groups:
    """All that the recommended tree needs, whatever the measure and the link."""

    neighbours: Neighbours
    profiles: Profiles
    originals: Ints
    """(N,) the first row with the same counts as each row; −1 for a row that is left out."""
    settled: Floats
    """(distinct rows, T): the directions by which the groups are made and linked."""
    levels: tuple[Ints, ...]
    """The distinct rows' groups, numbered from 0. Each level splits the large groups of the one before."""


def group_records(
    counts: Sparse, neighbours: Neighbours, profiles: Profiles | None = None, progress: Progress = SILENT
) -> Groups:
    """Group the records by their profiles, found here unless given. Those without a neighbour are left out.

    Raises `KldError` if the collection cannot be clustered.
    """
    originals = find_originals(counts, neighbours.indices[:, 0] >= 0)
    check_variety(originals)
    rows = distinct(originals)
    profiles = profiles or find_profiles(counts, neighbours, progress.part(0, 0.1))
    points = profiles.directions[rows]
    settled = settle(points, progress.part(0.1, 0.7))
    count = min(len(rows) ** 2 // FEW_PAIRS, TOP_GROUPS) if len(rows) >= FEW_RECORDS else 1
    levels = [spherical_kmeans(settled, count, progress.part(0.7, 0.9))]
    while np.bincount(levels[-1]).max() > LARGEST_GROUP:
        levels.append(_split_large(points, levels[-1], progress.part(0.9, 0.9)))

    nearest = originals[neighbours.indices[:, 0]]
    tied = (nearest[nearest[rows]] == rows) & (neighbours.similarities[rows, 0] > VERY_NEAR)
    leaders = np.searchsorted(rows, np.where(tied, np.minimum(rows, nearest[rows]), rows))
    return Groups(
        neighbours, profiles, originals, settled, tuple(renumber(labels[leaders]) for labels in levels)
    )


def split(labels: Ints) -> list[Ints]:
    """For each label from 0, the places that bear it, in order."""
    members = membership(labels)
    return np.split(members.indices, members.indptr[1:-1])


def _split_large(points: Floats, labels: Ints, progress: Progress) -> Ints:
    finer = labels * TOP_GROUPS
    for members in split(labels):
        if len(members) > LARGEST_GROUP:
            count = min(TOP_GROUPS, len(members) // USUAL_GROUP)
            parts = spherical_kmeans(points[members], count, progress)
            if np.bincount(parts).max() > 0.9 * len(members):
                # The profiles are all but the same, so an even split is as good as any.
                parts = np.arange(len(members)) * count // len(members)
            finer[members] += parts
    return renumber(finer)
