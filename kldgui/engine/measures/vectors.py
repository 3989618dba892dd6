"""Counts become vectors: probabilities with back-off, or tf-idf weights.

P(t, d) = β · tf(t, d) / Σ tf(·, d)   where t occurs in d, else ε
β = 1 − ε · (number of terms of the vocabulary that are not in d)
"""

from dataclasses import dataclass
from decimal import ROUND_DOWN, Context

import numpy as np
from scipy.sparse import csr_array

from kldgui.engine.numeric.arrays import Bools, Floats, Ints, Sparse
from kldgui.engine.numeric.matmul import membership
from kldgui.engine.numeric.ragged import bincount
from kldgui.errors import KldError

SMALLEST_EPSILON = 1e-300
"""Below this, a float no longer holds ε to full precision."""


@dataclass(frozen=True, eq=False)
class Vector:
    """One text's distribution. A text without terms gives the empty document: ε on every term."""

    probabilities: Floats
    """(V,) they sum to 1, except for the empty document."""
    seen: Bools
    """(V,) whether the term occurs in the text; the others have ε."""
    beta: float
    epsilon: float


@dataclass(frozen=True, eq=False)
class Space:
    """What all vectors of a collection share, so that a distance is the same wherever it is shown."""

    epsilon: float
    idf: Floats
    """(V,) ln(N / df); 0 for a term that no record holds."""
    limit: float | None = None
    """The limit that a refusal names, if ε is the user's and so is checked against each text."""

    @classmethod
    def of(cls, counts: Sparse, epsilon: float | None = None, limit: float | None = None) -> "Space":
        """The space of a collection's (N, V) counts. The default ε suits every record and every group."""
        records, size = counts.shape
        df = document_frequency(counts)
        idf = np.log(max(records, 1) / np.maximum(df, 1)) * (df > 0)
        if epsilon is None:
            return cls(0.1 / max(size, float(counts.data.sum(dtype=np.float64)), 1), idf)
        limit = limit or shared_limit(counts)
        _check_against(counts, epsilon, limit)
        return cls(epsilon, idf, limit)

    @property
    def size(self) -> int:
        """The number of terms in the vocabulary."""
        return len(self.idf)

    def betas(self, counts: Sparse) -> Floats:
        """(rows,) the probability that each text keeps for its own terms."""
        betas: Floats = 1 - self.epsilon * (self.size - np.diff(counts.indptr))
        return betas

    def probabilities(self, counts: Sparse) -> Sparse:
        """(rows, V) float64: P(t, d) of the terms that occur. The entries left out stand for ε."""
        if self.limit:
            _check_against(counts, self.epsilon, self.limit)
        return scale_rows(counts, self.betas(counts), row_sums(counts))

    def vector(self, counts: Sparse) -> Vector:
        """The full vector of one text's (1, V) counts."""
        counts = csr_array(counts.reshape(1, self.size))
        seen = np.zeros(self.size, bool)
        seen[counts.indices] = True
        probabilities = np.full(self.size, self.epsilon)
        probabilities[counts.indices] = self.probabilities(counts).data
        return Vector(probabilities, seen, float(self.betas(counts)[0]), self.epsilon)


def epsilon_limit(counts: Sparse) -> float:
    """The bound that ε must stay under for β to be positive and every seen term to be likelier than ε.

    For a text whose rarest term has the share s, and which lacks m terms, ε < (1 − ε·m)·s.
    """
    filled = has_terms(counts)
    if not filled.any():
        return 1 / max(int(counts.shape[1]), 1)
    rarest = np.minimum.reduceat(counts.data, counts.indptr[:-1][filled])
    absent = counts.shape[1] - np.diff(counts.indptr)[filled]
    return float(1 / (row_sums(counts)[filled] / rarest + absent).max())


def shared_limit(counts: Sparse) -> float:
    """A bound that serves any group of the rows: that of them all as one text, rounded down to two digits."""
    unseen = np.count_nonzero(document_frequency(counts) == 0)
    return _rounded_down(1 / max(float(counts.data.sum(dtype=np.float64)) + unseen, 1))


def check_epsilon(epsilon: float, limit: float) -> None:
    if not SMALLEST_EPSILON <= epsilon < limit:
        fault = "large: a term that a text lacks must be less likely than any that it has"
        raise KldError(
            f"ε = {epsilon:g} is too {fault if epsilon >= limit else 'small to compute with'}. "
            f"For these records, choose one below {limit:g}, or leave it automatic."
        )


def _check_against(counts: Sparse, epsilon: float, limit: float) -> None:
    own = epsilon_limit(counts)
    if not SMALLEST_EPSILON <= epsilon < own:
        check_epsilon(epsilon, min(limit, _rounded_down(own)))


def _rounded_down(value: float) -> float:
    return float(Context(2, ROUND_DOWN).create_decimal(repr(float(value))))


def tf_idf(tf: Sparse, idf: Floats) -> Sparse:
    """(rows, V) float64: tf · idf at unit length. A term whose idf is 0 is a stored zero."""
    return unit_rows(with_values(tf, tf.data * idf[tf.indices]))


def damped(counts: Sparse, weights: Floats | Bools | None = None) -> Sparse:
    """(N, V) float32: 1 + ln tf, times each term's weight."""
    amounts = 1 + np.log(counts.data, dtype=np.float32)
    if weights is not None:
        amounts *= weights.take(counts.indices)
    return with_values(counts, amounts)


def sum_groups(counts: Sparse, labels: Ints, count: int) -> Sparse:
    """(count, V) each group's rows added up. Rows labelled −1 belong to no group."""
    # Transposing twice sorts the indices in linear time.
    return (membership(labels, count) @ counts).tocsc().tocsr()


def document_frequency(counts: Sparse) -> Ints:
    """(V,) the number of rows that hold each term."""
    return bincount(counts.indices[: counts.nnz], counts.shape[1])


def has_terms(counts: Sparse) -> Bools:
    """(rows,) whether each text holds a term of the vocabulary, and so has a vector."""
    filled: Bools = np.diff(counts.indptr) > 0
    return filled


def row_sums(matrix: Sparse) -> Floats:
    """(rows,) float64, whatever the matrix's own precision."""
    sums: Floats = matrix @ np.ones(matrix.shape[1])
    return sums


def with_values(matrix: Sparse, values: Floats) -> Sparse:
    """A matrix with other values in the same places. It shares the index arrays."""
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def scale_rows(matrix: Sparse, times: Floats | float, over: Floats) -> Sparse:
    """Each row multiplied by `times / over`, in float64. Where `over` is 0 the row becomes zeros."""
    factors = np.divide(times, over, out=np.zeros(len(over)), where=over > 0)
    return with_values(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def unit_rows(matrix: Sparse) -> Sparse:
    """Each row at Euclidean length 1. A row of zeros stays as it is."""
    return scale_rows(matrix, 1.0, np.sqrt(row_sums(with_values(matrix, matrix.data**2))))
