"""Scores become confidences that come true as often as they say, by cross-validation on the labelled rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kldgui.engine.classify.confidence import SUREST, clumping, corrected, signs
from kldgui.engine.numeric.arrays import Bools, Floats, Ints, Sparse
from kldgui.engine.numeric.parallel import CELLS_A_SLICE
from kldgui.progress import SILENT, Progress

FOLDS = 5
ENOUGH = 1000
"""Calibration stops after the fold that brings this many held-out rows."""
SHOWN = 3
"""The number of best categories kept for each row."""
TRUST = 0.5
"""The weight of a held-out verdict against the prior: screened rows are the hard ones, not a fair sample."""
USUAL_ODDS = 0.035
"""The odds that a record of a review is relevant, before any verdict; give or take a factor of e."""
FIRST_SLOPE = 0.55
"""Log odds for each standard deviation of the scores, at one included row. It grows with their cube root."""
UNFORESEEN = 0.3
"""A verdict that n rows were given is wrong at least this often in n + 10, whatever the curve says."""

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


@dataclass(frozen=True, eq=False)
class Trial:
    """What a categoriser says of N rows, and of the examples that were held out from it."""

    best: Ints
    probabilities: Floats
    """Beside `best`: the first's share of the softmax, then each other's share of the rest."""
    fits_none: Bools
    classes: Ints
    signs: Floats
    clumped: float
    guess: float
    """The chance of being right without looking."""
    tried_probabilities: Floats
    tried_signs: Floats
    tried_wrong: Bools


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


def try_categories(
    learn: Learner,
    scores: Floats,
    classes: Ints,
    familiarity: Floats,
    walk: Sparse,
    noise: float = 1e-6,
    progress: Progress = SILENT,
) -> Trial:
    """Rank the categories by the `scores` that `learn` gives on all labels, and cross-validate it.

    `familiarity` (N,), from 0 to 1, flattens the scores of a row that is unlike the whole collection. A row
    fits none where no category is more likely than not, and it is claimed less than 19 in 20 examples are.
    Scores that spread less than `noise` are not magnified.
    """
    folds: list[tuple[Ints, Floats, Ints]] = []

    def noted(some: Ints, part: Progress) -> Floats:
        result = _standardised(learn(some, part), noise, part)
        folds.append((result.argmax(axis=1), leads(result, part.part(1, 1)) * familiarity, some))
        return result

    rows, tried = hold_out(noted, classes, enough=ENOUGH, progress=progress.part(0, 0.9))
    wrong = tried.argmax(axis=1) != classes[rows]
    tried = _flattened(tried, familiarity[rows])
    fair = np.isfinite(tried[np.arange(len(rows)), classes[rows]])
    sharpness = _sharpness(tried[fair], classes[rows[fair]], progress.part(0.9, 0.95))
    tried_signs = np.concatenate(
        [
            signs(first, sharpness * lead, some, walk)[rows[some[rows] < 0]]
            for first, lead, some in progress.part(0.95, 0.95).over(folds)
        ]
    )

    scores = _standardised(scores, noise, progress)
    ranks, softmaxes, claims = [], [], []
    for block in _blocks(scores, progress.part(0.95, 1)):
        ranks.append(np.argsort(-scores[block], axis=1, kind="stable")[:, :SHOWN])
        flat = _flattened(scores[block], familiarity[block])
        softmaxes.append(_probabilities(sharpness * flat, ranks[-1]))
        claims.append(flat.max(axis=1))
    best, probabilities, claim = np.concatenate(ranks), np.concatenate(softmaxes), np.concatenate(claims)
    least = np.quantile(tried[~wrong].max(axis=1) if (~wrong).sum() >= 10 else claim, 0.05)
    doubtful = 0.5 + 0.5 / scores.shape[1] ** 2
    lead = leads(np.take_along_axis(scores, best, axis=1)) * familiarity
    # An only example always fails when held out. Among many that is a warning; as the rule it says nothing.
    counted = fair | (fair.mean() > 0.5)
    return Trial(
        best,
        probabilities,
        (familiarity == 0) | ((claim < least) & (probabilities[:, 0] < doubtful)),
        classes,
        signs(best[:, 0], sharpness * lead, classes, walk),
        clumping(best[:, 0], classes, walk),
        1 / scores.shape[1],
        _softmax(sharpness * tried).max(axis=1)[counted],
        tried_signs[counted],
        wrong[counted],
    )


def suggest_categories(trial: Trial, weights: Sequence[float]) -> Suggestions:
    """The best category's confidence comes from its signs, and the others share the rest by the softmax."""
    total = len(trial.best)
    sure = corrected(
        np.vstack([trial.signs, trial.tried_signs]),
        weights,
        np.concatenate([trial.probabilities[:, 0], trial.tried_probabilities]),
        ~trial.tried_wrong,
        trial.classes,
        trial.clumped,
    )
    unseen = np.delete(sure, np.flatnonzero(trial.classes >= 0))
    sure = np.minimum(sure, np.quantile(unseen, 1 - SUREST) if len(unseen) else 1).clip(trial.guess)
    first = np.where(trial.fits_none, np.minimum(sure[:total], trial.probabilities[:, 0]), sure[:total])[
        :, None
    ]
    confidence = np.hstack([first, np.minimum(first, (1 - first) * trial.probabilities[:, 1:])])
    return Suggestions(trial.best, confidence, trial.fits_none, sure[total:], trial.tried_wrong)


