"""The paper's formulas as they are printed, on dense vectors, and counts to try them on."""

import numpy as np
from hypothesis import strategies as st
from scipy.sparse import csr_array


def sparse_counts(rows):
    return csr_array(np.array(rows, np.float32))


@st.composite
def count_tables(draw, least_rows=2, most_rows=14):
    """Dense counts in which every row has a term. Some rows repeat, and some terms never occur."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows, terms = draw(st.integers(least_rows, most_rows)), draw(st.integers(2, 25))
    table = random.geometric(0.5, (rows, terms)) * (random.random((rows, terms)) < draw(st.floats(0.1, 0.9)))
    table[np.arange(rows), random.integers(terms, size=rows)] += 1
    if draw(st.booleans()):
        table[-1] = table[0]
    return table.astype(float)


def topical_counts(records, topics, seed=0, length=40):
    """Sparse counts drawn from overlapping topics, and each row's topic."""
    random = np.random.default_rng(seed)
    common = 1 / np.arange(1, 401)
    words = (random.dirichlet(np.full(400, 0.05), topics) + common / common.sum()) / 2
    classes = np.arange(records) % topics
    return sparse_counts([random.multinomial(length, words[topic]) for topic in classes]), classes


def backed_off(row, epsilon):
    beta = 1 - epsilon * np.sum(row == 0)
    return np.where(row > 0, beta * row / row.sum(), epsilon)


def tf_idf(row, table):
    df = (table > 0).sum(axis=0)
    return np.array([tf * np.log(len(table) / df) if df else 0 for tf, df in zip(row, df, strict=True)])


def kl(p, q):
    return np.sum(p * np.log(p / q))


def cosine(p, q):
    lengths = np.linalg.norm(p) * np.linalg.norm(q)
    return p @ q / lengths if lengths else 0.0


FORMULAS = {
    "kl": kl,
    "jeffreys": lambda p, q: kl(p, q) + kl(q, p),
    "jensen-shannon": lambda p, q: (kl(p, (p + q) / 2) + kl(q, (p + q) / 2)) / 2,
    "max": lambda p, q: max(kl(p, q), kl(q, p)),
    "cosine": lambda p, q: 1 - cosine(p, q) if p.any() or q.any() else 0.0,
}


def dense_vectors(table, measure, epsilon):
    return np.array(
        [tf_idf(row, table) if measure == "cosine" else backed_off(row, epsilon) for row in table]
    )
