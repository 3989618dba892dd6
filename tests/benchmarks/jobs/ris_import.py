"""Reading a large RIS file, beside rispy."""

import sys

from tests.benchmarks.table import Table

OURS = """
import pathlib, sys
from kldgui.project.opening import open_in_memory
assert len(open_in_memory([pathlib.Path(sys.argv[1])], {}).state.records) == int(sys.argv[2])
"""
SAVED = """
import os, pathlib, sys
os.environ["KLDGUI_HOME"] = str(pathlib.Path(sys.argv[1]).parent)
from kldgui.project.opening import put_away, read_files, start_untitled
project = start_untitled(read_files([pathlib.Path(sys.argv[1])], {}))
assert len(project.state.records) == int(sys.argv[2])
put_away(project)
"""
PEER = """
import pathlib, sys, rispy
assert len(rispy.load(pathlib.Path(sys.argv[1]), encoding="utf-8")) == int(sys.argv[2])
"""


def run(bench):
    rows, path = bench.corpus("other/arxiv_75k", 50_000), bench.scratch / "input.ris"
    path.write_text("".join(map(ris, rows)), encoding="utf-8")
    costs = bench.costs(
        *([sys.executable, "-c", code, str(path), str(len(rows))] for code in (PEER, OURS, SAVED))
    )
    table = Table(
        f"Importing {len(rows):,} RIS records, as whole processes", ["", "cost", "times rispy's time"]
    )
    for name, cost in zip(("rispy", "kldgui", "kldgui, into a project file"), costs, strict=True):
        table.add(name, cost, f"{cost.seconds / costs[0].seconds:.1f}")
    yield table


def ris(row):
    authors = [("AU", author) for author in row["authors"].split(";")]
    fields = [("TY", "JOUR"), ("ID", row["id"]), ("TI", row["title"]), *authors, ("PY", row["year"])]
    fields += [("AB", row["abstract"]), ("KW", row["label"]), ("ER", "")]
    return "".join(f"{tag}  - {' '.join(value.split())}\n" for tag, value in fields) + "\n"
