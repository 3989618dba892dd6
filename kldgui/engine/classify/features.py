"""What Triage learns from: a row's words, title words, word pairs, details and neighbourhood."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from kldgui.engine.measures.vectors import document_frequency, tf_idf, unit_rows
from kldgui.engine.numeric.arrays import Bools, Floats, Ints, Sparse
from kldgui.engine.numeric.interning import Interner
from kldgui.engine.numeric.matmul import multiply
from kldgui.engine.text.languages import are_stop_words
from kldgui.engine.text.terms import Terms
from kldgui.engine.text.tokenizer import LINE, PAUSE
from kldgui.progress import SILENT, Progress

TITLE_WEIGHT = 1.8
TERM_PAIR_WEIGHT = 1.4
RARITY = 0.75
"""The power of the idf where pairs count. Nearly all are rare, and would drown the words."""
DETAIL_WEIGHT = 0.3
"""The length of a row's details, beside its words' of 1."""
DIMENSIONS = 64
STEPS = 2
"""How far the walk goes when it averages a neighbourhood."""


@dataclass(frozen=True, eq=False)
class Features:
    """F features of N rows. The first are the terms, each in its own place, and the last are the details."""

    words: Sparse
    """(N, F) float32 tf-idf with damped counts. A row has length 1, or is empty."""
    terms: Ints
    """(F, 2) the terms in each feature. −1 stands for a stop word, a number, or no second word."""
    df: Ints
    """(F,) the number of rows that have each feature."""
    details: int = 0
    """How many are no words, but details such as a journal."""


def find_features(
    terms: Terms,
    kept: Ints,
    titled: Bools,
    *,
    pairs: bool,
    details: Sparse | None = None,
    progress: Progress = SILENT,
) -> Features:
    """Weigh the `kept` terms, counted again where they stand in a title (the first line of a `titled` row).

    With `pairs`, stop words, numbers (all alike) and adjacent pairs of all these count too: they tell the
    kind of study ("we randomised 120", "a review of") where terms tell the topic. `details` has a 1 for each
    that a row has. Beyond the kept terms, a feature needs two rows.
    """
    total, count = len(terms.tokens), len(terms.labels)
    units = _units(terms, kept, pairs, progress.part(0, 0.05))
    kinds = max(count, int(units.max(initial=-1)) + 1)
    extra = csr_array((total, 0), dtype=np.float32) if details is None else details
    extra = extra[:, np.flatnonzero(document_frequency(extra) > 1)]
    # The columns are the largest thing that Triage holds, so counting and the result share one array.
    # Its room that is never written takes no memory.
    columns = np.empty(extra.nnz + (4 if pairs else 2) * len(terms.tokens.stream), np.int32)
    counting = progress.part(0.05, 0.7)
    counts, df, named = _count(terms, units, kinds, titled, pairs, columns[extra.nnz :], counting)
    used = df > 1
    used[:count] = True
    alone = np.append(np.where(np.arange(kinds) < count, np.arange(kinds), -1), np.arange(count))
    members = np.column_stack([alone, np.full(len(alone), -1)])[used[: len(alone)]]
    named = np.concatenate([members, np.where(named < count, named, -1)], dtype=np.int32)
    df, titles = df[used], np.count_nonzero(used[:kinds])
    weights = _idf(df, total) ** (RARITY if pairs else 1)
    weights[titles : len(members)] *= TITLE_WEIGHT
    weights[(named >= 0).all(axis=1)] *= TERM_PAIR_WEIGHT
    extra_df = document_frequency(extra)
    extra = DETAIL_WEIGHT * tf_idf(extra, _idf(extra_df, total) ** RARITY)

    size = int(df.sum()) + extra.nnz
    _keep(counts, columns[extra.nnz :], used)
    columns.resize(size, refcheck=False)
    data, starts, first = np.empty(size, np.float32), np.zeros(total + 1, np.int32), 0
    counted = columns[extra.nnz :]
    for amounts, indptr in progress.part(0.7, 1).over(counts):
        last, own, counted = first + len(indptr) - 1, counted[: len(amounts)].copy(), counted[len(amounts) :]
        block = csr_array((1 + np.log(amounts, dtype=np.float32), own, indptr), (last - first, len(weights)))
        block = tf_idf(block, weights)
        if extra.nnz:
            block = unit_rows(hstack([block, extra[first:last]], format="csr"))
        starts[first + 1 : last + 1] = starts[first] + block.indptr[1:]
        data[starts[first] : starts[last]], columns[starts[first] : starts[last]] = block.data, block.indices
        first = last
    words = csr_array((data, columns, starts), (total, len(df) + len(extra_df)))
    named = np.concatenate([named, np.full((len(extra_df), 2), -1, np.int32)])
    return Features(words, named, np.concatenate([df, extra_df], dtype=np.int32), len(extra_df))


def _keep(blocks: list[tuple[Ints, Ints]], columns: Ints, used: Bools) -> None:
    """In place, drop from `_count`'s blocks and their columns what is not `used`, and renumber the rest."""
    places, out = np.cumsum(used, dtype=np.int32) - 1, columns
    for number, (amounts, indptr) in enumerate(blocks):
        own, columns = columns[: len(amounts)], columns[len(amounts) :]
        kept = np.flatnonzero(used[own])
        out[: len(kept)], out = places[own[kept]], out[len(kept) :]
        blocks[number] = amounts[kept], np.searchsorted(kept, indptr).astype(np.int32)


