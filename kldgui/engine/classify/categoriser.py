"""The recommended categoriser: one score for each category against the rest."""

import numpy as np

from kldgui.engine.classify.linear_svm import Evidence, Scorer, fit_scorer
from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.engine.numeric.parallel import in_slices
from kldgui.progress import SILENT, Progress

COST = 0.7
FADING = 10
"""With this many examples a category, the neighbours count half as much as at the start."""
EXAMPLE_BORROWS = 0.5
"""The most that an example takes from its neighbours. With more, two examples could swap categories."""


def fit_category(evidence: Evidence, classes: Ints, category: int) -> Scorer:
    """Learn one category from (N,) classes, in which −1 is no label.

    A row's cost falls with the root of its category's size, so that small categories are not drowned.
    """
    rows = np.flatnonzero(classes >= 0)
    sizes = np.bincount(classes[rows])
    costs = sizes[classes[rows]] ** -0.5
    scarcity = FADING / (FADING + len(rows) / np.count_nonzero(sizes))
    return fit_scorer(
        evidence,
        rows,
        classes[rows] == category,
        COST * costs / costs.mean(),
        borrowed=np.where(classes < 0, scarcity, min(scarcity, EXAMPLE_BORROWS)),
        neighbourhood_inverse_penalty=scarcity,
    )


def one_vs_rest(evidence: Evidence, classes: Ints, count: int, progress: Progress = SILENT) -> Floats:
    """(N, count) float32, highest for the category suggested; −inf for one without examples."""
    scores = np.full((len(classes), count), -np.inf, np.float32)
    known = np.unique(classes[classes >= 0])

    def score(place: int, _: int) -> None:
        scores[:, known[place]] = fit_category(evidence, classes, known[place]).scores()

    in_slices(len(known), 1, score, progress)
    return scores
