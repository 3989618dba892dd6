"""Each record's most similar records, and the random walk over them.

The search runs twice. The first, rough one shows which terms neighbours have in common: those name topics,
while the rest are mostly a matter of style. The second weighs the terms accordingly.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from kldgui.engine.measures.vectors import damped, with_values
from kldgui.engine.neighbours.search import Effort, search
from kldgui.engine.numeric.arrays import Bools, Floats, Ints, Sparse
from kldgui.engine.numeric.kernels import kernel
from kldgui.engine.numeric.matmul import unsigned
from kldgui.engine.numeric.parallel import in_slices
from kldgui.engine.numeric.ragged import offsets_of
from kldgui.progress import SILENT, Progress

ROUGH = Effort(terms=20, postings=60, candidates=16)
CLOSE = Effort(terms=24, postings=120, candidates=40)
MOST_POSTINGS = 400
"""In a large collection a term answers the close search with 1.5·√N records, up to this many."""
ROUGH_OWN_SHARE, CLOSE_OWN_SHARE = 0.1, 0.5
ROUGH_NEIGHBOURS = 10
MOST_NEIGHBOURS = 25
SELF_LOOP = 0.5
"""The weight of a record's edge to itself, where its edges to its neighbours weigh 1 together."""

FREQUENCY_BANDS = 12
LEAST_TOPICALITY, TOPICALITY_POWER = 0.1, 0.85

OUTLIER_CLOSENESS = 0.65
"""An outlier's similarity to its ten nearest is under this share of the median record's,"""
OUTLIER_SHARE = 0.03
"""and among this share of the lowest."""


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The K nearest records of each of N records."""

    indices: Ints
    """(N, K) int32, nearest first, padded with −1."""
    similarities: Floats
    """(N, K) float32 from 0 to 1; 0 beside the padding."""
    topicality: Floats
    """(V,) float32, positive: each term's weight in the similarities. About 1 for an ordinary term."""

    @property
    def graph(self) -> Sparse:
        """(N, N): each row holds a record's similarities to its neighbours, scaled to sum to 1. Unsorted."""
        found = self.indices >= 0
        starts = offsets_of(found.sum(axis=1)).astype(np.int32)
        return normalised(
            sparse.csr_array((self.similarities[found], self.indices[found], starts), (len(found),) * 2)
        )

    @cached_property
    def walk(self) -> Sparse:
        """(N, N) float32: the chance of stepping from a record to a neighbour or to itself. Rows sum to 1."""
        incoming = self.graph.T.tocsr()
        loops = sparse.eye_array(len(self.indices), dtype=np.float32, format="csr") * SELF_LOOP
        # Transposing twice sorts the indices in linear time.
        return normalised(incoming + loops + incoming.T.tocsr())

    @cached_property
    def outliers(self) -> Bools:
        """(N,): the records that are far less like their ten nearest than most records are."""
        closeness = self.similarities[:, :10].sum(axis=1)
        lowest, usual = np.quantile(closeness, [OUTLIER_SHARE, 0.5]) if len(closeness) else (0, 0)
        return np.asarray(closeness <= min(lowest, OUTLIER_CLOSENESS * usual))

    def reordered(self, rows: Ints) -> "Neighbours":
        """The same neighbours, for a collection that has all these rows in this order."""
        places = np.append(np.argsort(rows), -1).astype(np.int32)
        return Neighbours(places[self.indices[rows]], self.similarities[rows], self.topicality)


def find_neighbours(counts: Sparse, progress: Progress = SILENT) -> Neighbours:
    """Find each row's K = 1.2·√N most similar rows, K held between 3 and 25."""
    wanted = int(np.clip(1.2 * counts.shape[0] ** 0.5, 3, MOST_NEIGHBOURS))
    rough = search(
        damped(counts), ROUGH_OWN_SHARE, min(wanted, ROUGH_NEIGHBOURS), ROUGH, progress.part(0, 0.3)
    )
    topicality = _topicality(counts, *rough, progress.part(0.3, 0.4))
    effort = replace(
        CLOSE, postings=int(np.clip(1.5 * counts.shape[0] ** 0.5, CLOSE.postings, MOST_POSTINGS))
    )
    close = search(damped(counts, topicality), CLOSE_OWN_SHARE, wanted, effort, progress.part(0.4, 1))
    return Neighbours(*close, topicality)


def normalised(matrix: Sparse) -> Sparse:
    """A float32 matrix of positive entries, with each row that has any scaled to sum to 1."""
    sums = matrix @ np.ones(matrix.shape[1], np.float32)
    return with_values(matrix, matrix.data / np.repeat(sums, np.diff(matrix.indptr)))


def _topicality(counts: Sparse, indices: Ints, similarities: Floats, progress: Progress) -> Floats:
    """How much likelier than chance the records with a term have neighbours that hold it too.

    That is measured against terms of like frequency, since sharing a rare term is what makes neighbours.
    """
    total, size = counts.shape
    operands = (*unsigned(counts), indices, similarities, size)
    parts = in_slices(total, 4000, lambda *rows: _count_echoes(*operands, *rows), progress)
    df, echoed = sum(parts, np.zeros((2, size)))
    shared = df > 1
    if not shared.any():
        return np.ones(size, np.float32)
    chance = (df - 1) / total
    excess = np.maximum(echoed / np.maximum(df, 1) - chance, 0) / (1 - chance)
    ordered = np.sort(df[shared])
    bands = np.searchsorted(ordered, df) * FREQUENCY_BANDS // len(ordered) + shared
    usual = np.bincount(bands, excess) / np.maximum(np.bincount(bands), 1)
    relative = excess / np.maximum(usual[bands], 1e-6)
    return np.where(shared, (relative + LEAST_TOPICALITY) ** TOPICALITY_POWER, 1).astype(np.float32)


@kernel("f4[:, ::1](u4[::1], u4[::1], i4[:, ::1], f4[:, ::1], i8, i8, i8)")
def _count_echoes(
    starts: Ints, terms: Ints, indices: Ints, similarities: Floats, size: int, start: int, stop: int
) -> Floats:
    """(2, V): each term's df, and the sum over its records of the share of their neighbours with it."""
    sums = np.zeros((2, size), np.float32)
    held = np.zeros(size, np.float32)
    for row in range(start, stop):
        closeness = np.float32(0)
        for rank in range(indices.shape[1]):
            closeness += similarities[row, rank]
        for entry in range(starts[row], starts[row + 1]):
            held[terms[entry]] = 1
            sums[0, terms[entry]] += 1
        for rank in range(indices.shape[1]):
            other = indices[row, rank]
            if other >= 0:
                share = similarities[row, rank] / closeness
                for entry in range(starts[other], starts[other + 1]):
                    sums[1, terms[entry]] += share * held[terms[entry]]
        for entry in range(starts[row], starts[row + 1]):
            held[terms[entry]] = 0
    return sums
