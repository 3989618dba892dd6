"""A project that is closed gives its memory back."""

import weakref

import pytest
from PySide6.QtWidgets import QWidget

from kldgui.gui.shell.workspace import PANELS


def watch(app):
    """Weak references to the open project and to everything that shows it."""
    session, workspace = app.session, app.window.workspace
    held = [session, session.project, session.state, session._cache, workspace]
    held += [view for view in workspace.findChildren(QWidget) if type(view).__module__.startswith("kldgui")]
    return [weakref.ref(each) for each in held]


def wait_until_freed(app, watched):
    def freed():
        assert not [type(each()).__name__ for each in watched if each() is not None]

    app.qtbot.waitUntil(freed)


@pytest.mark.parametrize("command", ["close", "example"])
def test_after_every_panel_was_shown(example, command):
    for kind in PANELS:
        example.panel(kind.title)
    watched = watch(example)
    example.window.run_command(command)
    wait_until_freed(example, watched)


def test_while_work_is_running(example):
    example.window.run_command("Compare")
    assert example.window.workers.busy
    watched = watch(example)
    example.window.run_command("close")
    wait_until_freed(example, watched)
