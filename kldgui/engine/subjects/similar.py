"""Each text's most similar indexed texts, and the weights with which they best add up to it.

The weights are ridge regression's, solved among the neighbours alone. So the cost is linear, and a text is
left out of its own fit exactly.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kldgui.engine.numeric.arrays import Bools, Floats, Ints, Sparse
from kldgui.engine.numeric.kernels import kernel, subroutine
from kldgui.engine.numeric.parallel import in_slices
from kldgui.engine.numeric.ragged import argsort_runs, run_owners
from kldgui.engine.subjects.roots import Roots, compact
from kldgui.progress import SILENT, Progress

NEIGHBOURS = 96
_RIDGE = 1.0
_SWEEPS = 6
_POSTINGS = 150
"""A term leads only to the texts in which it weighs most, which keeps the search linear."""
_COMMON = 0.2
_BINS = 1024


class Similar(NamedTuple):
    """(texts, NEIGHBOURS) each, in no order. Where a text has fewer, the rest have similarity 0."""

    rows: Ints
    similarities: Floats
    """Cosines."""
    weights: Floats


def text_vectors(counts: Sparse, roots: Roots, progress: Progress = SILENT) -> Sparse:
    """(N, T + R) tf-idf of terms and roots, of length 1 before the rarest and the commonest are left out."""
    size = counts.shape[0]
    holding = np.append(*(np.bincount(m.indices, minlength=m.shape[1]) for m in (counts, roots.counts)))
    idf = np.log((size + 2) / (holding + 0.5)).astype(np.float32)
    useful = (holding > 1) & (holding <= max(50, _COMMON * size))
    parts = []
    for first in progress.over(range(0, size, 2000)):
        some = slice(first, first + 2000)
        part = sparse.hstack([counts[some], roots.counts[some] + 2 * roots.titles[some]], "csr")
        owners = run_owners(part.indptr)
        part.data = (1 + np.log(part.data)) * idf[part.indices]
        part.data *= useful[part.indices] / np.sqrt(np.bincount(owners, part.data**2))[owners]
        part.eliminate_zeros()
        parts.append(part)
    return compact(sparse.vstack(parts, "csr"))


class Search:
    """Finds a text's neighbours among the `indexed` ones. It is never its own."""

    def __init__(self, vectors: Sparse, indexed: Bools, progress: Progress = SILENT) -> None:
        chosen = np.flatnonzero(indexed).astype(np.int32)
        lists = compact(vectors[chosen].T)
        cuts = np.unique(lists.indptr.searchsorted(np.arange(0, lists.nnz, 200_000), "right") - 1)
        for first, last in progress.over(list(pairwise([*cuts, lists.shape[0]]))):
            part = slice(lists.indptr[first], lists.indptr[last])
            order = argsort_runs(run_owners(lists.indptr[first : last + 1]), lists.data[part])
            lists.indices[part], lists.data[part] = (
                chosen[lists.indices[part][order]],
                lists.data[part][order],
            )
        self._operands = (
            vectors.indptr,
            vectors.indices,
            vectors.data,
            lists.indptr,
            lists.indices,
            lists.data,
        )

    def find(self, rows: Ints, progress: Progress = SILENT) -> Similar:
        kinds = np.int32, np.float32, np.float32
        found = Similar._make(np.zeros((len(rows), NEIGHBOURS), kind) for kind in kinds)

        def search(start: int, stop: int) -> None:
            part = slice(start, stop)
            _search(*self._operands, rows[part], *Similar._make(column[part] for column in found))

        in_slices(len(rows), 128, search, progress)
        return found


@subroutine
def _nearest(sums: Floats, met: Ints, chosen: Ints) -> int:
    """Choose the rows with the greatest sums, to within a bin, and clear the sums."""
    bins = np.zeros(_BINS + 1, np.int64)
    for other in met:
        bins[int(min(sums[other], 1.0) * _BINS)] += 1
    least, room = _BINS, NEIGHBOURS
    while least > 0 and bins[least] < room:
        room -= bins[least]
        least -= 1
    count = 0
    for other in met:
        level = int(min(sums[other], 1.0) * _BINS)
        if level > least or (level == least and room > 0):
            room -= level == least
            chosen[count] = other
            count += 1
        sums[other] = 0
    return count


@kernel(
    "void(i4[::1], i4[::1], f4[::1], i4[::1], i4[::1], f4[::1], i8[::1], i4[:, ::1], f4[:, ::1], f4[:, ::1])",
    fastmath=True,
)
def _search(
    starts: Ints,
    terms: Ints,
    values: Floats,
    list_starts: Ints,
    list_rows: Ints,
    list_values: Floats,
    wanted: Ints,
    rows: Ints,
    similarities: Floats,
    weights: Floats,
) -> None:
    sums, met = np.zeros(len(starts), np.float32), np.zeros(len(starts), np.int32)
    own, slots = np.zeros(len(list_starts), np.float32), np.zeros(len(list_starts), np.int32)
    gram = np.zeros((NEIGHBOURS, NEIGHBOURS), np.float32)
    for text, row in enumerate(wanted):
        count = 0
        for entry in range(starts[row], starts[row + 1]):
            term, value = terms[entry], values[entry]
            own[term] = value
            place, end = list_starts[term], list_starts[term + 1]
            last = min(end, place + _POSTINGS)
            while place < last:
                other = np.uint32(list_rows[place])
                if other == row:
                    last = min(end, last + 1)
                else:
                    met[count] = other
                    count += sums[other] == 0
                    sums[other] += value * list_values[place]
                place += 1
        near = rows[text, : _nearest(sums, met[:count], rows[text])]
        # The neighbours as a dense table, with a row for each term that two of them have.
        used = 0
        for other in near:
            for entry in range(starts[other], starts[other + 1]):
                slot = slots[terms[entry]]
                used += slot < 0
                slots[terms[entry]] = -1 if slot == 0 else used if slot < 0 else slot
        table = np.zeros((used + 1, NEIGHBOURS), np.float32)
        for one in range(len(near)):
            products, square, width = (
                gram[one],
                np.float32(0),
                np.uint32(min(NEIGHBOURS, one // 32 * 32 + 32)),
            )
            products[:] = 0
            for entry in range(starts[near[one]], starts[near[one] + 1]):
                slot, value = slots[terms[entry]], values[entry]
                similarities[text, one] += value * own[terms[entry]]
                square += value * value
                if slot > 0:
                    for two in range(width):
                        products[two] += value * table[np.uint32(slot), two]
                    table[slot, one] = value
            products[one] = square
        for one in range(len(near)):
            for two in range(one):
                gram[two, one] = gram[one, two]
            for entry in range(starts[near[one]], starts[near[one] + 1]):
                slots[terms[entry]] = 0
        # Gauss-Seidel on (gram + ridge) · weights = similarities.
        for _ in range(_SWEEPS):
            for one in range(len(near)):
                rest = similarities[text, one] - np.float32(_RIDGE) * weights[text, one]
                for two in range(len(near)):
                    rest -= gram[one, two] * weights[text, two]
                weights[text, one] += rest / (gram[one, one] + _RIDGE)
        for entry in range(starts[row], starts[row + 1]):
            own[terms[entry]] = 0
