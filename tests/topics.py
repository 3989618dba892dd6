"""Counts with planted topics, for the tests of clustering."""

import numpy as np
from scipy.sparse import csr_array


def as_counts(rows):
    return csr_array(np.array(rows, np.float32))


def planted(records, topics=4, seed=0, length=30):
    """Counts and each row's topic. Topic k has the terms 40k to 40k + 39; the last 200 belong to none."""
    random = np.random.default_rng(seed)
    classes = np.arange(records) % topics
    on_topic = 40 * classes[:, None] + random.integers(40, size=(records, length))
    common = 40 * topics + random.integers(200, size=(records, length))
    tokens = np.where(random.random((records, length)) < 0.5, on_topic, common)
    return as_counts([np.bincount(row, minlength=40 * topics + 200) for row in tokens]), classes


def scattered(records, terms, seed):
    """Small counts without any pattern, among which empty rows and equal rows are common."""
    return as_counts(np.random.default_rng(seed).poisson(1.5 / terms, (records, terms)))
