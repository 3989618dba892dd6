"""The tree of a collection, under either preset."""

from collections.abc import Callable

import numpy as np

from kldgui.engine.arrays import Floats, Ints, Sparse
from kldgui.engine.divergence import distances
from kldgui.engine.hierarchy import Linkage, link
from kldgui.engine.neighbours import Neighbours
from kldgui.engine.tree import Tree
from kldgui.engine.vectors import Space
from kldgui.errors import KldError
from kldgui.progress import SILENT, Progress

MAX_MATRIX = 12_000
"""The most records whose distances are held as one square matrix."""


def paper_tree(
    space: Space,
    counts: Sparse,
    *,
    measure: str,
    linkage: Linkage,
    on_growth: Callable[[Tree], None] | None = None,
    progress: Progress = SILENT,
) -> Tree:
    """Link the records by their plain distances. Records without terms are set aside."""
    rows = np.flatnonzero(np.diff(counts.indptr))
    _check(counts, rows, measure)
    check_matrix(len(rows))
    square = distances(space, counts[rows], counts[rows], measure, progress.part(0, 0.6))
    return _tree(square, rows, linkage, on_growth, progress.part(0.6, 1))


def recommended_tree(
    counts: Sparse,
    neighbours: Neighbours,
    *,
    measure: str,
    linkage: Linkage,
    on_growth: Callable[[Tree], None] | None = None,
    progress: Progress = SILENT,
) -> Tree:
    """Link the records after backing off to their neighbours. Records without a neighbour are set aside."""
    rows = np.flatnonzero(neighbours.indices[:, 0] >= 0)
    _check(counts, rows, measure)
    square = recommended_distances(counts, neighbours, measure, progress.part(0, 0.6))
    return _tree(np.sqrt(square[np.ix_(rows, rows)]), rows, linkage, on_growth, progress.part(0.6, 1))


def recommended_distances(
    counts: Sparse, neighbours: Neighbours, measure: str, progress: Progress = SILENT
) -> Floats:
    """(N, N) distances between the records, after backing off to their neighbours."""
    check_matrix(counts.shape[0])
    own = counts[:, np.argsort(-counts.sum(axis=0), kind="stable")[:1500]].toarray()
    own = np.log1p(own)
    background = own.sum(axis=0) / own.sum()
    smooth = own / np.maximum(own.sum(axis=1, keepdims=True), 1e-9)
    for _ in progress.over(range(3)):
        smooth = neighbours.walk @ smooth
    logs = np.log1p(smooth / np.maximum(background, 1e-12))
    cross = smooth @ logs.T
    empty = np.diag(cross) + 1e-12
    near = neighbours.graph.maximum(neighbours.graph.T).toarray()
    square: Floats = np.maximum(1 - (cross + cross.T) / (empty + empty[:, None]) / 2 - near / 2, 0)
    np.fill_diagonal(square, 0)
    return square


def _tree(
    square: Floats, rows: Ints, linkage: Linkage, on_growth: Callable[[Tree], None] | None, progress: Progress
) -> Tree:
    report = None if on_growth is None else lambda merges: on_growth(Tree.of(merges, rows))
    return Tree.of(link(square, linkage, on_merges=report, progress=progress), rows)


def _check(counts: Sparse, rows: Ints, measure: str) -> None:
    """Say why these rows make no tree, if they do not."""
    if measure == "kl":
        raise KldError(
            "KL depends on its direction, so it makes no tree. Choose Jeffreys or another measure."
        )
    if counts.shape[0] < 2:
        raise KldError("Clustering needs at least two different records. Add more records.")
    if len(rows) < 2:
        raise KldError(
            "These records share no words, apart from stop words and ignored words. "
            "Add more records, keep more terms, or check the language."
        )
    first = counts[rows[:1]]
    if counts.nnz == first.nnz * len(rows):
        terms, values = (array.reshape(len(rows), -1) for array in (counts.indices, counts.data))
        if (terms == first.indices).all() and (values == first.data).all():
            raise KldError(
                "These records all have the same terms. Add different records, or keep more terms."
            )


def check_matrix(count: int) -> None:
    if count > MAX_MATRIX:
        raise KldError(
            f"The distances between {count:,} records do not fit in one matrix: the limit is {MAX_MATRIX:,}. "
            "Use fewer records, or cluster with the recommended preset."
        )
