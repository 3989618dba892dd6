"""What indexed texts say about a candidate: the votes of the neighbours, and the subject's own terms."""

import numpy as np
from scipy import sparse

from kldgui.engine.numeric.arrays import Bools, Floats, Ints, Sparse
from kldgui.engine.numeric.kernels import kernel
from kldgui.engine.numeric.parallel import in_slices
from kldgui.engine.subjects.roots import compact
from kldgui.engine.subjects.similar import Similar
from kldgui.progress import SILENT, Progress


def votes(similar: Similar, given: Sparse, texts: Ints, subjects: Ints) -> dict[str, Floats]:
    """The features of pairs of a row of `similar` and a subject, in the order of those rows."""
    found = np.zeros((3, len(texts)), np.float32)
    _vote(*similar, given.indptr, given.indices, given.shape[1], texts, subjects, found)
    return {
        "ridge": 3 * found[0],
        "root of ridge": 2 * np.sqrt(np.maximum(found[0], 0)),
        "neighbours' share": 2 * np.sqrt(found[1]),
        "nearest holder": 2 * found[2],
        "nearest text": 2 * similar.similarities.max(axis=1)[texts],
    }


class Profiles:
    """For each subject, how many of the texts that hold it have each term."""

    def __init__(self, vectors: Sparse, given: Sparse, progress: Progress = SILENT) -> None:
        present = sparse.csr_array(
            (np.ones_like(vectors.data), vectors.indices, vectors.indptr), vectors.shape
        )
        holders, size = compact(given.T), given.shape[1]
        parts = in_slices(
            size, size // (1 + given.nnz // 20_000), lambda a, b: holders[a:b] @ present, progress
        )
        self._vectors, self._counts = vectors, compact(sparse.vstack(parts, "csr"))
        self._indexed = np.diff(given.indptr) > 0
        self._texts = self._indexed.astype(np.float32) @ present

    def features(self, rows: Ints, subjects: Ints, has: Bools, holders: Ints) -> dict[str, Floats]:
        """`has` tells where the text holds the subject itself, and `holders` counts the others that do."""
        vectors, counts, found = self._vectors, self._counts, np.zeros((4, len(rows)), np.float32)
        texts = vectors.indptr, vectors.indices, vectors.data
        profiles = counts.indptr, counts.indices, counts.data
        order = np.argsort(subjects)
        _associate(*texts, *profiles, self._texts, self._indexed, order, rows, subjects, has, found)
        return {
            "best term": 2 * np.sqrt(found[0]),
            "terms' chance": 4 * np.sqrt(found[1]),
            "centroid": 2 * np.sqrt(found[2] / (holders + 1)),
            "shared terms": np.sqrt(found[3] / (holders + 1)),
        }


@kernel("void(i4[:, ::1], f4[:, ::1], f4[:, ::1], i4[::1], i4[::1], i8, i8[::1], i8[::1], f4[:, ::1])")
def _vote(
    neighbours: Ints,
    similarities: Floats,
    weights: Floats,
    starts: Ints,
    given: Ints,
    size: int,
    rows: Ints,
    subjects: Ints,
    found: Floats,
) -> None:
    """Each pair's ridge estimate, share of the cubed similarities, and nearest holder's similarity."""
    pair_of, first = np.full(size, -1), 0
    for pair in range(len(rows)):
        row = rows[pair]
        pair_of[subjects[pair]] = pair
        if pair + 1 < len(rows) and rows[pair + 1] == row:
            continue
        total = 0.002
        for place in range(neighbours.shape[1]):
            total += similarities[row, place] ** 3
        for place in range(neighbours.shape[1]):
            other, similarity = neighbours[row, place], similarities[row, place]
            for entry in range(starts[other], starts[other + 1]):
                voted = pair_of[given[entry]]
                if voted >= first:
                    found[0, voted] += weights[row, place]
                    found[1, voted] += similarity**3 / total
                    found[2, voted] = max(found[2, voted], similarity)
        first = pair + 1


@kernel(
    "void(i4[::1], i4[::1], f4[::1], i4[::1], i4[::1], f4[::1], f4[::1], b1[::1], i8[::1], i8[::1], i8[::1],"
    " b1[::1], f4[:, ::1])",
    fastmath=True,
)
def _associate(
    starts: Ints,
    terms: Ints,
    values: Floats,
    profile_starts: Ints,
    profile_terms: Ints,
    profile_counts: Floats,
    texts: Floats,
    indexed: Bools,
    by_subject: Ints,
    rows: Ints,
    subjects: Ints,
    has: Bools,
    found: Floats,
) -> None:
    """P(subject | term) for the text's best term and on average, and its overlap with the holders."""
    counts, last = np.zeros(len(texts), np.float32), -1
    for pair in by_subject:
        row, subject = rows[pair], subjects[pair]
        if profile_starts[subject] == profile_starts[subject + 1]:
            continue
        if subject != last:
            for entry in range(profile_starts[max(last, 0)], profile_starts[max(last, 0) + 1]):
                counts[profile_terms[entry]] = 0
            for entry in range(profile_starts[subject], profile_starts[subject + 1]):
                counts[profile_terms[entry]] = profile_counts[entry]
            last = subject
        own, prior = np.float32(has[pair]), np.float32(3 - indexed[row])
        best = mean = overlap = shared = np.float32(0)
        for entry in range(np.uint32(starts[row]), np.uint32(starts[row + 1])):
            term, value = np.uint32(terms[entry]), values[entry]
            both = counts[term] - own
            chance = both / (texts[term] + prior)
            best = max(best, chance * value)
            mean += chance * value * value
            overlap += both * value * value
            shared += both * chance * value
        found[0, pair], found[1, pair], found[2, pair], found[3, pair] = best, mean, overlap, shared
