"""The share of a review that is read to find 95% of its relevant records, and until stopping is advised."""

import numpy as np

from tests.benchmarks.peers.active_svm import reading_order
from tests.benchmarks.table import Table


def run(bench):
    table = Table(
        f"Screening: share read to find 95%, from one record of each kind, mean of {bench.repeats} starts",
        ["review", "records", "relevant", "ASReview's model", "kldgui"],
    )
    stops = Table(
        f"Stopping: at the first advice and once the test is met, mean of {bench.repeats} starts",
        ["review", "share read", "recall", "runs with 95% recall", "share read for the test"],
    )
    for name, rows in bench.corpora("screening"):
        relevant = np.array([row["label"] == "1" for row in rows])
        if not relevant.any():
            continue
        numbered = [{**row, "id": number} for number, row in enumerate(rows)]
        path, shares = bench.write(numbered, ("id", "title", "abstract", "label")), []
        advised = []
        for seed in range(bench.repeats):
            random = np.random.default_rng(seed)
            start = [int(random.choice(np.flatnonzero(kind))) for kind in (relevant, ~relevant)]
            replay = bench.output(bench.kldgui("simulate", path, "--start", f"{start[0]},{start[1]}"))
            orders = reading_order(rows, relevant, start), [int(row["id"]) for row in replay]
            shares.append([share_read(relevant, order) for order in orders])
            given = [row["kld_stop"] for row in replay]
            read = given.count("") + 1
            recall = relevant[orders[1][:read]].sum() / relevant.sum()
            advised.append([read / len(rows), recall, recall >= 0.95, (given.index("test") + 1) / len(rows)])
        stops.add(name, *np.mean(advised, axis=0).tolist())
        table.add(name, len(rows), int(relevant.sum()), *np.mean(shares, axis=0).tolist())
    yield table.with_mean()
    yield stops.with_mean()


def share_read(relevant, order):
    return (np.searchsorted(np.cumsum(relevant[order]), 0.95 * relevant.sum()) + 1) / len(relevant)
