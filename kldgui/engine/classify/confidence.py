"""The chance that a suggested category is right.

A few examples cannot test a categoriser, but the unlabelled rows say much: where categories are real and
were learnt, similar rows get the same one. Such signs give a first estimate, which the held-out examples
correct as far as their number allows.
"""

from collections.abc import Sequence

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Floats, Ints, Sparse
from kldgui.engine.numeric.ragged import run_owners
from kldgui.engine.numeric.weights import fitted

WEIGHTS = {method: list(weights.values()) for method, weights in fitted("confidence").items()}
"""Each categoriser's log odds for each of the `signs`."""
LEEWAY = np.array([0.3, 0.3, 0.1, 0.15])
"""The prior spread of corrections by a constant, the row's agreement, the first estimate, the softmax."""
MANY = 300
"""This many held-out rows double the leeway and halve the doubt, so that they have the last word."""
CLUMPED = 0.05
"""The `clumping` that halves the leeway."""
DOUBT, CLUMPED_DOUBT = 0.6, 7.0
"""The log odds given up at one example a category, and further if all their neighbours are examples."""
SUREST = 0.05
"""This share of the rows is surest, and equally sure: a few that stand out are mostly oddities."""


def signs(best: Ints, leads: Floats, classes: Ints, walk: Sparse) -> Floats:
    """(N, 6) what speaks for each row's `best` category, which `leads` the second by these log odds.

    They are: 1; the lead of the neighbours that agree, times the collection's agreement; the row's agreement;
    1 over the number of categories; the log of the category's examples over the mean; the row's lead, times
    its category's agreement. Agreement is the share of neighbours with the same category, beyond chance.
    """
    total, known = len(best), np.bincount(classes[classes >= 0], minlength=best.max() + 1)
    kinds = int(np.count_nonzero(known))
    clear = np.tanh(leads / 3)
    rows, others, weights = _edges(walk)
    weights = weights * (best[rows] == best[others])
    agreed, backed = np.bincount(rows, weights, total), np.bincount(rows, weights * clear[others], total)
    sizes = np.bincount(best)[best]
    chance = sizes / total

    def beyond(share: Floats | Ints, by_chance: Floats) -> Floats:
        return np.asarray((share - by_chance) / np.maximum(1 - by_chance, 0.05))

    return np.column_stack(
        [
            np.ones(total),
            backed * beyond(agreed.mean(keepdims=True), chance.mean(keepdims=True)),
            beyond(agreed, chance),
            np.full(total, 1 / max(kinds, 2)),
            np.log(np.maximum(known[best], 1) * max(kinds, 1) / max(known.sum(), 1)),
            clear * beyond(np.bincount(best, agreed)[best] / sizes, chance),
        ]
    )


def clumping(best: Ints, classes: Ints, walk: Sparse) -> float:
    """The share of the examples' neighbours that are examples too, beyond what a fair sample would have."""
    examples = classes >= 0
    rows, others, weights = _edges(walk)
    others, weights = others[examples[rows]], weights[examples[rows]]
    placed = np.where(examples, classes, best)
    labelled = np.bincount(placed, examples) / np.maximum(np.bincount(placed), 1)
    return max(0.0, float(weights @ (examples[others] - labelled[placed[others]]) / examples.sum()))


def corrected(
    signs: Floats, weights: Sequence[float], softmax: Floats, right: Bools, classes: Ints, clumped: float
) -> Floats:
    """The chances of rows with these signs, of which the last `len(right)` are held-out examples.

    Examples that are `clumped` foretell each other better than the rest, so they correct less. What stays
    in doubt is taken off: like a standard error, it falls with the root of a category's examples.
    """
    from scipy.special import expit, logit

    first = signs @ np.asarray(weights)
    softmax, tried = softmax.clip(1e-3, 1 - 1e-3), slice(len(first) - len(right), None)
    parts = np.column_stack([signs[:, 0], signs[:, 2], first, logit(softmax)])
    tested, known = 1 + len(right) / MANY, np.bincount(classes[classes >= 0])
    correction = logistic_fit(parts[tried], right, first[tried], LEEWAY * tested / (1 + clumped / CLUMPED))
    doubt = np.mean(known[known > 0] ** -0.5) * (DOUBT + CLUMPED_DOUBT * clumped) / tested
    return np.asarray(expit(first + parts @ correction - doubt))


def logistic_fit(parts: Floats, right: Bools, offsets: Floats, spreads: Floats) -> Floats:
    """The likeliest weights of a logistic regression, under normal priors around 0 with these `spreads`."""
    from scipy.special import expit

    weights, precision = np.zeros(len(spreads)), np.diag(spreads**-2.0)
    for _ in range(100):
        logits = offsets + parts @ weights
        # The curvature of Jaakkola and Jordan's bound, with which no step overshoots.
        sizes = np.maximum(abs(logits), 1e-6)
        curvature = (parts.T * (np.tanh(sizes / 2) / (2 * sizes))) @ parts + precision
        step = np.linalg.solve(curvature, parts.T @ (right - expit(logits)) - precision @ weights)
        weights += step
        if abs(step).max() < 1e-4:
            break
    return weights


def _edges(walk: Sparse) -> tuple[Ints, Ints, Floats]:
    """From, to and weight, without self-loops. A row's weights sum to 1, if it has any."""
    rows = run_owners(walk.indptr)
    weights = walk.data * (rows != walk.indices)
    return rows, walk.indices, weights / np.maximum(np.bincount(rows, weights, walk.shape[0]), 1e-9)[rows]
