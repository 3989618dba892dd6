"""Agglomerative clustering of a distance matrix, by the nearest-neighbour chain (Müllner 2011)."""

from collections.abc import Callable

import numpy as np

from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.engine.numeric.kernels import kernel
from kldgui.engine.numeric.parallel import CELLS_A_SLICE, in_slices
from kldgui.errors import KldError
from kldgui.progress import SILENT, Progress

LINKAGES = ("single", "complete", "average", "ward")
SINGLE, COMPLETE, AVERAGE, WARD = range(4)

SIZE_POWER = 0.2
_RUN = 128

REPORTS = 20
"""How often the merges so far are handed over while a tree grows."""


def link(
    square: Floats,
    method: str,
    *,
    on_merges: Callable[[Floats], None] | None = None,
    progress: Progress = SILENT,
) -> Floats:
    """Merge the closest two clusters until one is left, in O(n²) time.

    `square` is a symmetric (n, n) matrix of distances, and may be overwritten. The result is a SciPy
    linkage matrix, (n − 1, 4), equal to SciPy's where there are no ties. `on_merges` gets the merges so
    far, which are in no order of height.
    """
    square = np.require(square, np.float64, ["C", "W"])
    count = len(square)

    def prepare(start: int, stop: int) -> None:
        rows = square[start:stop]
        if not np.isfinite(rows).all():
            raise KldError("Some distances are infinite or missing. Leave out the records without terms.")
        if method == "ward":
            np.square(rows, out=rows)

    def as_distances(merges: Floats) -> Floats:
        merges = merges.copy()
        if method == "ward":
            merges[:, 2] = np.sqrt(merges[:, 2])
        return merges

    in_slices(count, CELLS_A_SLICE // max(count, 1), prepare, progress.part(0, 0.1))
    report = None if on_merges is None else lambda merges: on_merges(as_distances(merges))
    merges = agglomerate(
        square, np.ones(count, np.int64), method, on_merges=report, progress=progress.part(0.1, 1)
    )
    return by_height(as_distances(merges))


def agglomerate(
    costs: Floats,
    sizes: Ints,
    method: str,
    *,
    on_merges: Callable[[Floats], None] | None = None,
    progress: Progress = SILENT,
) -> Floats:
    """Return the merges of clusters of these `sizes`, (n,), in the order in which the chain finds them.

    `costs`, (n, n) float64, is overwritten. For Ward it holds squared distances, and so do the heights.
    No merge is lower than its children.
    """
    count = len(sizes)
    merges = np.empty((max(count - 1, 0), 4))
    weights = sizes.astype(np.float64)
    nodes, closed = np.arange(count), np.zeros(count)
    chain, merged, known = np.zeros((3, count + 1), np.int64)
    between_reports = -(-len(merges) // REPORTS) if on_merges else count
    step = max(1, min(between_reports, CELLS_A_SLICE // max(count, 1)))
    reported, kind = 0, LINKAGES.index(method)
    for start in range(0, len(merges), step):
        progress(start / len(merges))
        stop = min(start + step, len(merges))
        _follow_chain(costs, weights, nodes, closed, chain, merged, known, merges, start, stop, kind)
        if on_merges and stop - reported >= between_reports:
            on_merges(merges[:stop])
            reported = stop
    return merges


def link_centres(centres: Floats, sizes: Ints, metric: Callable[[Floats, Floats], Floats]) -> Floats:
    """Merge a few clusters, given as (n, d) centres and (n,) sizes, by a tempered form of Ward's link.

    `metric(a, b)` gives the symmetric distances, on a squared scale, between two sets of centres. Ward would
    multiply them by 2·|A|·|B| / (|A| + |B|), and so split a large topic before it parts two small ones. That
    factor is raised to the power `SIZE_POWER` here. The result is a linkage matrix.
    """
    count = len(sizes)
    centres, sizes, nodes = centres.copy(), sizes.copy(), np.arange(count)
    distances = metric(centres, centres).astype(np.float64)
    np.fill_diagonal(distances, np.inf)
    merges = np.empty((count - 1, 4))
    for merge in range(count - 1):
        costs = distances * ward_factors(sizes) ** SIZE_POWER
        kept, gone = divmod(int(costs.argmin()), count)
        size = sizes[kept] + sizes[gone]
        merges[merge] = nodes[kept], nodes[gone], costs[kept, gone], size
        centres[kept] += (centres[gone] - centres[kept]) * (sizes[gone] / size)
        sizes[kept], nodes[kept], nodes[gone] = size, count + merge, -1
        distances[gone] = distances[:, gone] = np.inf
        others = np.isfinite(distances[kept])
        distances[kept, others] = distances[others, kept] = metric(centres[[kept]], centres)[0, others]
    # A merged centre can lie nearer to a third than its parts lay to each other.
    merges[:, 2] = np.maximum.accumulate(merges[:, 2])
    return merges


def ward_factors(sizes: Ints) -> Floats:
    """(n, n): 2·|A|·|B| / (|A| + |B|), by which Ward multiplies the squared distance between two centres."""
    return 2 / np.add.outer(1 / sizes, 1 / sizes)


def by_height(merges: Floats) -> Floats:
    """Put a full tree's merges in order of height and renumber its nodes. No merge may lie below a child."""
    leaves = len(merges) + 1
    order = np.argsort(merges[:, 2], kind="stable")
    numbers = np.arange(2 * leaves - 1)
    numbers[leaves + order] = np.arange(leaves, 2 * leaves - 1)
    linkage = merges[order]
    linkage[:, :2] = np.sort(numbers[linkage[:, :2].astype(np.int64)], axis=1)
    return linkage


@kernel("void(f8[:, ::1], f8[::1], i8[::1], f8[::1], i8[::1], i8[::1], i8[::1], f8[:, ::1], i8, i8, i8)")
def _follow_chain(
    costs: Floats,
    sizes: Floats,
    nodes: Ints,
    closed: Floats,
    chain: Ints,
    merged: Ints,
    known: Ints,
    merges: Floats,
    start: int,
    stop: int,
    method: int,
) -> None:
    """Make merges `start` to `stop`.

    `nodes` gives each row's node, and `closed` is ∞ for a row that stands for none any more. `chain` holds
    its own length and then rows, each the nearest to the one before. Writing a column is slow, so a merge
    writes only its row: `merged` holds its own length and then such rows, oldest first, and another row
    fetches its costs from them when it is needed. It has those of the nodes below its `known`.
    """
    count = len(sizes)
    length, listed = chain[0], merged[0]
    for merge in range(start, stop):
        if length == 0:
            length, chain[1] = 1, 0
            while closed[chain[1]]:
                chain[1] += 1
        while True:
            for row in (chain[max(length - 1, 1)], chain[length]):
                place = listed
                while place and nodes[merged[place]] >= known[row]:
                    costs[row, merged[place]] = costs[merged[place], row]
                    place -= 1
                known[row] = count + merge
            tip = chain[length]
            # A tie goes to the row before, so the chain cannot run in a circle.
            nearest = before = chain[length - 1] if length > 1 else -1
            least = costs[tip, before] if length > 1 else np.inf
            closed[tip] = np.inf
            for run in range(0, count, _RUN):
                # Most runs hold nothing nearer, and this first look at one compiles to vector instructions.
                some, barred = costs[tip, run : run + _RUN], closed[run:]
                nearer = 0
                for place in range(len(some)):
                    nearer += some[place] + barred[place] < least
                for place in range(len(some) if nearer else 0):
                    if some[place] + barred[place] < least:
                        nearest, least = run + place, some[place]
            closed[tip] = 0
            if nearest == before:
                break
            length += 1
            chain[length] = nearest
        length -= 2

        gone, kept = min(tip, nearest), max(tip, nearest)
        height = least
        for node in (nodes[gone], nodes[kept]):
            # Rounding can put a merge just below its child.
            if node >= count:
                height = max(height, merges[node - count, 2])
        lost, own, m, n = costs[gone], costs[kept], sizes[gone], sizes[kept]
        merges[merge, 0], merges[merge, 1] = nodes[gone], nodes[kept]
        merges[merge, 2], merges[merge, 3] = height, m + n

        if method == AVERAGE:
            for other in range(count):
                own[other] = (m * lost[other] + n * own[other]) / (m + n)
        elif method == WARD:
            for other in range(count):
                a, b = lost[other], own[other]
                own[other] = (m * a + n * b + sizes[other] * (a + b - least)) / (m + n + sizes[other])
        else:
            for other in range(count):
                a, b = lost[other], own[other]
                own[other] = a if (a < b) == (method == SINGLE) else b
        sizes[kept], closed[gone] = m + n, np.inf
        nodes[kept], known[kept] = count + merge, count + merge + 1
        filled = 1
        for place in range(1, listed + 1):
            merged[filled] = merged[place]
            filled += merged[place] != gone and merged[place] != kept
        listed, merged[filled] = filled, kept
    chain[0], merged[0] = length, listed
