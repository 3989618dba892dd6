"""Term strength: how likely a term is to occur in a record, given that it occurs in a related one.

Two different records are related where their tf-idf cosine reaches a threshold. No matrix of cosines is
kept: each related pair is found, counted and forgotten.
"""

import math
import threading

import numpy as np

from kldgui.engine.measures.divergence import Index
from kldgui.engine.measures.vectors import Space, document_frequency, has_terms, row_sums, tf_idf, with_values
from kldgui.engine.numeric.arrays import Floats, Ints, Sparse
from kldgui.engine.numeric.kernels import kernel
from kldgui.engine.numeric.parallel import in_slices
from kldgui.progress import SILENT, Progress

NEAREST = 10
"""The default threshold is the median cosine of a record with its tenth-nearest."""

THRESHOLD_PAIRS = 40_000_000
"""That median is over all records up to this many pairs, and over a seeded sample of records beyond."""

STEP_BUDGET = 12_000_000_000
"""Where finding every pair takes more steps, records are dealt into lots and paired within each."""

_STEPS_A_SLICE = 15_000_000
_TOLERANCE = 1e-9
"""The threshold is often one pair's own cosine, which rounding must not shut out."""


def term_strength(counts: Sparse, threshold: float | None = None, progress: Progress = SILENT) -> Floats:
    """(T,) Pr(t in the second | t in the first) over ordered related pairs; 0 for a term in none."""
    vectors = _vectors(counts)
    records = vectors.shape[0]
    if records < 2:
        return np.zeros(counts.shape[1])
    if threshold is None:
        threshold = usual_similarity(counts, progress.part(0, 0.2))
    if threshold <= _TOLERANCE:
        # Every pair is related.
        return np.asarray(np.maximum(document_frequency(counts) - 1, 0) / (records - 1))

    index = Index(vectors, 0.0, "cosine", progress)
    shuffled = np.random.default_rng(0).permutation(records)
    common = _common_terms(vectors, threshold)
    progress.check()
    steps = _estimate_steps(index, vectors, shuffled[:32], common, threshold)
    lots = math.ceil(steps / STEP_BUDGET)
    pairs = np.zeros((2, counts.shape[1]))
    for lot in range(lots):
        members = vectors if lots == 1 else vectors[shuffled[lot::lots]]
        size = int(_STEPS_A_SLICE * records * lots / (2 * steps))
        part = progress.part(0.2, 1).part(lot / lots, (lot + 1) / lots)
        pairs += _related_pairs(members, common, threshold, size, part)
    in_both, in_first = pairs
    strengths: Floats = in_both / np.maximum(in_first, 1)
    return strengths


def _vectors(counts: Sparse) -> Sparse:
    return tf_idf(counts, Space.of(counts).idf)[has_terms(counts)]


