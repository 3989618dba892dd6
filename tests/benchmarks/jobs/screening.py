"""The share of a review that is read when 95% of its relevant records are found, beside ASReview's model."""

import numpy as np

from tests.benchmarks.peers.active_svm import reading_order
from tests.benchmarks.table import Table


def run(bench):
    table = Table(
        f"Screening: share read to find 95%, from one record of each kind, mean of {bench.repeats} starts",
        ["review", "records", "relevant", "ASReview's model", "kldgui"],
    )
    for name, rows in bench.corpora("screening"):
        relevant = np.array([row["label"] == "1" for row in rows])
        if not relevant.any():
            continue
        numbered = [{**row, "id": number} for number, row in enumerate(rows)]
        path, shares = bench.write(numbered, ("id", "title", "abstract", "label")), []
        for seed in range(bench.repeats):
            random = np.random.default_rng(seed)
            start = [int(random.choice(np.flatnonzero(kind))) for kind in (relevant, ~relevant)]
            replay = bench.output(bench.kldgui("simulate", path, "--start", f"{start[0]},{start[1]}"))
            orders = reading_order(rows, relevant, start), [int(row["id"]) for row in replay]
            shares.append([share_read(relevant, order) for order in orders])
        table.add(name, len(rows), int(relevant.sum()), *np.mean(shares, axis=0).tolist())
    yield table.with_mean()


def share_read(relevant, order):
    return (np.searchsorted(np.cumsum(relevant[order]), 0.95 * relevant.sum()) + 1) / len(relevant)
