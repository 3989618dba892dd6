"""The measures, in nats, by the four-case identity over an inverted index.

Every measure is a sum over terms of some f(p, q), and every absent term has the same floor b (ε, or 0 for
tf-idf). A term in neither text gives f(b, b) = 0, so

    D(P, Q) = Σ_{t in P} f(P, b) + Σ_{t in Q} f(b, Q) + Σ_{t in both} [f(P, Q) − f(P, b) − f(b, Q)]

Only the last sum costs anything per pair of texts.
"""

from functools import reduce
from typing import Any

import numpy as np

from kldgui.engine.measures.vectors import Space, document_frequency, has_terms, row_sums, tf_idf, with_values
from kldgui.engine.numeric.arrays import Floats, Ints, Sparse
from kldgui.engine.numeric.kernels import kernel, subroutine
from kldgui.engine.numeric.parallel import CELLS_A_SLICE, in_slices
from kldgui.errors import KldError
from kldgui.progress import SILENT, Progress

KL, REVERSE_KL, JEFFREYS, JENSEN_SHANNON, COSINE = range(5)

FORMS = {
    "kl": (KL,),
    "jeffreys": (JEFFREYS,),
    "jensen-shannon": (JENSEN_SHANNON,),
    "max": (KL, REVERSE_KL),
    "cosine": (COSINE,),
}
"""The per-term formulas behind each measure. Where there are several, the measure is the greater sum."""

MEASURES = tuple(FORMS)

_ROUNDING = 1e-12
"""What is left of the first two sums, when the third cancels them, counts as 0 below this share."""
_STEPS_A_SLICE = 2_000_000


@subroutine
def _part(form: int, p: Any, q: Any, log_p: Any, log_q: Any) -> Any:
    """f(p, q), for numbers or arrays. The logarithms are passed in because each serves many pairs."""
    if form == KL:
        return p * (log_p - log_q)
    if form == REVERSE_KL:
        return q * (log_q - log_p)
    if form == JEFFREYS:
        return (p - q) * (log_p - log_q)
    if form == JENSEN_SHANNON:
        log_middle = np.log((p + q) / 2)
        return (p * (log_p - log_middle) + q * (log_q - log_middle)) / 2
    # Between vectors of unit length, these add up to 1 − cosine.
    return (p - q) * (p - q) / 2


def term_parts(form: int, p: Floats | float, q: Floats | float) -> Floats:
    """Each term's part f(p, q) of a sum. Zeros follow the limits: 0·ln 0 = 0, and p·ln(p / 0) = ∞."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        parts: Floats = np.asarray(_part(form, p, q, np.log(p), np.log(q)))
        if (undefined := np.isnan(parts)).any():
            limits = _part(form, p, q, np.nan_to_num(np.log(p)), np.nan_to_num(np.log(q)))
            return np.where(undefined, np.where(np.isnan(limits), 0, limits), parts)
    return parts


def greatest_parts(measure: str, p: Floats, q: Floats) -> Floats:
    """Each term's part of D(p‖q), between two full vectors."""
    return max((term_parts(form, p, q) for form in FORMS[measure]), key=np.sum)


def is_symmetric(measure: str) -> bool:
    p, q = np.array([0.7, 0.2, 0.1]), np.array([0.25, 0.35, 0.4])
    return bool(np.isclose(greatest_parts(measure, p, q).sum(), greatest_parts(measure, q, p).sum()))


SYMMETRIC_MEASURES = tuple(filter(is_symmetric, MEASURES))


