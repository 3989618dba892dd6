"""Which records have the same counts, and whether there is anything to cluster."""

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Ints, Sparse
from kldgui.errors import KldError


def find_originals(counts: Sparse, usable: Bools) -> Ints:
    """(N,) for each usable row the first usable row with the same counts; −1 for the others."""
    rows = np.flatnonzero(usable)
    # Two random sums of a row are its fingerprint, of some 100 bits.
    sums = counts @ np.random.default_rng(0).random((counts.shape[1], 2))
    _, firsts, kinds = np.unique(sums[rows, 0] + 1j * sums[rows, 1], return_index=True, return_inverse=True)
    originals = np.full(len(usable), -1)
    originals[rows] = rows[firsts][kinds]
    return originals


def distinct(originals: Ints) -> Ints:
    """The rows that are their own originals."""
    return np.flatnonzero(originals == np.arange(len(originals)))


def check_variety(originals: Ints) -> None:
    """Say why these records make no tree, unless at least two usable ones differ."""
    if len(originals) < 2:
        raise KldError("Clustering needs at least two different records. Add more records.")
    if np.count_nonzero(originals >= 0) < 2:
        raise KldError(
            "These records share no words, apart from stop words and ignored words. "
            "Add more records, keep more terms, or check the language."
        )
    if len(distinct(originals)) < 2:
        raise KldError("These records all have the same terms. Add different records, or keep more terms.")
