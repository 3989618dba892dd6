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
    nodes, active = np.arange(count), np.arange(count)
    chain = np.zeros(count + 1, np.int64)
    between_reports = -(-len(merges) // REPORTS) if on_merges else count
    step = max(1, min(between_reports, CELLS_A_SLICE // max(count, 1)))
    reported = 0
    for start in range(0, len(merges), step):
        progress(start / len(merges))
        stop = min(start + step, len(merges))
        _follow_chain(costs, weights, nodes, active, chain, merges, start, stop, LINKAGES.index(method))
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


@kernel("void(f8[:, ::1], f8[::1], i8[::1], i8[::1], i8[::1], f8[:, ::1], i8, i8, i8)")
def _follow_chain(
    costs: Floats,
    sizes: Floats,
    nodes: Ints,
    active: Ints,
    chain: Ints,
    merges: Floats,
    start: int,
    stop: int,
    method: int,
) -> None:
    """Make merges `start` to `stop`.

    `active` lists the rows that still stand for a cluster, and `nodes` gives each row's node. `chain` holds
    its own length and then rows, each the nearest to the one before.
    """
    count = len(sizes)
    length = chain[0]
    for merge in range(start, stop):
        left = count - merge
        if length == 0:
            length = 1
            chain[1] = active[0]
        while True:
            tip = chain[length]
            # A tie goes to the row before, so the chain cannot run in a circle.
            before = chain[length - 1] if length > 1 else -1
            nearest = before if length > 1 else active[1 if active[0] == tip else 0]
            least = costs[tip, nearest]
            for place in range(left):
                other = active[place]
                if costs[tip, other] < least and other != tip:
                    nearest, least = other, costs[tip, other]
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
        size = sizes[gone] + sizes[kept]
        merges[merge, 0], merges[merge, 1] = nodes[gone], nodes[kept]
        merges[merge, 2], merges[merge, 3] = height, size

        filled = 0
        for place in range(left):
            other = active[place]
            if other == gone:
                continue
            active[filled] = other
            filled += 1
            a, b = costs[gone, other], costs[kept, other]
            if method == SINGLE:
                cost = min(a, b)
            elif method == COMPLETE:
                cost = max(a, b)
            elif method == AVERAGE:
                cost = (sizes[gone] * a + sizes[kept] * b) / size
            else:
                cost = sizes[gone] * a + sizes[kept] * b + sizes[other] * (a + b - least)
                cost /= size + sizes[other]
            costs[kept, other] = costs[other, kept] = cost
        sizes[kept] = size
        nodes[kept] = count + merge
    chain[0] = length
