"""The tree of a collection, under either preset."""

from collections.abc import Callable

import numpy as np

from kldgui.engine.clusters.balancing import bulky_first
from kldgui.engine.clusters.forest import Forest
from kldgui.engine.clusters.grouping import Groups, split
from kldgui.engine.clusters.hierarchy import REPORTS, agglomerate, link, link_centres, ward_factors
from kldgui.engine.clusters.tree import Tree
from kldgui.engine.measures.divergence import distances, is_symmetric
from kldgui.engine.measures.vectors import Space, has_terms
from kldgui.engine.neighbours.copies import check_variety, distinct, find_originals
from kldgui.engine.neighbours.graph import Neighbours
from kldgui.engine.neighbours.profiles import Profiles
from kldgui.engine.neighbours.spherical_kmeans import unit
from kldgui.engine.numeric.arrays import Floats, Ints, Sparse
from kldgui.engine.numeric.matmul import membership, multiply
from kldgui.engine.numeric.parallel import CELLS_A_SLICE, in_slices
from kldgui.errors import KldError
from kldgui.progress import SILENT, Progress

MAX_MATRIX = 12_000
"""The most records whose distances are held as one square matrix."""

OnGrowth = Callable[[Tree], None] | None


def paper_tree(
    space: Space,
    counts: Sparse,
    *,
    measure: str,
    linkage: str,
    on_growth: OnGrowth = None,
    progress: Progress = SILENT,
) -> Tree:
    """Link the records by their plain distances. Records without terms are left out."""
    rows, square = paper_distances(space, counts, measure, progress.part(0, 0.6))
    report = None if on_growth is None else lambda merges: on_growth(Tree.of(merges, rows))
    return Tree.of(link(square, linkage, on_merges=report, progress=progress.part(0.6, 1)), rows)


def paper_distances(
    space: Space, counts: Sparse, measure: str, progress: Progress = SILENT
) -> tuple[Ints, Floats]:
    """The rows that have terms, and the square of plain distances that the paper's tree links."""
    _check_measure(measure)
    rows = np.flatnonzero(has_terms(counts))
    check_matrix(len(rows))
    check_variety(find_originals(counts, has_terms(counts)))
    kept = counts[rows]
    return rows, distances(space, kept, kept, measure, progress)


def recommended_tree(
    groups: Groups, *, measure: str, linkage: str, on_growth: OnGrowth = None, progress: Progress = SILENT
) -> Tree:
    """Link the copies, then the records of each smallest group, then the groups of each level in turn.

    Each level's heights start from the highest merge below it, so they never fall.
    """
    _check_measure(measure)
    rows, forest = distinct(groups.originals), Forest(groups.originals)
    nodes, centres = forest.starts, groups.settled
    sizes = np.bincount(groups.originals + 1)[rows + 1]
    copies = sizes[:, None].astype(np.float32)

    def link_records(part: Ints) -> Floats:
        square = _blend(groups.profiles, groups.neighbours, groups.originals, rows[part], measure)
        square = np.maximum(square, square.T, dtype=np.float64)
        if linkage != "ward":
            return agglomerate(square, sizes[part], linkage)
        if (sizes[part] > 1).any():
            square *= ward_factors(sizes[part])
        merges = agglomerate(square, sizes[part], linkage)
        merges[:, 2] **= 0.5
        return merges

    def metric(some: Floats, others: Floats) -> Floats:
        # At length 1, a wide cluster lies as far from the collection as a narrow one, and is not near to all.
        return groups.profiles.distances(unit(some.copy()), unit(others.copy()), measure)

    def link_groups(part: Ints) -> Floats:
        if linkage == "ward":
            return link_centres(centres[part], sizes[part], metric)
        square = metric(centres[part], centres[part])
        return agglomerate(np.maximum(square, square.T, dtype=np.float64), sizes[part], linkage)

    def link_top(part: Ints) -> Floats:
        if linkage != "ward":
            return link_groups(part)
        sums = multiply(membership(groups.levels[0]), groups.profiles.directions[rows] * copies)
        return bulky_first(link_groups(part), sizes, sums / sizes[:, None])

    # The place among `nodes` of each distinct row's branch.
    places = np.arange(len(rows))
    link_part, step = link_records, progress.part(0, 0.9)
    for labels in reversed((np.zeros(len(rows), np.int64), *groups.levels)):
        parents = np.empty(len(nodes), np.int64)
        parents[places] = labels
        nodes = _grow(forest, nodes, split(parents), link_part, on_growth, step)
        sums = multiply(membership(parents), np.multiply(centres, sizes[:, None], dtype=np.float32))
        sizes = np.bincount(parents, sizes).astype(np.int64)
        centres, places = np.divide(sums, sizes[:, None], dtype=np.float32), labels
        link_part, step = link_top if labels is groups.levels[0] else link_groups, progress.part(0.9, 0.9)
    return forest.finished()


