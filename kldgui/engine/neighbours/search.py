"""The search for each record's most similar records, in time linear in the collection.

A record's shares p of its terms are mixed with the collection's, B: P = a·p + (1 − a)·B. With
L = ln(P / ((1 − a)·B)), which is 0 for the terms that a record lacks, the four-case identity gives

    similarity = 1 − Jeffreys(P, P') / (both distances to the empty document) = (p·L' + p'·L) / (p·L + p'·L')

That is close to the cosine of the vectors √(p·L), whose largest entries find the candidates to be measured.
In this form a pair costs two products and no logarithm, which is why the kernel does not use `divergence`.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from kldgui.engine.measures.vectors import with_values
from kldgui.engine.numeric.arrays import Floats, Ints, Sparse
from kldgui.engine.numeric.kernels import kernel, subroutine
from kldgui.engine.numeric.matmul import unsigned
from kldgui.engine.numeric.parallel import in_slices
from kldgui.progress import SILENT, Progress

_BINS = 128
_ENTRIES_A_SLICE = 30_000


@dataclass(frozen=True)
class Effort:
    """How far a search looks."""

    terms: int
    """A record looks up this many of its strongest terms,"""
    postings: int
    """each term answers with this many of its strongest records,"""
    candidates: int
    """and this many of the records found are measured exactly."""


def search(
    amounts: Sparse, own_share: float, wanted: int, effort: Effort, progress: Progress = SILENT
) -> tuple[Ints, Floats]:
    """Each row's `wanted` nearest rows, (N, wanted) int32 padded with −1, and their similarities.

    `amounts`, (N, V) float32, are positive weights of the terms. `own_share` is a in the formula.
    """
    progress(0)
    total = amounts.shape[0]
    starts, terms = unsigned(amounts)
    background = np.ones(total, np.float32) @ amounts
    odds = own_share / (1 - own_share) * background.sum() / np.maximum(background, np.float32(1e-30))
    entries = np.empty((amounts.nnz, 2), np.float32)
    strengths, to_empty = np.empty(amounts.nnz, np.float32), np.empty(total, np.float32)
    rows_a_slice = 1 + _ENTRIES_A_SLICE * total // (amounts.nnz + 30 * total + 1)
    records = (entries, strengths, to_empty)
    given = (starts, terms, amounts.data, odds)
    in_slices(total, 8 * rows_a_slice, partial(_weigh, *given, *records), progress.part(0, 0.1))

    postings = with_values(amounts, strengths).tocsc()
    progress(0.15)
    index = (*unsigned(postings), postings.data)
    in_slices(len(odds), 2000, partial(_bring_forward, *index, effort.postings), progress.part(0.15, 0.2))

    indices = np.full((total, wanted), -1, np.int32)
    similarities = np.zeros((total, wanted), np.float32)
    limits = (effort.terms, effort.postings, effort.candidates)
    work = partial(_search, starts, terms, *records, *index, *limits, indices, similarities)
    in_slices(total, rows_a_slice, work, progress.part(0.2, 1))
    return indices, similarities


@kernel("void(u4[::1], u4[::1], f4[::1], f4[::1], f4[:, ::1], f4[::1], f4[::1], i8, i8)")
def _weigh(
    starts: Ints,
    terms: Ints,
    amounts: Floats,
    odds: Floats,
    entries: Floats,
    strengths: Floats,
    to_empty: Floats,
    start: int,
    stop: int,
) -> None:
    """Fill in each entry's p and L, its strength √(p·L) at unit length, and each row's p·L."""
    one = np.float32(1)
    for row in range(start, stop):
        length = distance = np.float32(0)
        for entry in range(starts[row], starts[row + 1]):
            length += amounts[entry]
        for entry in range(starts[row], starts[row + 1]):
            share = amounts[entry] / length
            # The least step above 1 keeps every strength positive.
            log = np.log(max(one + share * odds[terms[entry]], np.float32(1.0000002)))
            entries[entry, 0], entries[entry, 1] = share, log
            distance += share * log
        for entry in range(starts[row], starts[row + 1]):
            strengths[entry] = np.sqrt(entries[entry, 0] * entries[entry, 1] / distance)
        to_empty[row] = distance


@subroutine
def _keep_strongest(items: Ints, values: Floats, count: int, wanted: int, bins: Ints) -> int:
    """Move the `wanted` items with the greatest values to the front, and return how many there are.

    Values are only told apart by their bin in a histogram, which takes three passes and no sort.
    """
    if count <= wanted:
        return count
    greatest = np.float32(1e-30)
    for place in range(count):
        greatest = max(greatest, values[place])
    scale = np.float32(_BINS - 0.5) / greatest
    for level in range(_BINS):
        bins[level] = 0
    for place in range(count):
        bins[np.uint32(values[place] * scale)] += 1
    last, room = _BINS - 1, wanted
    while bins[last] < room:
        room -= bins[last]
        last -= 1
    kept = 0
    for place in range(count):
        scaled = values[place] * scale
        if scaled >= last and (scaled >= last + 1 or room > 0):
            room -= scaled < last + 1
            items[kept], values[kept] = items[place], values[place]
            kept += 1
    return kept


@kernel("void(u4[::1], u4[::1], f4[::1], i8, i8, i8)")
def _bring_forward(
    starts: Ints, postings: Ints, strengths: Floats, wanted: int, start: int, stop: int
) -> None:
    """Overwrite the beginning of each term's postings with its `wanted` strongest."""
    bins = np.empty(_BINS, np.int32)
    for term in range(start, stop):
        first, end = starts[term], starts[term + 1]
        _keep_strongest(postings[first:end], strengths[first:end], len(postings[first:end]), wanted, bins)