def usual_similarity(counts: Sparse, progress: Progress = SILENT) -> float:
    """The default threshold; 0 where there are no two records."""
    vectors = _vectors(counts)
    if (records := vectors.shape[0]) < 2:
        return 0.0
    index = Index(vectors, 0.0, "cosine", progress)
    sample = vectors[np.random.default_rng(0).permutation(records)[: max(200, THRESHOLD_PAIRS // records)]]

    def tenths(start: int, stop: int) -> Floats:
        block = index.distances(sample, start, stop)
        # Place 0 is the record itself.
        place = min(NEAREST, block.shape[1] - 1)
        cosines: Floats = 1 - np.partition(block, place, axis=1)[:, place]
        return cosines * (row_sums(sample[start:stop]) > 0)

    found = in_slices(sample.shape[0], index.rows_a_slice(sample), tenths, progress)
    return float(np.median(np.concatenate(found)))


def _common_terms(vectors: Sparse, threshold: float) -> Ints:
    """The commonest terms, as many as can together add a quarter of the threshold to a typical cosine.

    They cause most of an inverted index's work, and weigh least.
    """
    by_frequency = np.argsort(-document_frequency(vectors), kind="stable")
    weights = np.ones(vectors.shape[0]) @ with_values(vectors, vectors.data**2) / vectors.shape[0]
    return by_frequency[: np.searchsorted(np.cumsum(weights[by_frequency]), threshold / 4)]


def _estimate_steps(index: Index, vectors: Sparse, sample: Ints, common: Ints, threshold: float) -> float:
    """The work of finding and counting all related pairs, judged from a few records."""
    records = vectors.shape[0]
    df = document_frequency(vectors).astype(np.float64)
    df[common] = 0
    related = np.mean(1 - index.distances(vectors[sample], 0, len(sample)) >= threshold - _TOLERANCE)
    steps_a_pair = 1 + 12 * related * vectors.nnz / records
    return float(df @ df + steps_a_pair * records**2) / 2


def _related_pairs(vectors: Sparse, common: Ints, threshold: float, size: int, progress: Progress) -> Floats:
    """(2, T) the ordered related pairs that hold each term in both records, and in the first."""
    is_common = np.isin(np.arange(vectors.shape[1]), common)[vectors.indices]
    common_lengths = np.sqrt(row_sums(with_values(vectors, vectors.data**2 * is_common))).astype(np.float32)
    progress(0)
    postings = with_values(vectors, (vectors.data * ~is_common).astype(np.float32)).tocsc()
    postings.eliminate_zeros()
    in_both, partners = np.zeros(vectors.shape[1]), np.zeros(vectors.shape[0])
    rows, index = ((matrix.indptr, matrix.indices, matrix.data) for matrix in (vectors, postings))
    adding = threading.Lock()

    def count(start: int, stop: int) -> None:
        shared, paired = np.zeros_like(in_both), np.zeros_like(partners)
        _count_pairs(start, stop, threshold - _TOLERANCE, *rows, *index, common_lengths, shared, paired)
        with adding:
            np.add(in_both, shared, out=in_both)
            np.add(partners, paired, out=partners)

    in_slices(vectors.shape[0], size, count, progress)
    return np.stack([in_both, partners @ with_values(vectors, np.ones(vectors.nnz))])


@kernel("void(i8, i8, f8, i4[::1], i4[::1], f8[::1], i4[::1], i4[::1], f4[::1], f4[::1], f8[::1], f8[::1])")
def _count_pairs(
    start: int,
    stop: int,
    threshold: float,
    bounds: Ints,
    terms: Ints,
    weights: Floats,
    posting_bounds: Ints,
    postings: Ints,
    posting_weights: Floats,
    common_lengths: Floats,
    in_both: Floats,
    partners: Floats,
) -> None:
    """Count the related pairs of each row from `start` to `stop` with the rows before it, both ways round.

    The postings leave out the common terms. By Cauchy-Schwarz these add at most the product of two
    `common_lengths` to a cosine, so only the pairs which that could lift to the threshold are measured.
    """
    partial = np.zeros(stop, np.float32)
    candidates = np.empty(stop, np.int64)
    own = np.full(len(in_both), -1.0)
    within_reach = np.float32(threshold - 1e-3)
    for row in range(start, stop):
        for entry in range(bounds[row], bounds[row + 1]):
            term, weight = terms[entry], np.float32(weights[entry])
            own[term] = weights[entry]
            for posting in range(posting_bounds[term], posting_bounds[term + 1]):
                other = np.uint32(postings[np.uint32(posting)])
                if other >= row:
                    break
                partial[other] += weight * posting_weights[np.uint32(posting)]
        common_length, found = common_lengths[row], 0
        for run in range(0, row, 64):
            # Most runs hold no candidate, and this first look at one compiles to vector instructions.
            sums, lengths = partial[run : min(run + 64, row)], common_lengths[run:]
            close = 0
            for place in range(len(sums)):
                close += sums[place] + common_length * lengths[place] >= within_reach
            for place in range(len(sums) if close else 0):
                candidates[found] = run + place
                found += sums[place] + common_length * lengths[place] >= within_reach
        for other in candidates[:found]:
            cosine = 0.0
            for entry in range(bounds[other], bounds[other + 1]):
                cosine += max(own[terms[entry]], 0.0) * weights[entry]
            if cosine >= threshold:
                partners[row] += 1
                partners[other] += 1
                for entry in range(bounds[other], bounds[other + 1]):
                    in_both[terms[entry]] += 2 * (own[terms[entry]] >= 0)
        partial[:row] = 0
        for entry in range(bounds[row], bounds[row + 1]):
            own[terms[entry]] = -1.0
