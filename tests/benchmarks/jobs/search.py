"""Queries on many records, from the query to the list, beside a scan with a regular expression."""

import re
import time
from statistics import median

from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.searching import prepare_search
from kldgui.presenters.browsing import Filter, record_listing
from kldgui.project.file.opening import open_in_memory
from tests.benchmarks.table import Table

SIZE = 74_000
QUERIES = (
    "galaxy",
    '"of the"',
    "random*",
    "s*",
    '(cluster* OR group* OR "k means") AND (text* OR document*) NOT title:survey year:2010-',
)


def run(bench):
    path = bench.write(bench.corpus("other/arxiv_75k", SIZE), ("id", "title", "abstract", "year"))
    analysis = Analysis(open_in_memory([path], {}).state)
    records, word = analysis.snapshot.records, re.compile(r"\bgalaxy\b", re.IGNORECASE)

    def timed(work, repeats=bench.repeats):
        times = []
        for _ in range(repeats):
            start = time.process_time()
            work()
            times.append(time.process_time() - start)
        return f"{1000 * median(times):,.0f} ms"

    rows = [["building the index, once", timed(lambda: prepare_search(analysis), 1)]]
    for query in QUERIES:
        rows.append([f"`{query}`", timed(lambda query=query: record_listing(analysis, Filter(query), None))])
    scan = timed(lambda: [word.search(record.title) or word.search(record.abstract) for record in records])
    yield Table(
        f"Searching {len(records):,} records", ["", "CPU time"], [*rows, ["`galaxy` by a scan", scan]]
    )
