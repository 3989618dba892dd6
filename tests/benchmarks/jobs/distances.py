"""The paper preset's Jensen-Shannon matrix, the computation alone, beside SciPy's on the dense vectors."""

from statistics import median
from timeit import default_timer, repeat

import numpy as np
from scipy.spatial.distance import pdist, squareform

from kldgui.engine.measures.divergence import distances
from kldgui.engine.measures.vectors import has_terms
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.stages import space, vocabulary
from kldgui.project.file.opening import open_in_memory
from tests.benchmarks.table import Table


def run(bench):
    analysis = Analysis(open_in_memory([bench.write(bench.corpus("other/arxiv_75k", 1_000))], {}).state)
    counts, shared = vocabulary(analysis).counts, space(analysis)
    counts = counts[has_terms(counts)]

    def compute():
        return distances(shared, counts, counts, "jensen-shannon")

    square = compute()
    ours = median(repeat(compute, number=1, repeat=bench.repeats))
    dense = np.array([shared.vector(counts[[row]]).probabilities for row in range(counts.shape[0])])
    started = default_timer()
    # SciPy gives the square root of the divergence.
    expected = pdist(dense, "jensenshannon") ** 2
    peer = default_timer() - started

    table = Table(
        "Jensen-Shannon distances, the computation alone",
        ["records", "terms", "kldgui", "pdist", "times faster", "greatest difference"],
    )
    difference = np.abs(square - squareform(expected)).max()
    table.add(
        *map(int, counts.shape), f"{ours:.3f} s", f"{peer:.2f} s", f"{peer / ours:.0f}", f"{difference:.0e}"
    )
    yield table
