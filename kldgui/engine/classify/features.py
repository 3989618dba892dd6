"""What Triage learns from: a row's words, its title words, its word pairs and its neighbourhood."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from kldgui.engine.measures.vectors import damped, tf_idf
from kldgui.engine.numeric.arrays import Bools, Floats, Ints, Sparse
from kldgui.engine.numeric.interning import Interner
from kldgui.engine.numeric.matmul import multiply
from kldgui.engine.numeric.ragged import bincount
from kldgui.engine.text.languages import are_stop_words
from kldgui.engine.text.terms import Terms
from kldgui.engine.text.tokenizer import LINE, PAUSE
from kldgui.progress import SILENT, Progress

TITLE_WEIGHT = 1.8
TERM_PAIR_WEIGHT = 1.4
RARITY = 0.75
"""The power of the idf where pairs count. Nearly all are rare, and would drown the words."""
DIMENSIONS = 64
STEPS = 2
"""How far the walk goes when it averages a neighbourhood."""

_WORD, _TITLE_WORD = -1, -2
"""They stand in for the second word of a feature that is no pair."""


@dataclass(frozen=True, eq=False)
class Features:
    """F features of N rows."""

    words: Sparse
    """(N, F) float32 tf-idf with damped counts. A row has length 1, or is empty."""
    terms: Ints
    """(F, 2) the terms in each feature. −1 stands for a stop word, a number, or no second word."""
    df: Ints
    """(F,) the number of rows that have each feature."""


def find_features(
    terms: Terms, kept: Ints, titled: Bools, *, pairs: bool, progress: Progress = SILENT
) -> Features:
    """Weigh the `kept` terms, counted again where they stand in a title (the first line of a `titled` row).

    With `pairs`, stop words, numbers (all alike) and adjacent pairs of all these count too: they tell the
    kind of study ("we randomised 120", "a review of") where terms tell the topic. Beyond the kept terms, a
    feature needs two rows.
    """
    tokens, count = terms.tokens, len(terms.labels)
    units = _units(terms, kept, pairs, progress.part(0, 0.05))
    interner, blocks = Interner(), []
    found: list[Ints] = [np.empty((0, 2), np.int64)]
    for first, last in tokens.batches(progress.part(0.05, 0.7)):
        offsets = tokens.offsets[first : last + 1] - tokens.offsets[first]
        span = slice(tokens.offsets[first], tokens.offsets[last])
        rows, members = _occurrences(
            units[tokens.stream[span]], tokens.gaps[span], offsets, titled[first:last], count, pairs
        )
        columns, new = interner.add(((members[:, 0] << 32) + members[:, 1] - _TITLE_WORD).astype(np.uint64))
        found.append(members[new])
        blocks.append(
            csr_array((np.ones(len(rows), np.float32), (rows, columns)), (last - first, interner.count))
        )
    members = np.concatenate(found)
    df = bincount(np.concatenate([np.empty(0, np.int32), *(b.indices for b in blocks)]), len(members))
    used = (df > 1) | ((members[:, 1] == _WORD) & (members[:, 0] < count))
    weights = 1 + np.log((1 + len(tokens)) / (1 + df))
    if pairs:
        weights **= RARITY
    named = np.where((members >= 0) & (members < count), members, -1)
    weights[members[:, 1] == _TITLE_WORD] *= TITLE_WEIGHT
    weights[(named >= 0).all(axis=1)] *= TERM_PAIR_WEIGHT
    places, weights = np.cumsum(used, dtype=np.int32) - 1, weights[used]
    weighed = [csr_array((0, len(weights)), dtype=np.float32)]
    for block in progress.part(0.7, 1).over(blocks):
        tf = damped(block, used)
        tf.eliminate_zeros()
        tf = csr_array((tf.data, places[tf.indices], tf.indptr), (tf.shape[0], len(weights)))
        weighed.append(tf_idf(tf, weights).astype(np.float32))
    return Features(vstack(weighed, format="csr"), named[used], df[used])


def _units(terms: Terms, kept: Ints, small_words: bool, progress: Progress) -> Ints:
    """For each spelling: its term, a number from T up for a stop word or a number, or −1 to leave it out."""
    units = np.where(np.isin(terms.of_spelling, kept), terms.of_spelling, -1).astype(np.int64)
    if small_words:
        others = np.flatnonzero(terms.of_spelling < 0).tolist()
        words = [terms.tokens.words[spelling] for spelling in others]
        stops = are_stop_words(words, terms.language).tolist()
        numbers = {"": 0}
        for place in progress.over(range(len(others)), 5000):
            word = words[place] if any(map(str.isalpha, words[place])) else ""
            # Anything else without a term is a word that the user ignores.
            if stops[place] or len(word) < 2:
                units[others[place]] = len(terms.labels) + numbers.setdefault(word, len(numbers))
    return units


def _occurrences(
    units: Ints, gaps: Ints, offsets: Ints, titled: Bools, terms: int, pairs: bool
) -> tuple[Ints, Ints]:
    """The row and the (first, second) units of every feature's every occurrence in a run of tokens."""
    rows = np.repeat(np.arange(len(titled), dtype=np.int32), np.diff(offsets))
    lines = np.cumsum(gaps == LINE)
    known = units >= 0
    words = np.flatnonzero(known)
    titles = np.flatnonzero(known & (units < terms) & titled[rows] & (lines == lines[offsets[rows]]))
    joined = np.flatnonzero(pairs & known[:-1] & known[1:] & (gaps[1:] <= PAUSE) & (rows[:-1] == rows[1:]))
    # Terms with only small words between them: "review of the literature".
    named = np.flatnonzero(known & (units < terms))
    left, right = named[:-1], named[1:]
    breaks = np.cumsum(gaps > PAUSE)
    bridged = pairs & (right > left + 1) & (breaks[left] == breaks[right]) & (rows[left] == rows[right])
    places = np.concatenate([words, titles, joined, left[bridged]])
    kinds = np.repeat([_WORD, _TITLE_WORD], [len(words), len(titles)])
    seconds = np.concatenate([kinds, units[joined + 1], units[right[bridged]]])
    return rows[places], np.column_stack([units[places], seconds])


