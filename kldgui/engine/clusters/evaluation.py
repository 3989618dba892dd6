"""How well clusters or suggested categories agree with known classes.

Rows with a negative class are left out. Rows in no cluster (label −1) count as a cluster of their own.
"""

import numpy as np

from kldgui.engine.numeric.arrays import Floats, Ints


def nmi(classes: Ints, labels: Ints) -> float:
    """Mutual information over the arithmetic mean of the two entropies, from 0 to 1; NaN without classes."""
    in_class, in_cluster, shared = _overlaps(classes, labels)
    if not len(shared):
        return np.nan
    entropies = entropy(np.bincount(in_class, shared)) + entropy(np.bincount(in_cluster, shared))
    if not entropies:
        return 1.0
    return float(np.clip(2 * (entropies - entropy(shared)) / entropies, 0, 1))


def f_measure(classes: Ints, labels: Ints) -> float:
    """Each class's best F1 with any cluster, weighted by its share of the rows; NaN without classes."""
    in_class, in_cluster, shared = _overlaps(classes, labels)
    if not len(shared):
        return np.nan
    class_sizes, cluster_sizes = np.bincount(in_class, shared), np.bincount(in_cluster, shared)
    best = np.zeros(len(class_sizes))
    np.maximum.at(best, in_class, 2 * shared / (class_sizes[in_class] + cluster_sizes[in_cluster]))
    return float(best @ class_sizes / class_sizes.sum())


def one_cluster_score(classes: Ints) -> float:
    """The F-measure of putting every row into one cluster: what a clustering has to beat."""
    return f_measure(classes, np.zeros(len(classes), np.int64))


def _overlaps(classes: Ints, labels: Ints) -> tuple[Ints, Ints, Floats]:
    """The contingency table's cells that are not 0: class, cluster (both renumbered from 0) and rows."""
    classes, labels = np.asarray(classes), np.asarray(labels)
    known = classes >= 0
    in_class = np.unique(classes[known], return_inverse=True)[1]
    clusters, in_cluster = np.unique(labels[known], return_inverse=True)
    cells, shared = np.unique(in_class * len(clusters) + in_cluster, return_counts=True)
    return cells // len(clusters), cells % len(clusters), shared.astype(np.float64)


def entropy(sizes: Floats | Ints) -> float:
    probabilities = sizes / sizes.sum()
    return float(-probabilities @ np.log(probabilities))
