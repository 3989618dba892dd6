"""The blocks of docs/python.md run as they stand, and leave their process as it was."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
BLOCKS = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text("utf-8"), re.DOTALL)

RUN = """
import gc, os, sys, threading

def process():
    return gc.isenabled(), sys.getswitchinterval(), threading.active_count(), {**os.environ}

before = process()
import kldgui
assert not {"numpy", "scipy", "click"} & set(sys.modules) and "Corpus" in dir(kldgui)
for block in sys.argv[1:]:
    exec(block, {})
assert process() == before, (before, process())
assert "PySide6" not in sys.modules
"""


def test_every_block_runs_in_an_empty_folder(tmp_path):
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "MPLBACKEND": "agg", "PYTHONUTF8": "1"}
    result = subprocess.run(
        [sys.executable, "-W", "error", "-c", RUN, *BLOCKS],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
    )
    assert result.returncode == 0, result.stderr.decode()
    assert len(BLOCKS) >= 7
    assert {"tree.png", "dendrogram.png", "topics.xlsx"} <= {path.name for path in tmp_path.iterdir()}
