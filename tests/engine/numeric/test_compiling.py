"""The first run after installing."""

import importlib
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from kldgui.engine.numeric.compiling import Compiler
from kldgui.engine.numeric.kernels import Kernel
from kldgui.errors import Cancelled
from kldgui.resources import resource

FIRST_RUN = """
from concurrent.futures import ThreadPoolExecutor
import numpy as np
from kldgui.engine.clusters import tree
from kldgui.engine.numeric.compiling import Compiler

compiler = Compiler()
lay_out = lambda _: tree.Tree.of(np.array([[1, 0, 1, 2]]), np.arange(2))
with ThreadPoolExecutor(4) as pool:
    assert [found.order.tolist() for found in pool.map(lay_out, range(4))] == [[1, 0]] * 4
compiler.close()
stats = tree._place.load().stats
print(sum(stats.cache_hits.values()), sum(stats.cache_misses.values()))
"""


def test_workers_that_start_together_leave_compiling_to_another_process(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", FIRST_RUN], env=environment).split() == [b"1", b"0"]


def test_a_command_says_why_its_first_run_is_slow(tmp_path):
    command = [sys.executable, "-m", "kldgui", "cluster", resource("example.csv")]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (
        subprocess.run(command, env=environment, capture_output=True, check=True) for _ in range(2)
    )
    assert first.stderr.count(b"Compiling") == 1
    assert b"Compiling" not in second.stderr
    assert first.stdout == second.stdout


def test_closing_cancels_the_wait(uncached):
    compiler = Compiler()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(uncached, 21)
        while not compiler.awaited:
            time.sleep(0.001)
        compiler.close()
        with pytest.raises(Cancelled):
            waiting.result()


def test_a_kernel_that_the_processes_fail_on_is_compiled_here(uncached):
    with closing(Compiler()):
        assert uncached(21) == 42


@pytest.fixture
def uncached(tmp_path, monkeypatch):
    """A kernel in a file that the other processes cannot import."""
    (tmp_path / "doubling.py").write_text("def double(number):\n    return 2 * number\n")
    monkeypatch.syspath_prepend(tmp_path)
    yield Kernel(importlib.import_module("doubling").double, "int64(int64)", {})
    del sys.modules["doubling"]
