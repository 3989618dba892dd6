"""The stand-alone app finds its compiled kernels wherever it is started."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import kldgui
from kldgui.shipped_kernels import FOLDER, numba_variables, use_shipped_kernels

KERNEL = """
from kldgui.engine.numeric.kernels import kernel

@kernel("int64(int64)")
def double(number):
    return 2 * number

print(double(21), sum(double.load().stats.cache_hits.values()))
"""


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    folder = tmp_path / "app" / FOLDER / "build"
    folder.mkdir(parents=True)
    return folder


def run_kernel(place):
    place.mkdir()
    (place / "doubling.py").write_text(KERNEL)
    environment = os.environ | {"PYTHONPATH": str(Path(kldgui.__file__).parents[1])}
    return subprocess.check_output([sys.executable, "doubling.py"], cwd=place, env=environment).split()


def test_a_kernel_compiled_in_one_place_is_read_in_another(shipped, tmp_path, home):
    os.environ.update(numba_variables(shipped))
    assert run_kernel(tmp_path / "builder") == [b"42", b"0"]
    use_shipped_kernels(tmp_path / "app")
    assert os.environ["NUMBA_CACHE_DIR"] == str(home / FOLDER / "build")
    assert run_kernel(tmp_path / "user") == [b"42", b"1"]


def test_the_copy_of_a_read_only_app_is_writable_and_kept(shipped, tmp_path, home):
    (shipped / "index").write_text("shipped")
    (shipped / "index").chmod(0o444)
    use_shipped_kernels(tmp_path / "app")
    copy = home / FOLDER / "build" / "index"
    assert copy.stat().st_mode & 0o200
    copy.write_text("added to")
    use_shipped_kernels(tmp_path / "app")
    assert copy.read_text() == "added to"
    assert [folder.name for folder in (home / FOLDER).iterdir()] == ["build"]


def test_without_room_for_a_copy_the_shipped_kernels_are_read_in_place(shipped, tmp_path, home):
    (home / FOLDER).write_text("in the way")
    use_shipped_kernels(tmp_path / "app")
    assert os.environ["NUMBA_CACHE_DIR"] == str(shipped)
