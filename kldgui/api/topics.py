"""The second level of a corpus's topics."""

from typing import NamedTuple

from kldgui.engine.numeric.arrays import Ints
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection
from kldgui.pipeline.topics import outline


class Subtopics(NamedTuple):
    labels: Ints
    """(N,) each record's subtopic, from 0; −1 where its cluster has under 8 records, or it has none."""
    names: list[str]
    clusters: Ints
    """The cluster that each subtopic lies in."""


def subtopics(analysis: Analysis) -> Subtopics:
    found, rows = outline.subtopics(analysis), collection(analysis)
    return Subtopics(found.labels[rows.row_of[rows.present]], list(found.names), found.clusters.copy())
