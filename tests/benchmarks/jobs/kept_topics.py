"""How later records are placed into kept topics, and how well a record's words summarise its place."""

from random import Random

import numpy as np

from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection
from kldgui.pipeline.topics.clusters import clusters, kept
from kldgui.pipeline.topics.reasons import record_reasons
from kldgui.pipeline.topics.shaping import keeping
from kldgui.project.state import State
from tests.benchmarks.table import Table

FOREIGN = {"arxiv_cs7": "ohsumed", "hep_inspire": "reuters8", "ohsumed": "reuters8", "reuters8": "arxiv_cs7"}


def sample(bench, name, count):
    rows = bench.corpus(f"topics/{name}")
    Random(0).shuffle(rows)
    return tuple(Record(title=row["title"], abstract=row["abstract"]) for row in rows[:count])


def run(bench):
    header = ["set", "own, fitting none", "of 10 foreign", "of 100 foreign", "words agree"]
    table = Table("Records added to kept topics, and their reasons", header)
    for name, other in FOREIGN.items():
        own = sample(bench, name, 1200)
        first = Analysis(State(own[: (count := len(own) * 3 // 4)]))
        changes = keeping(first).changes
        topics = {one.keys[0]: one.value for one in changes if one.table == "topics" and one.value}
        unfit = []
        for added in (10, 100):
            later = Analysis(State(own + sample(bench, other, added), topics=topics))
            unfit.append(kept(later).labels[collection(later).row_of] < 0)
        found = clusters(first)
        rows = np.flatnonzero((found.labels >= 0) & (found.sizes[found.labels] > 1))[:200]
        reasons = [record_reasons(first, int(row)) for row in rows]
        agree = [(one.terms.sum() > 0) == (one.distances[0] < one.distances[1]) for one in reasons]
        shares = [unfit[0][count : len(own)], *(one[len(own) :] for one in unfit), agree]
        table.add(name, *(float(np.mean(share)) for share in shares))
    yield table.with_mean()
