"""Settings for the whole suite: no display, seeded property tests, and none of the user's own files."""

import os
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=30,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """The folder that stands in for the user's own data folder."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("KLDGUI_HOME", str(folder))
    return folder


@pytest.fixture
def qtbot(qtbot):
    """Its waits leave time for a busy machine, and for compiling the kernels."""
    qtbot.waitUntil = partial(qtbot.waitUntil, timeout=300_000)
    return qtbot


@pytest.fixture(scope="session")
def shared():
    """The folder of public corpora and export files beside the checkout. Its tests skip without it."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("no folder of public corpora beside the checkout")
    return folder
