"""A distance opened into its terms."""

from dataclasses import dataclass

import numpy as np

from kldgui.engine.measures.divergence import coordinates, greatest_parts
from kldgui.engine.measures.vectors import Space
from kldgui.engine.numeric.arrays import Floats, Ints, Sparse

BOTH, ONLY_P, ONLY_Q, NEITHER = range(4)


@dataclass(frozen=True, eq=False)
class Explanation:
    """Each term's part of D(P‖Q). Under `max` the parts are those of the greater direction."""

    parts: Floats
    """(V,) they add up to the distance. Only `kl` and `max` have negative ones."""
    cases: Ints
    """(V,) where the term occurs: `BOTH`, `ONLY_P`, `ONLY_Q` or `NEITHER`."""
    distance: float

    @property
    def case_sums(self) -> Floats:
        """(4,) the parts added up within each case."""
        return np.bincount(self.cases, self.parts, minlength=4).astype(np.float64)


def explain(space: Space, p: Sparse, q: Sparse, measure: str) -> Explanation:
    """Compare two texts' (1, V) counts. A text without terms stands for the empty document."""
    values = np.empty((2, space.size))
    absent = np.ones((2, space.size), bool)
    for side, counts in enumerate([p, q]):
        seen, floor = coordinates(space, counts.reshape(1, space.size).tocsr(), measure)
        values[side] = floor
        values[side, seen.indices] = seen.data
        absent[side, seen.indices] = False
    cases = ONLY_Q * absent[0] + ONLY_P * absent[1]
    parts = greatest_parts(measure, values[0], values[1])
    if measure == "cosine" and values[0].any() != values[1].any():
        # The cosine with a vector without weight is 0, so the other text's terms carry the whole distance.
        parts = 2 * parts
    return Explanation(parts, cases, float(parts.sum()))