@kernel(
    "void(u4[::1], u4[::1], f4[:, ::1], f4[::1], f4[::1], u4[::1], u4[::1], f4[::1],"
    " i8, i8, i8, i4[:, ::1], f4[:, ::1], i8, i8)"
)
def _search(
    starts: Ints,
    terms: Ints,
    entries: Floats,
    strengths: Floats,
    to_empty: Floats,
    posting_starts: Ints,
    postings: Ints,
    posting_strengths: Floats,
    most_terms: int,
    most_postings: int,
    most_candidates: int,
    indices: Ints,
    similarities: Floats,
    start: int,
    stop: int,
) -> None:
    total, size = len(to_empty), len(posting_starts) - 1
    scores = np.zeros(total, np.float32)
    own = np.zeros((size, 2), np.float32)
    query, query_strengths = np.empty(size, np.uint32), np.empty(size, np.float32)
    found, found_scores = np.empty(total + 1, np.uint32), np.empty(total, np.float32)
    bins = np.empty(_BINS, np.int32)
    for row in range(start, stop):
        count = 0
        for entry in range(starts[row], starts[row + 1]):
            term = terms[entry]
            own[term, 0], own[term, 1] = entries[entry, 0], entries[entry, 1]
            query[count], query_strengths[count] = term, strengths[entry]
            count += posting_starts[term + 1] - posting_starts[term] > 1

        reached = np.uint64(0)
        for place in range(_keep_strongest(query, query_strengths, count, most_terms, bins)):
            term, strength = query[place], query_strengths[place]
            first = posting_starts[term]
            for posting in range(first, min(posting_starts[term + 1], np.uint32(first + most_postings))):
                other = postings[posting]
                # Always writing, and only sometimes moving on, is far quicker than a branch.
                found[reached] = other
                reached += np.uint64(scores[other] == 0)
                scores[other] += strength * posting_strengths[posting]
        count = len(found[:reached])
        for place in range(count):
            found_scores[place] = scores[found[place]] * np.float32(found[place] != row)
            scores[found[place]] = 0

        nearest, best = indices[row], similarities[row]
        for place in range(_keep_strongest(found, found_scores, count, most_candidates, bins)):
            other = found[place]
            forth = back = np.float32(0)
            for entry in range(starts[other], starts[other + 1]):
                forth += own[terms[entry], 0] * entries[entry, 1]
                back += own[terms[entry], 1] * entries[entry, 0]
            similarity = min((forth + back) / (to_empty[row] + to_empty[other]), np.float32(1))
            rank = len(best) - 1
            if other != row and similarity > best[rank]:
                while rank and best[rank - 1] < similarity:
                    nearest[rank], best[rank] = nearest[rank - 1], best[rank - 1]
                    rank -= 1
                nearest[rank], best[rank] = other, similarity

        for entry in range(starts[row], starts[row + 1]):
            own[terms[entry], 0] = own[terms[entry], 1] = 0
