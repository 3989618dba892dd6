"""The term scores that look at one record at a time: transition point and KL contribution."""

from collections.abc import Callable

import numpy as np

from kldgui.engine.measures.gains import gains, smoothed
from kldgui.engine.measures.vectors import document_frequency, row_sums, with_values
from kldgui.engine.numeric.arrays import Bools, Floats, Ints, Sparse
from kldgui.engine.numeric.parallel import in_slices
from kldgui.engine.numeric.ragged import run_owners
from kldgui.progress import SILENT, Progress

_ENTRIES_A_SLICE = 100_000


def transition_points(once: Floats) -> Floats:
    """TP = (√(8·I₁ + 1) − 1) / 2, for each number I₁ of terms that occur once in a text."""
    points: Floats = (np.sqrt(8 * once + 1) - 1) / 2
    return points


def transition_scores(counts: Sparse) -> Floats:
    """1 / (|TP − tf| + 1) for each stored count, where TP is that of the count's row."""
    once = row_sums(with_values(counts, (counts.data == 1).astype(np.float64)))
    points = transition_points(once)
    scores: Floats = 1 / (np.abs(points[run_owners(counts.indptr)] - counts.data) + 1)
    return scores


def transition_standing(counts: Sparse, eligible: Bools, progress: Progress = SILENT) -> Floats:
    """(T,) each term's best standing in any record: the share of the record's terms that it leads or is.

    A record's eligible terms are ordered by transition score, then by document frequency. The first of n
    stands at 1 and the last at 1/n, so the union of the records' top shares s is the terms above 1 − s.
    """
    df = document_frequency(counts)

    def standings(block: Sparse) -> tuple[Ints, Floats]:
        usable = eligible[block.indices]
        rows, terms = run_owners(block.indptr)[usable], block.indices[usable]
        order = np.lexsort((-df[terms], -transition_scores(block)[usable], rows))
        lengths = np.bincount(rows)
        behind = np.cumsum(lengths)[rows] - np.arange(len(rows))
        return terms[order], behind / lengths[rows]

    return _gather(counts, standings, np.maximum, progress)


def kl_contribution(counts: Sparse, progress: Progress = SILENT) -> Floats:
    """(T,) each term's gain against the rest of the collection, summed over the records, in nats."""
    size = counts.shape[1]
    occurrences = np.ones(counts.shape[0]) @ counts
    tokens = occurrences.sum()

    def record_gains(block: Sparse) -> tuple[Ints, Floats]:
        lengths = row_sums(block)[run_owners(block.indptr)]
        rest = smoothed(occurrences[block.indices] - block.data, tokens - lengths, size)
        return block.indices, gains(block.data / lengths, rest)

    return _gather(counts, record_gains, np.add, progress)


def _gather(
    counts: Sparse, score: Callable[[Sparse], tuple[Ints, Floats]], combine: np.ufunc, progress: Progress
) -> Floats:
    """(T,) what `score` gives for terms in each block of rows, combined by term, starting from 0."""
    rows = counts.shape[0]
    size = rows * _ENTRIES_A_SLICE // max(counts.nnz, 1)
    scores = np.zeros(counts.shape[1])
    for terms, values in in_slices(rows, size, lambda start, stop: score(counts[start:stop]), progress):
        progress.check()
        combine.at(scores, terms, values)
    return scores
