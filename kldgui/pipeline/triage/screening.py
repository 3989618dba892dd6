"""Stages that rank the rows by relevance, learnt from what was included and excluded."""

from dataclasses import dataclass

import numpy as np

from kldgui.engine.classify.calibration import Suggestions, suggest_verdicts
from kldgui.engine.classify.features import find_features
from kldgui.engine.classify.linear_svm import Evidence, Scorer
from kldgui.engine.classify.screening import fit_screener, training_size
from kldgui.engine.numeric.arrays import Bools, Floats, Ints
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import collection, decisions
from kldgui.pipeline.stages import neighbours, terms, vocabulary
from kldgui.pipeline.suggestions import titled

SUGGESTED_VERDICTS = ("exclude", "include")
"""The classes of `verdict_suggestions`."""
_LEARNT = ("person", "imported", "bulk")


@dataclass(frozen=True, eq=False)
class Screened:
    """The rows that were included or excluded, in the order decided. No accepted suggestion counts."""

    rows: Ints
    relevant: Bools


@stage()
def screened(analysis: Analysis) -> Screened:
    made = decisions(analysis)
    rows = [row for row, one in made.items() if one.verdict in SUGGESTED_VERDICTS and one.by in _LEARNT]
    order = np.lexsort((rows, [made[row].time for row in rows]))
    relevant = np.array([made[row].verdict == "include" for row in rows], bool)
    return Screened(np.array(rows, np.int64)[order], relevant[order])


@stage("Weighing the words")
def screening_evidence(analysis: Analysis) -> Evidence:
    features = find_features(
        terms(analysis), vocabulary(analysis).kept, titled(analysis), pairs=True, progress=analysis.progress
    )
    return Evidence(features, np.zeros((len(collection(analysis)), 0), np.float32), neighbours(analysis).walk)


@stage()
def screener(analysis: Analysis) -> Scorer:
    known = screened(analysis)
    if not len(known.rows):
        raise KldError(
            "Nothing is decided yet. Include a relevant record, or use “Start from”, to rank the rest."
        )
    length = training_size(known.relevant)
    return fit_screener(screening_evidence(analysis), known.rows[:length], known.relevant[:length])


@stage()
def relevance(analysis: Analysis) -> Floats:
    """(rows,) highest for the most likely relevant."""
    return screener(analysis).scores()


@stage()
def verdict_suggestions(analysis: Analysis) -> Suggestions:
    scores, known, evidence = relevance(analysis), screened(analysis), screening_evidence(analysis)
    classes = np.full(len(scores), -1)
    classes[known.rows] = known.relevant

    def learn(some: Ints) -> Floats:
        rows = np.flatnonzero(some >= 0)
        return fit_screener(evidence, rows, some[rows] == 1).scores()

    return suggest_verdicts(learn, scores, classes, analysis.progress)
