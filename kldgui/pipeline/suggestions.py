"""Stages that suggest a category for each row, learnt from the rows that have one."""

from dataclasses import dataclass

import numpy as np

from kldgui.engine.classify.bigi import category_distances
from kldgui.engine.classify.calibration import (
    Learner,
    Suggestions,
    Trial,
    hold_out,
    suggest_categories,
    try_categories,
)
from kldgui.engine.classify.categoriser import fit_category, one_vs_rest
from kldgui.engine.classify.confidence import WEIGHTS
from kldgui.engine.classify.features import familiarity, find_features, neighbourhoods
from kldgui.engine.classify.linear_svm import TOLERANCE, Evidence, Scorer
from kldgui.engine.measures.vectors import has_terms, sum_groups
from kldgui.engine.numeric.arrays import Bools, Floats, Ints
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import categories, collection
from kldgui.pipeline.stages import neighbours, space, terms, vocabulary
from kldgui.progress import Progress

MAX_CATEGORIES = 2000
MAX_SCORES = 200_000_000
"""Records times categories."""


@dataclass(frozen=True, eq=False)
class Categorized:
    suggested: list[str]
    """Each row's best category; empty for a row without any term."""
    confidence: Floats


@stage()
def titled(analysis: Analysis) -> Bools:
    rows = collection(analysis)
    return np.array([bool(record.title.strip()) for record in rows.records], bool)[rows.record_of]


@stage("Weighing the words")
def _evidence(analysis: Analysis) -> Evidence:
    kept, walk, progress = vocabulary(analysis).kept, neighbours(analysis).walk, analysis.progress
    features = find_features(
        terms(analysis), kept, titled(analysis), pairs=False, progress=progress.part(0, 0.4)
    )
    return Evidence(features, neighbourhoods(features.words, walk, progress.part(0.4, 1)), walk)


def _learner(analysis: Analysis, method: str) -> Learner:
    known = categories(analysis)
    count = len(known.names)
    if count < 2:
        found = f"Every labelled record is in “{known.names[0]}”" if count else "No record has a category"
        raise KldError(
            f"{found}, so there is nothing to learn from. Give at least two categories an example each, "
            "in Triage or in a column named label or category."
        )
    if count > (most := min(MAX_CATEGORIES, MAX_SCORES // len(known.classes))):
        raise KldError(
            f"There are {count:,} categories, and this collection allows {most:,}. "
            "Check that the category column holds topics, or merge some."
        )
    if method == "recommended":
        evidence = _evidence(analysis)
        return lambda classes, progress: one_vs_rest(evidence, classes, count, progress)
    counts, vectors = vocabulary(analysis).counts, space(analysis)

    def closeness(classes: Ints, progress: Progress) -> Floats:
        matrix = category_distances(vectors, sum_groups(counts, classes, count), counts, method, progress)
        return np.where(np.isnan(matrix), -np.inf, -matrix)

    return closeness


@stage("Learning the categories")
def category_scores(analysis: Analysis) -> Floats:
    """(rows, categories) by the chosen categoriser. Highest is best."""
    return _learner(analysis, analysis.settings.categoriser)(categories(analysis).classes, analysis.progress)


@stage("Checking the suggestions")
def category_trial(analysis: Analysis) -> Trial:
    method = analysis.settings.categoriser
    learn = _learner(analysis, method)
    familiar, noise = has_terms(vocabulary(analysis).counts).astype(np.float32), 1e-6
    if method == "recommended":
        familiar, noise = familiarity(neighbours(analysis).similarities), 4 * TOLERANCE
    classes, walk = categories(analysis).classes, neighbours(analysis).walk
    return try_categories(learn, category_scores(analysis), classes, familiar, walk, noise, analysis.progress)


@stage()
def category_suggestions(analysis: Analysis) -> Suggestions:
    return suggest_categories(category_trial(analysis), WEIGHTS[analysis.settings.categoriser])


@stage(keep=4)
def category_scorer(analysis: Analysis, category: int) -> Scorer:
    """The recommended categoriser's weights for one category, which explain its scores."""
    return fit_category(_evidence(analysis), categories(analysis).classes, category)


@stage()
def categorize(analysis: Analysis) -> Categorized:
    found, names = category_suggestions(analysis), categories(analysis).names
    worded = has_terms(terms(analysis).counts)
    best = np.where(worded, found.best[:, 0], -1).tolist()
    return Categorized(
        [names[category] if category >= 0 else "" for category in best], found.confidence[:, 0] * worded
    )


@stage("Cross-validating", keep=3)
def cross_validated(analysis: Analysis, method: str) -> Ints:
    """(rows,) each labelled row's category according to the other folds; else, or without terms, −1."""
    classes = categories(analysis).classes
    rows, tried = hold_out(_learner(analysis, method), classes, progress=analysis.progress)
    predicted = np.full(len(classes), -1)
    predicted[rows] = np.where(np.isfinite(tried).any(axis=1), tried.argmax(axis=1), -1)
    return np.where(has_terms(terms(analysis).counts), predicted, -1)