def suggest_verdicts(
    learn: Callable[[Ints], Floats], scores: Floats, classes: Ints, progress: Progress = SILENT
) -> Suggestions:
    """Class 1 is relevant and class 0 is not.

    The chance is the mean of logistic curves of the (N,) scores, each weighed by how well it fits the
    held-out verdicts and a review in which relevant rows are rare.
    """

    from scipy.special import expit, logit

    def standardised(values: Floats) -> Floats:
        return np.asarray((values - values.mean()) / max(values.std(), 1e-6))

    scores = standardised(scores)
    excluded, included = np.bincount(classes[classes >= 0], minlength=2)
    rows: Ints = np.empty(0, np.int64)
    tried: Floats = np.empty(0, np.float32)
    if min(excluded, included) > 1:
        rows, tried = hold_out(
            lambda some, _: standardised(learn(some)), classes, enough=ENOUGH, progress=progress
        )
    # Among the hard rows the curve looks flatter than it is, so it may only be steeper than usual.
    usual = FIRST_SLOPE * np.clip(included, 1, 100) ** (1 / 3)
    slopes, shifts = (
        grid.ravel() for grid in np.meshgrid(usual * np.geomspace(1, 3, 8), np.linspace(-14, 6, 81))
    )

    def curves(values: Floats) -> Floats:
        return np.asarray(np.outer(slopes, values) + shifts[:, None])

    probabilities = expit(curves(np.quantile(scores, np.arange(0.005, 1, 0.01)))).mean(axis=1)
    beliefs = -0.5 * (np.log(slopes / usual) / 0.6) ** 2
    beliefs -= 0.5 * (logit(probabilities) - np.log(USUAL_ODDS)) ** 2
    sides = 2 * classes[rows] - 1
    for first in progress.part(1, 1).over(range(0, len(rows), 200)):
        some = slice(first, first + 200)
        beliefs -= TRUST * np.logaddexp(0, -sides[some] * curves(tried[some])).sum(axis=1)
    knots = np.linspace(scores.min(), scores.max(), 100)
    curve = _softmax(beliefs) @ expit(curves(knots))
    lowest, highest = UNFORESEEN / (10 + excluded), 1 - UNFORESEEN / (10 + included)

    def chances(values: Floats) -> Floats:
        relevant = np.interp(values, knots, curve).clip(lowest, highest)
        return np.column_stack([1 - relevant, relevant])

    both, tried = chances(scores), chances(tried)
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


def _sharpness(scores: Floats, classes: Ints, progress: Progress) -> float:
    """The factor at which the softmax of held-out scores best foretells their classes."""
    sharpnesses = np.geomspace(0.2, 20, 41)
    beliefs = -0.5 * (np.log(sharpnesses / 1.5) / 0.4) ** 2
    for place in progress.over(range(len(sharpnesses))):
        chances = _softmax(sharpnesses[place] * scores)[np.arange(len(classes)), classes]
        beliefs[place] += np.log(chances + 1e-4).sum()
    return float(_softmax(beliefs) @ sharpnesses)


def _probabilities(logits: Floats, best: Ints) -> Floats:
    softmax = _softmax(logits)
    probabilities = np.take_along_axis(softmax, best, axis=1)
    np.put_along_axis(softmax, best[:, :1], 0, axis=1)
    probabilities[:, 1:] /= np.maximum(softmax.sum(axis=1, keepdims=True), 1e-30)
    return probabilities


def _blocks(scores: Floats, progress: Progress) -> Iterator[slice]:
    step = max(1, CELLS_A_SLICE // scores.shape[1])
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
    from scipy.special import softmax

    return np.asarray(softmax(logits, axis=-1))
