"""From evidence to the chance that an indexer would give a text a subject.

A small network, fitted on other collections, gives the log odds. Where enough texts are indexed, a logistic
regression adapts them to the habits of this collection's indexers.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.engine.numeric.ragged import run_offsets
from kldgui.engine.numeric.weights import fitted
from kldgui.engine.subjects.evidence import Evidence, Indexing, Pairs, Texts, best_of_rows
from kldgui.progress import SILENT, Progress

MOST_SUGGESTIONS = 30
_ROWS_AT_ONCE = 1000
_FOLDS = 4
_FEWEST_EXAMPLES, _MOST_EXAMPLES = 20, 600
_HOPELESS = -5.5
"""Candidates with lower log odds teach little, and are most."""
_PENALTY = 20.0

Network = Mapping[str, Mapping[str, float]]
"""For each hidden unit, its weight for each feature, its "intercept" and its "output" weight."""
Habits = Sequence[Floats | None]
"""Every fourth text is in one fold, whose correction is learnt as if none of the fold had any subject."""


class Suggestions(NamedTuple):
    """By row, likeliest first."""

    offsets: Ints
    subjects: Ints
    chances: Floats


def learn_habits(
    texts: Texts, indexing: Indexing, network: Network | None = None, progress: Progress = SILENT
) -> Habits:
    folds = np.arange(len(texts.tokens)) % _FOLDS
    return [
        _habits(texts, indexing.without(folds == fold), network or fitted("subjects"), step)
        for fold, step in enumerate(progress.steps(_FOLDS))
    ]


def suggest(
    evidence: Evidence, habits: Habits, network: Network | None = None, progress: Progress = SILENT
) -> Suggestions:
    """Every text's likeliest subjects."""
    network, size = network or fitted("subjects"), len(evidence.texts.tokens)
    parts = []
    for first in progress.over(range(0, size, _ROWS_AT_ONCE)):
        pairs = evidence.of_rows(
            np.arange(first, min(size, first + _ROWS_AT_ONCE)), Progress(stop=progress.stop)
        )
        inputs, odds = _layers(pairs, network)
        for fold, weights in enumerate(habits):
            if weights is not None:
                odds += (weights.astype(np.float32) @ inputs) * (pairs.rows % _FOLDS == fold)
        chances = _chances(odds + evidence.refusals(pairs.rows, pairs.subjects)).astype(np.float32)
        best = best_of_rows(pairs.rows, chances, MOST_SUGGESTIONS)
        parts.append((pairs.rows[best], pairs.subjects[best], np.maximum(chances[best], 1e-6)))
    rows, subjects, chances = map(np.concatenate, zip(*parts, strict=True))
    return Suggestions(run_offsets(rows, size), subjects, chances)


def _chances(odds: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -odds)))


def _layers(pairs: Pairs, network: Network) -> tuple[Floats, Floats]:
    """(inputs, pairs) the features, a constant and the hidden units; and each pair's log odds."""
    features = np.array([*pairs.features.values(), np.ones(len(pairs.rows))], np.float32)
    names = (*pairs.features, "intercept", "output")
    weights = np.array([[unit[name] for name in names] for unit in network.values()], np.float32)
    hidden = np.maximum(weights[:, :-1] @ features, 0)
    return np.vstack([features, hidden]), weights[:, -1] @ hidden


def _habits(texts: Texts, indexing: Indexing, network: Network, progress: Progress) -> Floats | None:
    """The weights of `_layers`' inputs that best correct the log odds of the indexed texts."""
    examples = np.flatnonzero(indexing.complete)
    if len(examples) < _FEWEST_EXAMPLES:
        return None
    examples = examples[np.linspace(0, len(examples) - 1, min(len(examples), _MOST_EXAMPLES), dtype=int)]
    others = Evidence(texts, indexing, progress.part(0, 0.4))
    pairs = others.of_rows(examples, progress.part(0.4, 0.9))
    inputs, odds = _layers(pairs, network)
    some = odds > _HOPELESS
    inputs, odds, right = (
        inputs[:, some].astype(float),
        odds[some],
        others.has(pairs.rows, pairs.subjects)[some],
    )

    def loss(weights: Floats) -> float:
        total = odds + weights @ inputs
        return float(np.logaddexp(0, total).sum() - total[right].sum() + _PENALTY / 2 * weights @ weights)

    weights = np.zeros(len(inputs))
    for _ in range(6):
        progress.check()
        chances, before = _chances(odds + weights @ inputs), loss(weights)
        scaled = inputs * np.sqrt(chances * (1 - chances))
        curvature = scaled @ scaled.T + _PENALTY * np.eye(len(weights))
        step = np.linalg.solve(curvature, inputs @ (right - chances) - _PENALTY * weights)
        while loss(weights + step) > before + 1e-6:
            step /= 2
        weights += step
    return weights
