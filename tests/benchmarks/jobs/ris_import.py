"""Importing a large RIS file, beside rispy's parsing of it."""

import os
import subprocess
import sys
from statistics import median

from tests.benchmarks.bench import HERE
from tests.benchmarks.table import Table

TIMED = """
import gc, pathlib, sys, time
{setup}
path, start = pathlib.Path(sys.argv[1]), time.perf_counter()
count = len({records})
print(time.perf_counter() - start)
assert count == int(sys.argv[2])
"""
# The collector is off on kldgui's workers and in its commands.
OURS = "from kldgui.project.file.opening import read_files, start_untitled; gc.disable()"
WAYS = {
    "rispy": ("import rispy", "rispy.load(path, encoding='utf-8')"),
    "kldgui, reading": (OURS, "read_files([path], {})[0].records"),
    "kldgui, reading and storing": (OURS, "start_untitled(read_files([path], {})).state.records"),
}


def run(bench):
    rows, path = bench.corpus("other/arxiv_75k", 50_000), bench.scratch / "input.ris"
    path.write_text("".join(map(ris, rows)), encoding="utf-8")
    environment = os.environ | {"KLDGUI_HOME": str(bench.scratch / "ris")}

    def seconds(setup, records):
        command = [sys.executable, "-c", TIMED.format(setup=setup, records=records), path, str(len(rows))]
        return float(subprocess.check_output(command, cwd=HERE.parents[1], env=environment))

    rounds = [[seconds(*way) for way in WAYS.values()] for _ in range(bench.repeats)]
    times = [median(column) for column in zip(*rounds, strict=True)]
    table = Table(f"Importing {len(rows):,} RIS records, after start-up", ["", "seconds", "times rispy's"])
    for name, taken in zip(WAYS, times, strict=True):
        table.add(name, f"{taken:.2f}", f"{taken / times[0]:.1f}")
    yield table


def ris(row):
    authors = [("AU", author) for author in row["authors"].split(";")]
    fields = [("TY", "JOUR"), ("ID", row["id"]), ("TI", row["title"]), *authors, ("PY", row["year"])]
    fields += [("AB", row["abstract"]), ("KW", row["label"]), ("ER", "")]
    return "".join(f"{tag}  - {' '.join(value.split())}\n" for tag, value in fields) + "\n"