def recommended_distances(
    counts: Sparse, neighbours: Neighbours, profiles: Profiles, measure: str, progress: Progress = SILENT
) -> Floats:
    """(N, N) float32: D(row‖column) as the recommended tree sees it; NaN for a record without terms."""
    check_matrix(counts.shape[0])
    originals = find_originals(counts, has_terms(counts))
    everyone = np.arange(len(originals))
    if not counts.nnz:
        return np.full((len(everyone),) * 2, np.nan, np.float32)
    square = _blend(profiles, neighbours, originals, everyone, measure, progress.part(0, 0.8))

    def settle(start: int, stop: int) -> None:
        # Copies take their originals' columns, then their rows.
        square[start:stop, others] = np.where(
            originals[others] >= 0, square[start:stop, originals[others]], np.nan
        )

    others = np.flatnonzero(originals != everyone)
    in_slices(len(everyone), CELLS_A_SLICE // (len(others) + 1), settle, progress.part(0.8, 0.9))
    for row in progress.part(0.9, 1).over(others.tolist(), 100):
        square[row] = square[originals[row]] if originals[row] >= 0 else np.nan
    return square


def check_matrix(count: int) -> None:
    """Refuse more records than one matrix may hold."""
    if count > MAX_MATRIX:
        raise KldError(
            f"The distances between {count:,} records do not fit in one matrix: the limit is {MAX_MATRIX:,}. "
            "Use fewer records, or cluster with the recommended preset."
        )


def _check_measure(measure: str) -> None:
    if not is_symmetric(measure):
        raise KldError(
            f"{measure.upper()} depends on its direction, so it makes no tree. Choose another measure."
        )


def _blend(
    profiles: Profiles,
    neighbours: Neighbours,
    originals: Ints,
    rows: Ints,
    measure: str,
    progress: Progress = SILENT,
) -> Floats:
    """½ D(profiles) + ½ (1 − similarity) between ascending `rows`. Only neighbours have a similarity."""
    directions = profiles.directions[rows]
    square = profiles.distances(directions, directions, measure, progress)
    square += 1
    square /= 2
    others = np.where(neighbours.indices[rows] >= 0, originals[neighbours.indices[rows]], -1)
    places = np.minimum(np.searchsorted(rows, others), len(rows) - 1)
    found = rows[places] == others
    near, far, halves = np.nonzero(found)[0], places[found], neighbours.similarities[rows][found] / 2
    # Both sides are read before either is written, since most pairs are listed from both ends.
    square[near, far], square[far, near] = square[near, far] - halves, square[far, near] - halves
    np.fill_diagonal(square, 0)
    return square


def _grow(
    forest: Forest,
    nodes: Ints,
    parts: list[Ints],
    link_part: Callable[[Ints], Floats],
    on_growth: OnGrowth,
    progress: Progress,
) -> Ints:
    """Join each part of `nodes` into one branch above all earlier merges, and return the branches."""

    def link_each(chosen: list[Ints], step: Progress) -> list[Floats]:
        return in_slices(len(chosen), 1, lambda place, _: link_part(chosen[place]), step)

    base, roots = forest.height, []
    # A report lays out every leaf, so a level gets its share of them by its number of merges.
    reports = 1 + REPORTS * (len(nodes) - len(parts)) // forest.leaves if on_growth else 1
    batches = np.array_split(np.arange(len(parts)), min(reports, len(parts)))
    for batch, step in zip(batches, progress.steps(len(batches)), strict=True):
        chosen = parts[batch[0] : batch[-1] + 1]
        for part, merges in zip(chosen, link_each(chosen, step), strict=True):
            roots.append(forest.graft(nodes[part], merges, base))
        if on_growth:
            on_growth(forest.so_far())
    return np.array(roots)
