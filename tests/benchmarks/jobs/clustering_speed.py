"""`kldgui cluster` from file to file, beside tf-idf + Ward and LSA + k-means."""

from tests.benchmarks.table import Table


def run(bench):
    table = Table(
        "Clustering, as whole processes",
        [
            "records",
            "kldgui",
            "tf-idf + Ward",
            "times faster",
            "share of memory",
            "LSA + k-means",
            "times faster",
        ],
    )
    for count in (300, 2_000, 10_000):
        rows = bench.corpus("other/arxiv_75k", count)
        path = bench.write(rows)
        ours, peer, flat = bench.costs(
            bench.kldgui("cluster", path), bench.peer("ward", path), bench.peer("lsa_kmeans", path)
        )
        table.add(
            len(rows),
            ours,
            peer,
            f"{peer.seconds / ours.seconds:.1f}",
            f"{ours.megabytes / peer.megabytes:.0%}",
            flat,
            f"{flat.seconds / ours.seconds:.1f}",
        )
    yield table