def neighbourhoods(words: Sparse, walk: Sparse, progress: Progress = SILENT) -> Floats:
    """(N, DIMENSIONS or fewer) float32: how the words around each row differ from the collection's.

    They are the leading principal components of the rows of `words` averaged over the walk, found by
    subspace iteration from a fixed start. A row has length 1, or is 0 where nothing differs.
    """
    total = words.shape[0]
    if not words.nnz:
        return np.zeros((total, 0), np.float32)
    factors = [*[walk.T.tocsr()] * STEPS, words.T.tocsr(), words, *[walk] * STEPS]
    basis = np.random.default_rng(0).standard_normal((total, min(DIMENSIONS, total)), np.float32)
    # Not SciPy's svds or svd: each takes six times as long here, and cannot be cancelled.
    for step in range(2):
        basis -= basis.mean(axis=0)
        for factor in progress.part(step / 2, (step + 1) / 2).over(factors):
            basis = multiply(factor, basis, Progress(stop=progress.stop))
        product = basis - basis.mean(axis=0, dtype=np.float64)
        values, vectors = np.linalg.eigh(product.T @ product)
        real = values > 1e-9 * values.max(initial=1)
        basis = (product @ (vectors[:, real] / np.sqrt(values[real]))).astype(np.float32)
    scaled = basis * values[real] ** 0.25
    lengths = np.linalg.norm(scaled, axis=1, keepdims=True)
    return np.ascontiguousarray(scaled / np.maximum(lengths, 1e-6), np.float32)


def familiarity(similarities: Floats) -> Floats:
    """(N,) from 0 to 1: a row's likeness to its ten nearest, over the median row's."""
    closeness = similarities[:, :10].sum(axis=1)
    usual = np.median(closeness[closeness > 0]) if closeness.any() else 1
    return np.asarray(np.minimum(1, closeness / usual))
