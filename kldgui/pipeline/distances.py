"""Distances between all rows, and the counts of several rows as one text."""

import numpy as np

from kldgui.engine.clusters.clustering import check_matrix, recommended_distances
from kldgui.engine.measures.divergence import distances
from kldgui.engine.measures.vectors import sum_groups
from kldgui.engine.numeric.arrays import Floats, Ints, Sparse
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.stages import neighbours, space, vocabulary
from kldgui.pipeline.topics.grouping import profiles


def distance_matrix(analysis: Analysis, plain: bool = False) -> Floats:
    """(rows, rows) D(row‖column) as the preset's tree sees it, or else plain. NaN for a row without terms."""
    check_matrix(len(analysis.state.records) - len(analysis.state.removed))
    counts, settings = vocabulary(analysis).counts, analysis.settings
    progress = analysis.progress.part(0, 1, "Measuring distances")
    if plain or settings.preset == "paper":
        return distances(space(analysis), counts, counts, settings.measure, progress)
    return recommended_distances(counts, neighbours(analysis), profiles(analysis), settings.measure, progress)


def summed_counts(analysis: Analysis, rows: Ints) -> Sparse:
    """(1, V) these rows as one text. No rows make the empty document."""
    counts = vocabulary(analysis).counts
    labels = np.full(counts.shape[0], -1)
    labels[rows] = 0
    summed = sum_groups(counts, labels, 1)
    if len(rows) and not summed.nnz:
        raise KldError(
            "What you chose has no term of the vocabulary, and so no vector. Choose another record, "
            "or keep more terms in Vocabulary."
        )
    return summed
