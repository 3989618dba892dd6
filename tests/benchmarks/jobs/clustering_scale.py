"""What ten times the records cost, and whether the groups lose anything against one distance matrix."""

from collections import Counter

import numpy as np
from sklearn.metrics import normalized_mutual_info_score as nmi

from kldgui.engine.clusters.clustering import recommended_distances
from kldgui.engine.clusters.hierarchy import link
from kldgui.engine.clusters.tree import Tree
from kldgui.engine.measures.vectors import has_terms
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection
from kldgui.pipeline.stages import neighbours, vocabulary
from kldgui.pipeline.topics.grouping import profiles
from kldgui.project.file.opening import open_in_memory
from tests.benchmarks.table import Table


def run(bench):
    rows = bench.corpus("other/arxiv_75k", 74_000)
    sample = rows[: len(rows) // 10]
    classes = [row["label"] for row in sample]
    count = sum(size >= len(sample) / 200 for size in Counter(classes).values())
    table = Table(
        f"Scale. NMI on the first {len(sample):,} records, with a cluster for each class of 0.5% or more",
        ["records", "tree", "whole process", "times the first", "NMI"],
    )
    seconds = []
    for chosen in (sample, rows):
        command = bench.kldgui("cluster", bench.write(chosen), "--clusters", count)
        (cost,) = bench.costs(command)
        seconds.append(cost.seconds)
        labels = [row["kld_cluster"] for row in bench.output(command)[: len(sample)]]
        table.add(len(chosen), "kldgui", cost, f"{cost.seconds / seconds[0]:.1f}", nmi(classes, labels))
    table.add(len(sample), "Ward on one matrix", "", "", nmi(classes, one_level(bench.write(sample), count)))
    yield table


def one_level(path, count):
    analysis = Analysis(open_in_memory([path], {}).state)
    counts = vocabulary(analysis).counts
    rows = np.flatnonzero(has_terms(counts))
    square = recommended_distances(counts, neighbours(analysis), profiles(analysis), "jeffreys")[
        np.ix_(rows, rows)
    ]
    tree = Tree.of(link(np.sqrt(np.maximum(square, square.T)), "ward"), rows)
    return tree.labels(count, counts.shape[0])[collection(analysis).row_of]
