"""Duplicates missed and works wrongly merged, beside BibDedupe; and how the time grows."""

import time

from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.duplicates import works
from kldgui.project.file.opening import open_in_memory
from tests.benchmarks.table import Table

FIELDS = ("id", "title", "abstract", "authors", "year", "journal", "volume", "issue", "pages", "doi")
SIZES = (18_000, 37_000, 74_000)


def run(bench):
    lines = []
    for name, rows in bench.corpora("duplicates"):
        truth, path = [row["group"] for row in rows], bench.write(rows, FIELDS)
        found, seconds = search(path)
        peer = bench.output(bench.peer("bib_dedupe", path))
        theirs = errors(truth, [row["group"] for row in peer]), float(peer[0]["seconds"])
        ours = errors(truth, found.kept.tolist()), len(found.possible), seconds
        lines.append([name, len(rows) - len(set(truth)), *ours, *theirs, f"{theirs[1] / seconds:.0f}×"])
    header = ["set", "duplicates", "kldgui", "possible", "CPU s", "BibDedupe", "its CPU s", "faster"]
    yield Table("Duplicates missed / works wrongly merged", header, lines)
    rows = bench.corpus("other/arxiv_75k")
    times = [[len(rows[:size]), search(bench.write(rows[:size], FIELDS[:5]))[1]] for size in SIZES]
    yield Table("The search for duplicates in arxiv_75k", ["records", "CPU s"], times)


def search(path):
    """The works, and the CPU time of finding them among records that have been read.

    It runs once, since a second run would find the names of authors and journals cached.
    """
    state, start = open_in_memory([path], {}).state, time.process_time()
    return works(Analysis(state)), time.process_time() - start


def errors(truth, found):
    parts = len(set(zip(truth, found, strict=True)))
    return f"{parts - len(set(truth))} / {parts - len(set(found))}"
