"""The real window, on the display if there is one: how long each feature takes, stalls and frames."""

import json
import os
import subprocess
import sys
import time

from tests.benchmarks.bench import HERE
from tests.benchmarks.table import Table

SIZES = (300, 10_000, 74_000)


def use(bench, size, plan, **environment):
    path = bench.write(bench.corpus("other/arxiv_75k", size), ("id", "title", "abstract", "label", "year"))
    if sys.platform == "linux" and "DISPLAY" not in os.environ:
        environment["QT_QPA_PLATFORM"] = "offscreen"
    environment |= {"KLDGUI_HOME": str(bench.scratch / "home"), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-m", "tests.benchmarks.window_user", str(path), str(time.time()), plan]
    return json.loads(subprocess.check_output(command, cwd=HERE.parents[1], env=os.environ | environment))


def cell(result):
    if "median" in result:
        return f"{1000 * result['median']:.0f} / {1000 * result['worst']:.0f} ms"
    return f"{result['seconds']:.2f} s" + (f" ({1000 * result['stall']:.0f} ms)" if "stall" in result else "")


def run(bench):
    use(bench, SIZES[0], "tour")
    runs = [use(bench, size, "tour") for size in SIZES]
    header = ["", *(f"{min(size, bench.most or size):,} records" for size in SIZES)]
    for title, kind in [
        ("The window: time (longest stall)", "seconds"),
        ("A frame: median / 95th percentile", "median"),
    ]:
        names = [name for name, result in runs[0].items() if kind in result]
        yield Table(title, header, [[name, *(cell(results[name]) for results in runs)] for name in names])
    first = use(bench, SIZES[1], "open", NUMBA_CACHE_DIR=str(bench.scratch / "no kernels yet"))
    yield Table(
        "The first run after installing",
        header[::2],
        [[name, cell(result)] for name, result in first.items()],
    )
