"""K-means, with any measure as its strategy."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from kldgui.engine.clusters.kmeans_start import fill_empty_clusters
from kldgui.engine.measures.divergence import Index, coordinates
from kldgui.engine.measures.vectors import Space, has_terms, scale_rows, unit_rows, with_values
from kldgui.engine.neighbours.spherical_kmeans import lloyd
from kldgui.engine.numeric.arrays import Floats, Ints, Sparse
from kldgui.engine.numeric.matmul import membership
from kldgui.engine.numeric.parallel import in_slices
from kldgui.errors import KldError
from kldgui.progress import SILENT, Progress

_ENTRIES_A_SLICE = 1_000_000


@dataclass(frozen=True, eq=False)
class KMeans:
    """The clusters after some steps."""

    labels: Ints
    """(N,) each row's cluster, from 0, none of them empty; −1 for a row without terms."""
    totals: Floats
    """(steps,) Σ D(record‖its cluster's centre), at the start and after each step. It falls throughout."""
    before: float = 0.0
    """The total before any centre moved, if the start left rows to join the nearest; else 0."""


def kmeans(
    space: Space,
    counts: Sparse,
    start: Ints,
    measure: str,
    *,
    settled: float = 0,
    on_step: Callable[[KMeans], None] | None = None,
    progress: Progress = SILENT,
) -> KMeans:
    """Move each record to its nearest centre, and each centre to its members' mean, until nothing moves.

    The mean is the best centre for `kl` and `cosine`. For the other measures a step can raise the total;
    the run then ends before that step. It also ends once under the share `settled` of the rows would move.
    `start` gives (N,) first labels from 0, which leave no cluster empty. Rows with −1 join the nearest.
    """
    filled = has_terms(counts)
    if not filled.any():
        raise KldError("No record holds a term of the vocabulary. Keep more terms, or add records with text.")
    members = counts if filled.all() else counts[filled]
    labels = start[filled]
    count = int(labels.max()) + 1
    vectors, floor = coordinates(space, members, measure)
    centres = Centres(vectors, floor, count)
    before = 0.0
    if (loose := labels < 0).any():
        first = Index(centres.of(labels, progress.part(0, 0)), floor, measure, progress)
        _, nearest, least = _assign(first, vectors, labels, progress.part(0, 0))
        labels, before = np.where(loose, nearest, labels), float(least.sum())
    result = KMeans(np.empty(0, np.int64), np.empty(0))

    def reassign(labels: Ints, step: Progress) -> Ints:
        nonlocal result
        index = Index(centres.of(labels, step.part(0, 0)), floor, measure, progress)
        own, nearest, least = _assign(index, vectors, labels, step)
        if len(result.totals) and own.sum() >= result.totals[-1]:
            return labels
        result = KMeans(np.full(len(filled), -1), np.append(result.totals, own.sum()), before)
        result.labels[filled] = labels
        if on_step:
            on_step(result)
        if np.mean(least < own) < settled:
            return labels
        return fill_empty_clusters(np.where(least < own, nearest, labels), least, count)

    # The number of steps is unknown, so each takes a share of what is left of the bar.
    lloyd(labels, reassign, (progress.part(1 - 0.9**n, 1 - 0.9 ** (n + 1)) for n in itertools.count()))
    return result


class Centres:
    """The mean of each cluster's vectors, as `coordinates` gives them.

    A term that no member holds has the mean `floor`, so centres are as sparse as categories. Without a
    floor the vectors are tf-idf directions, and so are the centres.
    """

    def __init__(self, vectors: Sparse, floor: float, count: int) -> None:
        # A matrix product drops zeros, and a centre left with no entry would pass for a text without terms.
        self._excess = with_values(vectors, np.maximum(vectors.data - floor, np.finfo(float).tiny))
        self._floor, self._count = floor, count

    def of(self, labels: Ints, progress: Progress = SILENT) -> Sparse:
        """(count, V). Rows labelled −1 belong to no cluster."""
        members = membership(labels, self._count)
        size = _ENTRIES_A_SLICE * self._count // self._excess.nnz
        sums = in_slices(self._count, size, lambda start, stop: members[start:stop] @ self._excess, progress)
        means = scale_rows(sparse.vstack(sums, "csr"), 1.0, np.diff(members.indptr) * 1.0)
        return with_values(means, means.data + self._floor) if self._floor else unit_rows(means)


def _assign(index: Index, vectors: Sparse, labels: Ints, progress: Progress) -> tuple[Floats, Ints, Floats]:
    """Each row's distance to its own centre, its nearest centre, and the distance to that."""

    def measure(start: int, stop: int) -> tuple[Floats, Ints, Floats]:
        block = index.distances(vectors, start, stop)
        return block[np.arange(len(block)), labels[start:stop]], block.argmin(axis=1), block.min(axis=1)

    slices = in_slices(len(labels), index.rows_a_slice(vectors), measure, progress)
    own, nearest, least = (np.concatenate(column) for column in zip(*slices, strict=True))
    return own, nearest, least
