"""A real window for each test, which must leave no thread behind."""

import threading

import pytest

from kldgui.gui.shell.window import Window
from tests.gui.driver import Driver


@pytest.fixture
def app(qtbot):
    """A driver of an empty window."""
    window = Window()
    window.resize(1366, 738)
    window.show()
    window.activateWindow()
    yield Driver(window, qtbot)
    window.close()
    window.deleteLater()
    assert not [thread.name for thread in threading.enumerate() if thread.name.startswith("kldgui")]


@pytest.fixture
def example(app):
    """A driver of a window that shows the shipped example's clusters."""
    app.window.run_command("example")
    app.settle()
    return app
