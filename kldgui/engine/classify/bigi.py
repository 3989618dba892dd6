"""The two categorisers of Bigi (2003): the normalised Kullback-Leibler distance, and the tf-idf cosine."""

import numpy as np

from kldgui.engine.measures.divergence import distances, distances_to_empty
from kldgui.engine.measures.vectors import Space
from kldgui.engine.numeric.arrays import Floats, Ints, Sparse
from kldgui.errors import KldError
from kldgui.progress import SILENT, Progress

METHODS = ("bigi", "cosine")


def category_distances(
    space: Space, category_counts: Sparse, counts: Sparse, method: str, progress: Progress = SILENT
) -> Floats:
    """(rows, categories), least for the category chosen; NaN for a text or a category without terms.

    `bigi` is D(c, d) / D(c, empty document) by Jeffreys. `cosine` is 1 − the cosine between the text's
    tf-idf vector and the category's summed one.
    """
    if method not in METHODS:
        raise KldError(f"There is no categoriser called “{method}”. Choose {' or '.join(METHODS)}.")
    if method == "cosine":
        return distances(space, counts, category_counts, "cosine", progress)
    matrix = distances(space, counts, category_counts, "jeffreys", progress)
    matrix /= distances_to_empty(space, category_counts)
    return matrix


def nearest_categories(matrix: Floats) -> Ints:
    """(rows,) the category with the least distance, the first of equals; −1 where none can be measured."""
    if not matrix.shape[1]:
        return np.full(len(matrix), -1)
    unmeasured = np.isnan(matrix)
    return np.where(unmeasured.all(axis=1), -1, np.where(unmeasured, np.inf, matrix).argmin(axis=1))
