"""Scores become confidences that come true as often as they say, by cross-validation on the labelled rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from kldgui.engine.arrays import Bools, Floats, Ints
from kldgui.progress import SILENT, Progress

FOLDS = 5
ENOUGH = 1000
"""Calibration stops after the fold that brings this many held-out rows."""
SHOWN = 3
"""The number of best categories kept for each row."""
TRUST = 0.4
"""The weight of a held-out verdict against the prior: screened rows are the hard ones, not a fair sample."""
_CELLS_AT_ONCE = 500_000

Learner = Callable[[Ints, Progress], Floats]
"""From (N,) classes, −1 for no label, to (N, C) scores: highest is best, −inf is out of the question."""


@dataclass(frozen=True, eq=False)
class Suggestions:
    """The best classes for N rows, and how the same method did on labelled rows that it had not seen."""

    best: Ints
    """(N, up to SHOWN), best first."""
    confidence: Floats
    """Beside `best`: the chance of being right."""
    fits_none: Bools
    """(N,)"""
    tried_confidence: Floats
    """The confidence in each held-out row's best class."""
    tried_wrong: Bools

    def errors(self, threshold: float) -> tuple[int, int]:
        """Of the held-out rows that were at least this sure: how many were wrong, and how many there were."""
        sure = self.tried_confidence >= threshold
        return int(self.tried_wrong[sure].sum()), int(sure.sum())


