"""A linear score for "this kind against the rest", whose parts add up.

The weights minimise ½‖w‖² + Σ cost · max(0, 1 − y·f)², by dual coordinate descent (Hsieh and others 2008).
The score is then averaged with those of the row's neighbours.
"""

from dataclasses import dataclass, field

import numpy as np

from kldgui.engine.classify.features import Features
from kldgui.engine.numeric.arrays import Bools, Floats, Ints, Sparse
from kldgui.engine.numeric.kernels import kernel
from kldgui.engine.numeric.matmul import unsigned

INTERCEPT_SCALING = 0.5
"""The squared size of the constant feature whose weight is the intercept."""
TOLERANCE = 0.05
"""Descent stops when the root mean square of the dual gradient is this small."""
MOST_PASSES = 20
SAFE = 0.5
"""A row this far beyond the margin is not looked at again. Less will do as the weights settle."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that is known of N rows before any label."""

    features: Features
    neighbourhoods: Floats
    """(N, D) float32. D may be 0."""
    walk: Sparse
    """(N, N), rows summing to 1."""
    query: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """The distinct terms that are said to be wanted."""


@dataclass(frozen=True, eq=False)
class Reasons:
    """A score in parts: `parts.sum() + small_words + details + neighbours + intercept`."""

    terms: Ints
    """The row's terms, from the most in favour to the most against."""
    parts: Floats
    """Each term's part. A pair's part is shared by its terms."""
    small_words: float
    """The part of stop words and numbers that stand beside no term."""
    details: float
    """The part of its journal, kind and subjects."""
    neighbours: float
    intercept: float
    score: float

    @property
    def own_words(self) -> float:
        return float(self.parts.sum()) + self.small_words


@dataclass(frozen=True, eq=False)
class Scorer:
    """Fitted weights. A score near 1 says "this kind", and one near −1 says "the rest"."""

    evidence: Evidence
    word_weights: Floats
    neighbourhood_weights: Floats
    intercept: float
    borrowed: Floats
    """(N,) float32: the share of each row's score that is the walk's mean."""

    def scores(self) -> Floats:
        """(N,) float32."""
        own = self._unmixed()
        return np.asarray(
            (1 - self.borrowed) * own + self.borrowed * (self.evidence.walk @ own) + self.intercept
        )

    def explain(self, row: int) -> Reasons:
        """The row's score in parts. What the walk's self-loop returns counts with the row's own words."""
        features, step = self.evidence.features, self.evidence.walk[[row]]
        own = features.words[[row]]
        others, borrowed = step.indices != row, float(self.borrowed[row])
        kept = 1 - borrowed * float(step.data[others].sum())
        parts = kept * own.data.astype(np.float64) * self.word_weights[own.indices]
        members = features.terms[own.indices]
        named = members >= 0
        sharers = named.sum(axis=1)
        terms, places = np.unique(members[named], return_inverse=True)
        totals = np.zeros(len(terms))
        np.add.at(totals, places, np.repeat(parts / np.maximum(sharers, 1), sharers))
        order = np.argsort(-totals, kind="stable")
        neighbours = kept * float(self.evidence.neighbourhoods[row] @ self.neighbourhood_weights)
        neighbours += borrowed * float(step.data[others] @ self._unmixed(step.indices[others]))
        score = float(parts.sum()) + neighbours + self.intercept
        detail = own.indices >= len(features.df) - features.details
        small_words, details = float(parts[(sharers == 0) & ~detail].sum()), float(parts[detail].sum())
        return Reasons(terms[order], totals[order], small_words, details, neighbours, self.intercept, score)

    def _unmixed(self, rows: Ints | None = None) -> Floats:
        words, around = self.evidence.features.words, self.evidence.neighbourhoods
        if rows is not None:
            words, around = words[rows], around[rows]
        # einsum, because BLAS would start threads of its own under each of ours.
        return np.asarray(words @ self.word_weights + np.einsum("ij,j", around, self.neighbourhood_weights))


