"""Matrix products in float32, in slices that run on every core."""

import numpy as np
from scipy import sparse

from kldgui.engine.numeric.arrays import Floats, Ints, Sparse
from kldgui.engine.numeric.kernels import kernel
from kldgui.engine.numeric.parallel import in_slices
from kldgui.engine.numeric.ragged import offsets_of
from kldgui.progress import SILENT, Progress

_STEPS_A_SLICE = 20_000_000


def unsigned(matrix: Sparse) -> tuple[Ints, Ints]:
    """A matrix's row starts and columns as uint32, which spares a kernel the check for negative indices."""
    return (
        matrix.indptr.astype(np.int32, copy=False).view(np.uint32),
        matrix.indices.astype(np.int32, copy=False).view(np.uint32),
    )


def membership(labels: Ints, count: int = 0) -> Sparse:
    """(groups, n): 1 where a group holds a row. Times an (n, d) matrix, it adds up each group's rows.

    There are at least `count` groups. Rows labelled −1 belong to none.
    """
    starts = offsets_of(np.bincount(labels[labels >= 0], minlength=count)).astype(np.int32)
    rows = np.argsort(labels, kind="stable")[len(labels) - starts[-1] :].astype(np.int32)
    return sparse.csr_array((np.ones(len(rows), np.float32), rows, starts), (len(starts) - 1, len(labels)))


def multiply_dense(left: Floats, right: Floats, progress: Progress = SILENT) -> Floats:
    """`left @ right`, for a `left` with many rows."""
    product = np.empty((len(left), right.shape[1]), np.result_type(left, right))
    size = 2 * _STEPS_A_SLICE // right.size
    in_slices(len(left), size, lambda a, b: np.matmul(left[a:b], right, out=product[a:b]), progress)
    return product


def multiply(matrix: Sparse, dense: Floats, progress: Progress = SILENT) -> Floats:
    """`matrix @ dense`, for a sparse matrix."""
    rows, width = matrix.shape[0], dense.shape[1]
    product = np.zeros((rows, width), np.float32)
    operands = (*unsigned(matrix), matrix.data, np.ascontiguousarray(dense))
    size = _STEPS_A_SLICE * rows // ((matrix.nnz + rows) * width + 1)
    in_slices(rows, size, lambda start, stop: _multiply(*operands, product, start, stop), progress)
    return product


@kernel("void(u4[::1], u4[::1], f4[::1], f4[:, ::1], f4[:, ::1], i8, i8)")
def _multiply(
    starts: Ints, columns: Ints, values: Floats, dense: Floats, product: Floats, start: int, stop: int
) -> None:
    for row in range(start, stop):
        sums = product[row]
        entry, end = np.int64(starts[row]), np.int64(starts[row + 1])
        # Four rows at a time, since storing the sums takes longer than adding to them.
        while entry + 4 <= end:
            a, b, c, d = values[entry], values[entry + 1], values[entry + 2], values[entry + 3]
            first, second = dense[columns[entry]], dense[columns[entry + 1]]
            third, fourth = dense[columns[entry + 2]], dense[columns[entry + 3]]
            for place in range(len(sums)):
                sums[place] += a * first[place] + b * second[place] + c * third[place] + d * fourth[place]
            entry += 4
        for rest in range(entry, end):
            value, added = values[rest], dense[columns[rest]]
            for place in range(len(sums)):
                sums[place] += value * added[place]
