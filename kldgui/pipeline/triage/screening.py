"""Stages that rank the rows by relevance, learnt from what was included and excluded."""

import re
from array import array
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from kldgui.engine.classify.calibration import Suggestions, suggest_verdicts
from kldgui.engine.classify.features import Features, find_features
from kldgui.engine.classify.linear_svm import Evidence, Scorer
from kldgui.engine.classify.screening import fit_screener, training_size
from kldgui.engine.numeric.arrays import Bools, Floats, Ints, Sparse
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import collection, decisions
from kldgui.pipeline.stages import neighbours, terms, vocabulary
from kldgui.pipeline.suggestions import titled
from kldgui.project.review import Review

SUGGESTED_VERDICTS = ("exclude", "include")
"""The classes of `verdict_suggestions`."""
_LEARNT = ("person", "imported", "bulk")
_UNWANTED = re.compile(
    r"^[^\w\n]*exclu\w+(?: \w+)?:?[ \t]*\n(?s:.*?)(?=^[^\w\n]*inclu|\Z)"  # the lines under a heading
    r"|(?<![^.;\n])[^.;\n]*\b(?:are|is|were|be) excluded\b"
    r"|\b(?:exclu\w+|not|no|except|without)\b[^.\n]*"
    r"|\b(?:inclu\w+|criteri\w+|eligib\w+)",
    re.IGNORECASE | re.MULTILINE,
)
"""What English criteria rule out, and the words that only frame them."""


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
def _features(analysis: Analysis) -> Features:
    found, kept, details = terms(analysis), vocabulary(analysis).kept, _details(analysis)
    return find_features(
        found, kept, titled(analysis), pairs=True, details=details, progress=analysis.progress
    )


def _details(analysis: Analysis) -> Sparse:
    """(rows, details) a 1 for each journal, kind of publication and subject that a copy of the row has."""
    rows, numbers, held = collection(analysis), dict[tuple[int, str], int](), array("i")
    for place in analysis.progress.part(0, 0).over(rows.present.tolist(), 500):
        record = rows.records[place]
        for field, names in enumerate((record.journal, record.kind, record.subjects)):
            for name in names.casefold().split("; ") if names else ():
                held.extend((rows.row(place), numbers.setdefault((field, name), len(numbers))))
    pairs = np.array(held, np.int32).reshape(-1, 2).T
    return csr_array((np.ones(pairs.shape[1], bool), tuple(pairs)), (len(rows), len(numbers))).astype(
        np.float32
    )


@stage()
def query_terms(analysis: Analysis) -> Ints:
    """The kept terms in the review's title and criteria, but for what the criteria rule out."""
    review = Review.of(analysis.state)
    wanted = terms(analysis).read(f"{review.title}\n{_UNWANTED.sub(' ', review.criteria)}")[1]
    return np.intersect1d(wanted, vocabulary(analysis).kept)


@stage()
def screening_evidence(analysis: Analysis) -> Evidence:
    walk = neighbours(analysis).walk
    return Evidence(
        _features(analysis), np.zeros((walk.shape[0], 0), np.float32), walk, query_terms(analysis)
    )


@stage()
def screener(analysis: Analysis) -> Scorer:
    known = screened(analysis)
    if not len(known.rows) and not len(query_terms(analysis)):
        raise KldError(
            "Nothing is decided yet. Include a relevant record, or give the review's title, to rank the rest."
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