def fit_scorer(
    evidence: Evidence,
    rows: Ints,
    positive: Bools,
    costs: Floats,
    *,
    borrowed: Floats | float,
    inverse_penalty: Floats | None = None,
    neighbourhood_inverse_penalty: float = 1.0,
) -> Scorer:
    """Fit the labelled `rows`, each with its cost of error. The order of the rows does not matter.

    `inverse_penalty` (F,) divides the penalty on each feature's weight; by default it is 1.
    """
    words = evidence.features.words
    # A fixed scramble: descent is slow through rows that come sorted by label.
    order = np.argsort(rows.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15))
    signs, costs = np.where(positive[order], 1.0, -1.0), costs[order].astype(np.float64)
    weights = np.zeros(words.shape[1], np.float32)
    around = np.zeros(evidence.neighbourhoods.shape[1], np.float32)
    intercept = _descend(
        *unsigned(words),
        words.data,
        evidence.neighbourhoods,
        rows[order].astype(np.int64),
        signs,
        0.5 / costs,
        np.ones(len(weights), np.float32)
        if inverse_penalty is None
        else inverse_penalty.astype(np.float32, copy=False),
        neighbourhood_inverse_penalty,
        float((signs * costs).sum() / costs.sum()),
        weights,
        around,
    )
    return Scorer(evidence, weights, around, intercept, np.full(words.shape[0], borrowed, np.float32))


@kernel(
    "f8(u4[::1], u4[::1], f4[::1], f4[:, ::1], i8[::1], f8[::1], f8[::1], f4[::1], f8, f8, f4[::1], f4[::1])",
    fastmath=True,
)
def _descend(
    starts: Ints,
    columns: Ints,
    values: Floats,
    dense: Floats,
    rows: Ints,
    signs: Floats,
    slack: Floats,
    inverse_penalty: Floats,
    dense_inverse_penalty: float,
    intercept: float,
    weights: Floats,
    dense_weights: Floats,
) -> float:
    """Fill in the weights, and return the intercept. Rows that lie far on their own side are passed over."""
    count = len(rows)
    duals, sizes, margins = np.zeros(count), np.zeros(count), np.zeros(count)
    state = 1
    order = np.arange(count)
    for sweep in range(MOST_PASSES):
        worst = 0.0
        for turn in range(count):
            state = state * 48271 % 2147483647
            other = turn + state % (count - turn)
            place = order[other]
            order[other], order[turn] = order[turn], place
            if sweep > 0 and duals[place] == 0 and margins[place] > SAFE / sweep:
                continue
            row = rows[place]
            start, stop = starts[row], starts[row + 1]
            own_columns, own_values = columns[start:stop], values[start:stop]
            score = np.float32(0)
            for entry in range(len(own_columns)):
                score += own_values[entry] * weights[own_columns[entry]]
            for axis in range(len(dense_weights)):
                score += dense[row, axis] * dense_weights[axis]
            margins[place] = signs[place] * (score + intercept) - 1 + slack[place] * duals[place]
            if duals[place] == 0 and margins[place] >= 0:
                continue
            worst += margins[place] ** 2
            if sizes[place] == 0:
                size = np.float32(0)
                for entry in range(len(own_columns)):
                    size += own_values[entry] * own_values[entry] * inverse_penalty[own_columns[entry]]
                sizes[place] = (
                    size
                    + (dense_inverse_penalty if len(dense_weights) else 0)
                    + INTERCEPT_SCALING
                    + slack[place]
                )
            change = max(-duals[place], -margins[place] / sizes[place])
            duals[place] += change
            step = np.float32(change * signs[place])
            dense_step = np.float32(change * signs[place] * dense_inverse_penalty)
            intercept += float(step) * INTERCEPT_SCALING
            for entry in range(len(own_columns)):
                weights[own_columns[entry]] += step * own_values[entry] * inverse_penalty[own_columns[entry]]
            for axis in range(len(dense_weights)):
                dense_weights[axis] += dense_step * dense[row, axis]
        if worst <= TOLERANCE**2 * np.count_nonzero(duals):
            break
    return intercept
