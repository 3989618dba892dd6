"""How well each record fits each group, seen from the coarse clusters above the groups too.

A tree cannot undo a merge, so a record just outside its proper group would be on the wrong side of every
cut. Letting it choose by the group and the group's ancestors together improves all levels at once.
"""

import numpy as np

from kldgui.engine.clusters.hierarchy import link_centres
from kldgui.engine.clusters.tree import Tree
from kldgui.engine.neighbours.spherical_kmeans import unit
from kldgui.engine.numeric.arrays import Floats, Ints, Sparse
from kldgui.engine.numeric.kernels import kernel
from kldgui.engine.numeric.matmul import membership, multiply, multiply_dense, unsigned
from kldgui.engine.numeric.parallel import in_slices
from kldgui.progress import SILENT, Progress

CUTS = (6, 14)
"""The numbers of coarse clusters that count beside the groups themselves."""
CLUSTER_SHARE = 0.35
"""The share of a cluster's distribution that comes from its members; the collection gives the rest."""
WORDS_WEIGHT = 2
"""What a nat of KL from a record's own terms counts for, against the cosine of its profile."""


def fits(own: Sparse, directions: Floats, labels: Ints, progress: Progress = SILENT) -> Floats:
    """(n, groups) float32: higher where a record lies better, summed over the group and its ancestors.

    `own` holds (n, V) distributions, and `directions` (n, T) profiles. No group of `labels` is empty.
    """
    sizes, members = np.bincount(labels), membership(labels)
    sums = multiply(members, directions, progress.part(0, 0.1))
    holds = _clusters(sums / sizes[:, None], sizes)
    cosines = multiply_dense(directions, unit(holds @ sums).T @ holds, progress.part(0.1, 0.2))

    group_terms = (members @ own).toarray()
    progress(0.4)
    # (V, clusters): the members' summed shares of each term, against the collection's.
    ratios = group_terms.T @ holds.T
    odds = CLUSTER_SHARE / (1 - CLUSTER_SHARE) * len(labels) / np.maximum(group_terms.sum(axis=0), 1e-30)
    ratios *= odds[:, None]
    cluster_sizes = holds @ sizes.astype(np.float32)
    # KL(record‖cluster) is a constant of the record less this.
    likelihoods = multiply(own, np.log1p(ratios / cluster_sizes), progress.part(0.5, 0.7))
    ancestors = np.nonzero(holds.T)[1].reshape(len(sizes), -1)[labels]
    operands = (*unsigned(own), own.data, odds, ratios, cluster_sizes, ancestors, likelihoods)
    size = 100_000 * len(labels) // own.nnz
    in_slices(len(labels), size, lambda *rows: _leave_out(*operands, *rows), progress.part(0.7, 0.9))
    return cosines + multiply_dense(likelihoods, WORDS_WEIGHT * holds, progress.part(0.9, 1))


def _clusters(centres: Floats, sizes: Ints) -> Floats:
    """(clusters, groups) float32: 1 for the groups in each cluster of each cut, and for each group alone."""

    def metric(a: Floats, b: Floats) -> Floats:
        return np.asarray((a * a).sum(axis=1)[:, None] + (b * b).sum(axis=1) - 2 * a @ b.T)

    count = len(sizes)
    merges = link_centres(centres, sizes, metric)
    # The tree's leaves are the groups, whatever their sizes.
    leaves = np.ones(2 * count - 1)
    for merge, children in enumerate(merges[:, :2].astype(np.int64)):
        merges[merge, 3] = leaves[count + merge] = leaves[children].sum()
    tree = Tree.of(merges, np.arange(count))
    return np.concatenate([membership(tree.labels(cut, count)).toarray() for cut in (*CUTS, count)])


@kernel("void(u4[::1], u4[::1], f4[::1], f4[::1], f4[:, ::1], f4[::1], i8[:, ::1], f4[:, ::1], i8, i8)")
def _leave_out(
    starts: Ints,
    terms: Ints,
    probabilities: Floats,
    odds: Floats,
    ratios: Floats,
    sizes: Floats,
    ancestors: Ints,
    likelihoods: Floats,
    start: int,
    stop: int,
) -> None:
    """Score each record in its own clusters without itself, or its rare terms would always hold it there."""
    one = np.float32(1)
    for row in range(start, stop):
        for cluster in ancestors[row]:
            others = max(sizes[cluster] - one, one)
            likelihood = np.float32(0)
            for entry in range(starts[row], starts[row + 1]):
                term, share = terms[entry], probabilities[entry]
                rest = max(ratios[term, cluster] - share * odds[term], np.float32(0))
                likelihood += share * np.log(one + rest / others)
            likelihoods[row, cluster] = likelihood