def _idf(df: Ints, total: int) -> Floats:
    return np.asarray(1 + np.log((1 + total) / (1 + df)))


def _count(
    terms: Terms, units: Ints, kinds: int, titled: Bools, pairs: bool, out: Ints, progress: Progress
) -> tuple[list[tuple[Ints, Ints]], Ints, Ints]:
    """Blocks of rows as (counts up to 255, row starts), each column's df, and the pairs that two rows have.

    The blocks' columns go to `out`: the `kinds` of units, then terms in titles, then pairs as they turn up.
    """
    tokens, count = terms.tokens, len(terms.labels)
    interner, blocks = Interner(), []
    df = np.zeros(kinds + count + 2 * len(tokens.stream) * pairs, np.int32)
    for first, last in tokens.batches(progress, 50_000):
        offsets = tokens.offsets[first : last + 1] - tokens.offsets[first]
        span = slice(tokens.offsets[first], tokens.offsets[last])
        own = units[tokens.stream[span]]
        rows = np.repeat(np.arange(last - first, dtype=np.int32), np.diff(offsets))
        titles, left, right = _places(own, tokens.gaps[span], offsets, rows, count, pairs)
        words, titles = np.flatnonzero(own >= 0), titles[titled[first:last][rows[titles]]]
        numbers = interner.add((own[left] * kinds + own[right]).astype(np.uint64))[0]
        columns = np.concatenate([own[words], kinds + own[titles], kinds + count + numbers], dtype=np.int32)
        found = np.ones(len(columns), np.int32), (rows[np.concatenate([words, titles, left])], columns)
        block = csr_array(found, (last - first, kinds + count + interner.count))
        np.add.at(df, block.indices, np.int32(1))
        out[: block.nnz], out = block.indices, out[block.nnz :]
        blocks.append((np.minimum(block.data, 255).astype(np.uint8), block.indptr))
    df = df[: kinds + count + interner.count]
    keys, interner = interner.hashes, Interner()
    shared = keys[df[kinds + count :] > 1].view(np.int64)
    return blocks, df, np.column_stack(np.divmod(shared, max(kinds, 1))).astype(np.int32)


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


def _places(
    units: Ints, gaps: Ints, offsets: Ints, rows: Ints, terms: int, pairs: bool
) -> tuple[Ints, Ints, Ints]:
    """In a run of tokens: where the first lines' terms are, and each pair's first and second unit."""
    lines = np.cumsum(gaps == LINE)
    known = units >= 0
    titles = np.flatnonzero(known & (units < terms) & (lines == lines[offsets[rows]]))
    joined = np.flatnonzero(pairs & known[:-1] & known[1:] & (gaps[1:] <= PAUSE) & (rows[:-1] == rows[1:]))
    # Terms with only small words between them: "review of the literature".
    named = np.flatnonzero(known & (units < terms))
    left, right = named[:-1], named[1:]
    breaks = np.cumsum(gaps > PAUSE)
    bridged = pairs & (right > left + 1) & (breaks[left] == breaks[right]) & (rows[left] == rows[right])
    return titles, np.append(joined, left[bridged]), np.append(joined + 1, right[bridged])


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
