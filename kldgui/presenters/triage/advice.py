"""Suggestions as the user meets them: one record's, with its reasons, and all those above a confidence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kldgui.engine.classify.calibration import Suggestions
from kldgui.engine.classify.linear_svm import Reasons
from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import categories, collection
from kldgui.pipeline.stages import terms
from kldgui.pipeline.suggestions import category_scorer, category_scores, category_suggestions
from kldgui.pipeline.triage.screening import (
    SUGGESTED_VERDICTS,
    query_terms,
    screened,
    screener,
    verdict_suggestions,
)
from kldgui.presenters.reading import Mark, headline, mark_terms
from kldgui.presenters.tables import Column, Listing
from kldgui.presenters.triage.queue import undecided
from kldgui.project.deciding import decide
from kldgui.project.edits import Change, Edit
from kldgui.wording import counted

LEAST_TRIED = {"verdict": 50, "category": 10}
"""With fewer held-out records than this, confidence is a guess and nothing is accepted in bulk."""
_FOR, _AGAINST = 7, 4


class NotBegun(KldError):
    """There is neither a decision nor a review's title to rank by."""


@dataclass(frozen=True)
class Advice:
    names: list[str]
    """The best verdicts or categories, best first."""
    confidence: list[float]
    fits_none: bool
    guess: bool
    """Whether there are too few examples to test the confidence."""


@dataclass(frozen=True)
class Grounds:
    """Why one record scores as it does for one verdict or category."""

    record: int
    name: str
    reasons: Reasons
    words: list[tuple[str, float]]
    """The terms most in favour and most against, with their parts."""
    other_words: float
    """What the rest of its own words add up to."""
    marks: list[Mark]


@dataclass(frozen=True, eq=False)
class Offer:
    """The suggested categories of the undecided rows that fit something, surest first."""

    rows: Ints
    suggestions: Suggestions
    names: Sequence[str]
    confidence: Floats
    """Beside `rows`."""
    columns: Sequence[Column]
    record_of: Ints

    def taken(self, threshold: float) -> Ints:
        return self.rows[: np.searchsorted(-self.confidence, -threshold, side="right")]

    def listing(self, threshold: float) -> Listing:
        """The items are rows, the least sure first."""
        return Listing(self.columns, self.taken(threshold)[::-1])

    def describe(self, threshold: float) -> str:
        taken, (wrong, tried) = self.taken(threshold), self.suggestions.errors(threshold)
        if not len(taken):
            return "No undecided record has a suggestion this sure."
        text = f"This takes {len(taken):,} of {counted(len(self.rows), 'suggestion')}. "
        if tried:
            text += (
                f"In cross-validation, {wrong:,} of {tried:,} that were this sure proved wrong "
                f"({wrong / tried:.1%}). "
            )
        else:
            text += "No decided record was this sure, so cross-validation cannot test them. "
        doubts = 1 - self.confidence[: len(taken)]
        # No error among a few tried is no promise of none, so the confidences set a floor.
        expected = max(float(doubts.sum()), len(taken) * wrong / max(tried, 1))
        text += f"Expect about {expected:,.0f} wrong." if expected >= 1 else "Expect less than one wrong."
        return text


def _suggestions(analysis: Analysis, job: str) -> tuple[Suggestions, Sequence[str]]:
    if job == "category":
        return category_suggestions(analysis), categories(analysis).names
    relevant = screened(analysis).relevant
    if relevant.all() or not relevant.any():
        raise KldError("Suggestions begin once one record is included and one is excluded.")
    return verdict_suggestions(analysis), SUGGESTED_VERDICTS


def advice(analysis: Analysis, job: str, record: int) -> Advice:
    (found, names), row = _suggestions(analysis, job), collection(analysis).own_row(record)
    best = [names[place] for place in found.best[row]]
    guess = len(found.tried_wrong) < LEAST_TRIED[job]
    return Advice(best, found.confidence[row].tolist(), bool(found.fits_none[row]), guess)


def grounds(analysis: Analysis, job: str, record: int, category: str = "") -> Grounds:
    """The parts of the score for including a record, or for a category (by default its best)."""
    row = int(collection(analysis).own_row(record))
    if job == "verdict":
        if not len(screened(analysis).rows) and not len(query_terms(analysis)):
            raise NotBegun("The words for and against a record appear here after your first decision.")
        name, scorer = "include", screener(analysis)
    elif analysis.settings.categoriser != "recommended":
        raise KldError("This categoriser goes by distance. The Vectors panel shows each word's part in it.")
    else:
        names = categories(analysis).names
        place = names.index(category) if category in names else int(category_scores(analysis)[row].argmax())
        name, scorer = names[place], category_scorer(analysis, place)
    reasons, labels = scorer.explain(row), terms(analysis).labels
    parts = reasons.parts
    shown = [*np.flatnonzero(parts > 0)[:_FOR], *np.flatnonzero(parts < 0)[-_AGAINST:]]
    words = [(labels[reasons.terms[place]], float(parts[place])) for place in shown]
    tones: dict[int, tuple[int | str, float]] = {
        int(reasons.terms[place]): (
            "good" if parts[place] > 0 else "bad",
            abs(parts[place]) / abs(parts).max(),
        )
        for place in shown
    }
    other_words = reasons.own_words - sum(part for _, part in words)
    return Grounds(record, name, reasons, words, other_words, mark_terms(analysis, record, tones))


def offer(analysis: Analysis) -> Offer:
    job = "category"
    (found, names), rows = _suggestions(analysis, job), collection(analysis)
    if len(found.tried_wrong) < LEAST_TRIED[job]:
        raise KldError(
            f"Decide at least {LEAST_TRIED[job]} records first, two or more of each kind, "
            "so that the suggestions can be tested on them."
        )
    confidence = found.confidence[:, 0].astype(np.float64)
    waiting = np.flatnonzero(undecided(analysis, job) & ~found.fits_none)
    waiting = waiting[np.argsort(-confidence[waiting], kind="stable")]
    columns = [
        Column("Title", lambda row: headline(rows.record(row)), width=0, wraps=True),
        Column("Suggested", lambda row: names[found.best[row, 0]], width=10, wraps=True),
        Column("Sure", confidence, ".1%", 6),
    ]
    return Offer(waiting, found, names, confidence[waiting], columns, rows.record_of)


def accept(analysis: Analysis, threshold: float) -> tuple[Edit, str]:
    """The edit that logs the suggestions as accepted, and what to tell the user."""
    offered, rows = offer(analysis), collection(analysis)
    taken = offered.taken(threshold)
    changes: list[Change] = []
    best = offered.suggestions.best[taken, 0]
    for place in analysis.progress.over(np.unique(best).tolist()):
        records, name = rows.record_of[taken[best == place]], offered.names[place]
        changes += decide(analysis.snapshot, records, "accepted", rows.duplicates, category=name).changes
    told = f"Suggestions accepted: {len(taken):,}. They are logged as such, and are not learnt from."
    return Edit("Accept suggestions", changes), told
