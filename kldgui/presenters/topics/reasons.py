"""The reasons for a merge or for a record's place, as a sentence and columns of words."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection
from kldgui.pipeline.stages import vocabulary
from kldgui.pipeline.topics.clusters import cluster_names, clusters, kept
from kldgui.pipeline.topics.reasons import merge_reasons, record_reasons, strongest_words, uses_profiles
from kldgui.presenters.branches import branch_name
from kldgui.presenters.reading import Mark, headline, mark_terms
from kldgui.wording import counted, written

_WORDS = 8
_SUMMARY = "The words are a summary: they do not add up to these numbers."


class Words(NamedTuple):
    title: str
    tone: int | str
    words: list[str]
    shares: list[float]
    """Each one's share of all the weight in its explanation."""


@dataclass(frozen=True)
class Reasons:
    sentence: str
    columns: list[Words]


def why_merged(analysis: Analysis, records: Ints) -> Reasons:
    rows, labels = collection(analysis), clusters(analysis).labels
    found = merge_reasons(analysis, rows.rows(records))
    if uses_profiles(analysis):
        apart = (
            f"Their profiles lie {written(found.distance, '.2f')} apart, where unrelated records lie about 1."
        )
    else:
        apart = f"Each taken as one text, they lie {found.distance:.4g}{_unit(analysis)} apart."
    sentence = (
        f"Branches of {len(found.upper):,} and {len(found.lower):,} merge at {found.height:.4g}. {apart}"
    )
    columns = [_words(analysis, "What joins them", "faint", found.joining)]
    for side, sign, half in (("Upper", 1, found.upper), ("Lower", -1, found.lower)):
        name = branch_name(analysis, half) or headline(rows.record(half[0]))
        tone = int(labels[half[0]]) if np.ptp(labels[half]) == 0 else "accent"
        columns.append(_words(analysis, f"{side}: {name}", tone, sign * found.parting))
    by_hand = " Kept topics can force a merge." * (kept(analysis) is not None)
    return Reasons(f"{sentence}{by_hand} {_SUMMARY}", columns)


def why_here(analysis: Analysis, record: int) -> Reasons:
    if record < 0:
        raise KldError("Choose a record in the list.")
    found, names = (
        record_reasons(analysis, collection(analysis).own_row(record)),
        cluster_names(analysis).shown,
    )
    (here, there), (ours, theirs, near) = found.distances, found.neighbours
    if uses_profiles(analysis):
        sentence = f"Its profile lies {written(here, '.2f')} from this cluster's "
        sentence += f"and {written(there, '.2f')} from the runner-up's."
    else:
        sentence = f"It lies {here:.4g}{_unit(analysis)} from this cluster as one text, "
        sentence += f"and {there:.4g} from the runner-up."
    if there < here:
        sentence += f" It is here because {_cause(analysis)}."
    sentence += f" Its {counted(near, 'nearest record')}: {ours} here and {theirs} there."
    columns = [
        _words(analysis, f"Here: {names[found.here]}", found.here, found.terms),
        _words(analysis, f"Runner-up: {names[found.there]}", found.there, -found.terms),
    ]
    return Reasons(f"{sentence} {_SUMMARY}", columns)


def reason_marks(analysis: Analysis, record: int) -> list[Mark]:
    """A record's terms, each in the colour of the cluster that it favours."""
    found, numbers = record_reasons(analysis, collection(analysis).own_row(record)), vocabulary(analysis).kept
    strengths = np.abs(found.terms) / (np.abs(found.terms).max() or 1)
    tones = {
        int(numbers[term]): (found.here if found.terms[term] > 0 else found.there, float(strengths[term]))
        for term in np.flatnonzero(strengths > 0.05)
    }
    return mark_terms(analysis, record, tones)


def _cause(analysis: Analysis) -> str:
    if kept(analysis):
        return "the topics are kept"
    return (
        "it first joined records that are" if clusters(analysis).tree else "k-means measures to mean vectors"
    )


def _unit(analysis: Analysis) -> str:
    return "" if analysis.settings.measure == "cosine" else " nats"


def _words(analysis: Analysis, title: str, tone: int | str, weights: Floats) -> Words:
    return Words(title, tone, *strongest_words(analysis, weights, _WORDS))
