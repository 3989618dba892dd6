"""Each record's most similar records, and the random walk over them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from kldgui.engine.arrays import Bools, Floats, Ints, Sparse
from kldgui.engine.slices import in_slices
from kldgui.progress import SILENT, Progress

OWN_SHARE = 0.1
SELF_LOOP = 0.6


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The K nearest records of each of N records."""

    indices: Ints
    """(N, K) int32, nearest first, padded with −1."""
    similarities: Floats
    """(N, K) float32 from 0 to 1; 0 beside the padding."""

    @cached_property
    def graph(self) -> Sparse:
        """(N, N): each row holds a record's similarities to its neighbours."""
        found = self.indices >= 0
        starts = np.concatenate([[0], np.cumsum(found.sum(axis=1))]).astype(np.int32)
        return sparse.csr_array((self.similarities[found], self.indices[found], starts), (len(found),) * 2)

    @cached_property
    def walk(self) -> Sparse:
        """(N, N): the chance of stepping from a record to each neighbour or itself. Rows sum to 1."""
        loops = SELF_LOOP * sparse.eye_array(len(self.indices), dtype=np.float32, format="csr")
        walk = self.graph + self.graph.T + loops
        walk.sort_indices()
        walk.data /= np.repeat(walk.sum(axis=1), np.diff(walk.indptr))
        return walk

    @cached_property
    def outliers(self) -> Bools:
        """(N,): the records that are far less like their ten nearest than most records are."""
        closeness = self.similarities[:, :10].sum(axis=1)
        return np.asarray(closeness <= (np.median(closeness) / 2 if len(closeness) else 0))


def find_neighbours(counts: Sparse, progress: Progress = SILENT) -> Neighbours:
    """Find each row's most similar rows. Similarity is 1 − Jeffreys / (both distances to the empty document)."""
    total = counts.shape[0]
    wanted = int(np.clip(1.2 * total**0.5, 3, 25))
    own = counts.copy()
    own.data = 1 + np.log(own.data)
    background = own.sum(axis=0) / max(own.sum(), 1)
    own.data /= np.repeat(own.sum(axis=1), np.diff(own.indptr))
    logs = own.copy()
    logs.data = np.log1p(OWN_SHARE / (1 - OWN_SHARE) * own.data / background[own.indices])
    empty = (own * logs).sum(axis=1) + 1e-20
    left, right = sparse.hstack([own, logs], format="csr"), sparse.hstack([logs, own]).T.tocsr()
    indices = np.full((total, wanted), -1, np.int32)
    similarities = np.zeros((total, wanted), np.float32)

    def search(start: int, stop: int) -> None:
        block = (left[start:stop] @ right).toarray() / (empty[start:stop, None] + empty)
        np.fill_diagonal(block[:, start:], 0)
        best = np.argsort(-block, axis=1)[:, :wanted]
        values = np.take_along_axis(block, best, axis=1)
        indices[start:stop, : best.shape[1]] = np.where(values > 0, best, -1)
        similarities[start:stop, : best.shape[1]] = np.minimum(values, 1)

    in_slices(total, 300_000 // max(total, 1), search, progress)
    return Neighbours(indices, similarities)