def hold_out(
    learn: Learner, classes: Ints, *, enough: float = np.inf, progress: Progress = SILENT
) -> tuple[Ints, Floats]:
    """Labelled rows, and their scores from a learner that did not see them. The folds are stratified."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(classes >= 0))
    rows = rows[np.argsort(classes[rows], kind="stable")]
    folds = [rows[fold::FOLDS] for fold in range(min(FOLDS, len(rows)))]
    folds = folds[: int(min(FOLDS, np.ceil(enough / len(folds[0]))))]
    scores = []
    for number, fold in enumerate(folds):
        rest = classes.copy()
        rest[fold] = -1
        scores.append(learn(rest, progress.part(number / len(folds), (number + 1) / len(folds)))[fold])
    return np.concatenate(folds), np.concatenate(scores)


def suggest_categories(
    learn: Learner,
    scores: Floats,
    classes: Ints,
    familiarity: Floats,
    noise: float = 1e-6,
    progress: Progress = SILENT,
) -> Suggestions:
    """Confidence is the softmax of the `scores` that `learn` gives on all labels, at one fitted sharpness.

    `familiarity` (N,), from 0 to 1, flattens the scores of a row that is unlike the whole collection. A row
    fits none where no category is more likely than not, and it is claimed less than 19 in 20 examples are.
    Scores that spread less than `noise` are not magnified.
    """
    rows, tried = hold_out(
        lambda some, part: _standardised(learn(some, part), noise, part),
        classes,
        enough=ENOUGH,
        progress=progress.part(0, 0.9),
    )
    wrong = tried.argmax(axis=1) != classes[rows]
    tried = _flattened(tried, familiarity[rows])
    fair = np.isfinite(tried[np.arange(len(rows)), classes[rows]])
    sharpnesses = np.geomspace(0.2, 20, 41)
    beliefs = -0.5 * (np.log(sharpnesses / 1.5) / 0.4) ** 2
    for place in progress.part(0.9, 0.95).over(range(len(sharpnesses))):
        chances = _softmax(sharpnesses[place] * tried[fair])[np.arange(fair.sum()), classes[rows[fair]]]
        beliefs[place] += np.log(chances + 1e-4).sum()
    sharpness = float(_softmax(beliefs) @ sharpnesses)

    scores = _standardised(scores, noise, progress)
    best, confidence, claims = [], [], []
    for block in _blocks(scores, progress.part(0.95, 1)):
        best.append(np.argsort(-scores[block], axis=1, kind="stable")[:, :SHOWN])
        flat = _flattened(scores[block], familiarity[block])
        confidence.append(np.take_along_axis(_softmax(sharpness * flat), best[-1], axis=1))
        claims.append(flat.max(axis=1))
    sure, claim = np.concatenate(confidence), np.concatenate(claims)
    least = np.quantile(tried[~wrong].max(axis=1) if (~wrong).sum() >= 10 else claim, 0.05)
    doubtful = 0.5 + 0.5 / scores.shape[1] ** 2
    fits_none = (familiarity == 0) | ((claim < least) & (sure[:, 0] < doubtful))
    return Suggestions(np.concatenate(best), sure, fits_none, _softmax(sharpness * tried).max(axis=1), wrong)


def suggest_verdicts(
    learn: Callable[[Ints], Floats], scores: Floats, classes: Ints, progress: Progress = SILENT
) -> Suggestions:
    """Class 1 is relevant and class 0 is not. The chance is a logistic curve of the (N,) scores."""

    def standardised(values: Floats) -> Floats:
        return np.asarray((values - values.mean()) / max(values.std(), 1e-6))

    rows: Ints = np.empty(0, np.int64)
    tried: Floats = np.empty(0, np.float32)
    if np.bincount(classes[classes >= 0], minlength=2).min() > 1:
        rows, tried = hold_out(
            lambda some, _: standardised(learn(some)), classes, enough=ENOUGH, progress=progress
        )
    signs = 2 * classes[rows] - 1
    # Among the hard rows the curve looks flatter than it is, so it may only be steeper than usual.
    slopes, shifts = (grid.ravel() for grid in np.meshgrid(np.geomspace(1.4, 8, 20), np.linspace(-9, 4, 40)))
    beliefs = -0.5 * (np.log(slopes / 1.5) / 0.6) ** 2 - 0.5 * ((shifts + 3.75) / 1.2) ** 2
    for first in progress.part(1, 1).over(range(0, len(rows), 200)):
        some = slice(first, first + 200)
        beliefs -= TRUST * np.logaddexp(
            0, -signs[some] * (np.outer(slopes, tried[some]) + shifts[:, None])
        ).sum(axis=1)
    slope, shift = _softmax(beliefs) @ slopes, _softmax(beliefs) @ shifts

    def chances(values: Floats) -> Floats:
        return _softmax(np.column_stack([np.zeros(len(values)), slope * values + shift]))

    both, tried = chances(standardised(scores)), chances(tried)
    best = np.argsort(-both, axis=1)
    return Suggestions(
        best,
        np.take_along_axis(both, best, axis=1),
        np.zeros(len(best), bool),
        tried.max(axis=1),
        tried.argmax(axis=1) != classes[rows],
    )


def leads(scores: Floats, progress: Progress = SILENT) -> Floats:
    """(N,) how far each row's best score is ahead of its second; 0 where it has no two."""
    result = np.zeros(len(scores))
    for block in _blocks(scores, progress):
        second, first = np.partition(scores[block], -2, axis=1)[:, -2:].T
        np.subtract(first, second, out=result[block], where=np.isfinite(second))
    return result


def _blocks(scores: Floats, progress: Progress) -> Iterator[slice]:
    step = max(1, _CELLS_AT_ONCE // scores.shape[1])
    return (slice(first, first + step) for first in progress.over(range(0, len(scores), step)))


def _standardised(scores: Floats, noise: float, progress: Progress) -> Floats:
    """Each row less its mean, all over their common spread, which makes learners and folds comparable."""
    result, squares, cells = np.empty(scores.shape, np.float32), 0.0, 0
    for block in _blocks(scores, progress.part(1, 1)):
        known = np.isfinite(scores[block])
        values = np.where(known, scores[block], 0)
        values -= known * (values.sum(axis=1) / np.maximum(known.sum(axis=1), 1))[:, None]
        squares, cells = squares + float((values**2).sum()), cells + int(known.sum())
        result[block] = np.where(known | ~known.any(axis=1, keepdims=True), values, -np.inf)
    result /= max((squares / max(cells, 1)) ** 0.5, noise)
    return result


def _flattened(scores: Floats, familiarity: Floats) -> Floats:
    return np.asarray(scores * np.maximum(familiarity, 1e-6, dtype=np.float32)[:, None])


def _softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))
