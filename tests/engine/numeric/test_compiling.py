"""The first run after installing."""

import os
import subprocess
import sys

FIRST_RUN = """
from concurrent.futures import ThreadPoolExecutor
import numpy as np
from kldgui.engine.clusters import tree
from kldgui.progress import SILENT
from kldgui.engine.numeric.compiling import Compiler

compiler = Compiler()
lay_out = lambda _: compiler.run(lambda: tree.Tree.of(np.array([[1, 0, 1, 2]]), np.arange(2)), SILENT)
with ThreadPoolExecutor(4, "kldgui-worker") as pool:
    assert [found.order.tolist() for found in pool.map(lay_out, range(4))] == [[1, 0]] * 4
compiler.close()
stats = tree._place.load().stats
print(sum(stats.cache_hits.values()), sum(stats.cache_misses.values()))
"""


def test_workers_that_start_together_leave_compiling_to_another_process(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", FIRST_RUN], env=environment).split() == [b"1", b"0"]