def dense_distances(
    p: Floats, q: Floats, near: Floats, measure: str, unit: float, progress: Progress = SILENT
) -> Floats:
    """(rows of p, rows of q) float32: D(p‖q) / unit, between positive distributions that lie `near` one."""
    # KL between all pairs is one matrix product, where a sum of each term's part is far slower.
    by_product = {KL, REVERSE_KL, JEFFREYS}.issuperset(FORMS[measure])
    log_p, log_q = np.log(p / near), np.log(q / near)
    own_p, own_q = (p * log_p).sum(axis=1)[:, None], (q * log_q).sum(axis=1)
    square = np.empty((len(p), len(q)), np.float32)

    def total(form: int, run: slice) -> Any:
        if not by_product:
            return term_parts(form, p[run, None], q).sum(axis=2)
        if form == JEFFREYS:
            return total(KL, run) + total(REVERSE_KL, run)
        return own_p[run] - p[run] @ log_q.T if form == KL else own_q - log_p[run] @ q.T

    def fill(start: int, stop: int) -> None:
        sums = reduce(np.maximum, (total(form, slice(start, stop)) for form in FORMS[measure]))
        np.maximum(sums / unit, 0, out=square[start:stop])

    in_slices(len(p), CELLS_A_SLICE // (len(q) if by_product else q.size), fill, progress)
    return square


def coordinates(space: Space, counts: Sparse, measure: str) -> tuple[Sparse, float]:
    """The vectors that a measure compares: the (rows, V) values of the seen terms, and the others' floor."""
    if measure not in FORMS:
        raise KldError(f"There is no measure called “{measure}”. Choose one of {', '.join(MEASURES)}.")
    if measure == "cosine":
        return tf_idf(counts, space.idf), 0.0
    return space.probabilities(counts), space.epsilon


class Index:
    """Vectors listed by term, ready to be the Q of many distances."""

    def __init__(self, columns: Sparse, floor: float, measure: str, progress: Progress = SILENT) -> None:
        progress.check()
        self._floor = floor
        self._measure = measure
        self._filled = has_terms(columns)
        self._weighted = row_sums(columns) > 0
        self._postings = columns.T.tocsr()
        progress.check()
        values = self._postings.data
        self._logs = np.log(values) if floor else values
        self._alone = {form: term_parts(form, floor, values) for form in FORMS[measure]}
        progress.check()
        self._from_empty = {
            form: np.ones(columns.shape[1]) @ with_values(self._postings, parts)
            for form, parts in self._alone.items()
        }

    def rows_a_slice(self, rows: Sparse) -> int:
        """How many of these rows to measure at a time, so that a slice takes some 20 ms."""
        shared = float(document_frequency(rows) @ np.diff(self._postings.indptr))
        steps_a_row = (shared + 8 * rows.nnz) / max(rows.shape[0], 1) + len(self._filled)
        return int(_STEPS_A_SLICE / (steps_a_row + 1)) + 1

    def distances(self, rows: Sparse, start: int, stop: int, first: int = 0) -> Floats:
        """D(row‖column) for the rows from `start` to `stop`, and the columns from `first` on."""
        bounds = rows.indptr[start : stop + 1]
        block = reduce(np.maximum, (self._sum(form, rows, bounds, first) for form in FORMS[self._measure]))
        if self._measure == "cosine":
            # A vector without weight has cosine 0 with any other, but its half of the sum is missing.
            block[(row_sums(rows[start:stop]) > 0)[:, None] != self._weighted[first:]] = 1
        block[np.diff(bounds) == 0] = np.nan
        block[:, ~self._filled[first:]] = np.nan
        return block

    def _sum(self, form: int, rows: Sparse, bounds: Ints, first: int) -> Floats:
        block = np.zeros((len(bounds) - 1, len(self._filled) - first))
        index = (self._postings.indptr, self._postings.indices, self._postings.data, self._logs)
        alone, from_empty = self._alone[form], self._from_empty[form]
        _add_up(form, self._floor, bounds, rows.indices, rows.data, *index, alone, from_empty, block)
        return block


def distances(
    space: Space, rows: Sparse, columns: Sparse, measure: str, progress: Progress = SILENT
) -> Floats:
    """(rows, columns) float64: D(row‖column) between texts' counts; NaN for a text without terms.

    No distance is negative, and texts with the same vector are exactly 0 apart. Pass the same object twice
    for a square matrix: a symmetric measure then takes half the time, and is exactly symmetric.
    """
    vectors, floor = coordinates(space, rows, measure)
    others = vectors if columns is rows else coordinates(space, columns, measure)[0]
    index = Index(others, floor, measure, progress)
    mirrored = columns is rows and is_symmetric(measure)
    matrix = np.empty((rows.shape[0], columns.shape[0]))

    def fill(start: int, stop: int) -> None:
        if mirrored:
            block = index.distances(vectors, start, stop, first=start)
            matrix[start:stop, start:] = block
            matrix[stop:, start:stop] = block[:, stop - start :].T
        else:
            matrix[start:stop] = index.distances(vectors, start, stop)

    in_slices(rows.shape[0], index.rows_a_slice(vectors), fill, progress)
    return matrix


def distances_to_empty(space: Space, counts: Sparse) -> Floats:
    """(rows,) each text's Jeffreys distance to the empty document, which is ε on every term."""
    vectors = space.probabilities(counts)
    return row_sums(with_values(vectors, term_parts(JEFFREYS, vectors.data, space.epsilon)))


@kernel(
    "void(i8, f8, i4[::1], i4[::1], f8[::1],"
    " i4[::1], i4[::1], f8[::1], f8[::1], f8[::1], f8[::1], f8[:, ::1])"
)
def _add_up(
    form: int,
    floor: float,
    bounds: Ints,
    terms: Ints,
    values: Floats,
    posting_bounds: Ints,
    postings: Ints,
    posting_values: Floats,
    posting_logs: Floats,
    posting_alone: Floats,
    column_from_empty: Floats,
    block: Floats,
) -> None:
    """Fill a block of zeros with the identity's three sums. It covers the last of the index's columns."""
    first = len(column_from_empty) - block.shape[1]
    log_floor = np.log(floor)
    for row in range(len(block)):
        sums = block[row]
        row_to_empty = 0.0
        for entry in range(bounds[row], bounds[row + 1]):
            term, p = terms[entry], values[entry]
            log_p = np.log(p)
            alone = _part(form, p, floor, log_p, log_floor)
            row_to_empty += alone
            start, stop = posting_bounds[term], posting_bounds[term + 1]
            if first:
                start += np.searchsorted(postings[start:stop], first)
            # Slices and an unsigned index spare the inner loop its checks for negative indices.
            qs, log_qs, q_alone = (
                posting_values[start:stop],
                posting_logs[start:stop],
                posting_alone[start:stop],
            )
            columns = postings[start:stop]
            for place in range(len(qs)):
                both = _part(form, p, qs[place], log_p, log_qs[place])
                sums[np.uint32(columns[place] - first)] += both - (alone + q_alone[place])
        for column in range(len(sums)):
            unshared = row_to_empty + column_from_empty[first + column]
            distance = unshared + sums[column]
            sums[column] = distance if distance > _ROUNDING * abs(unshared) else 0.0
