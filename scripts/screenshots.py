"""Regenerate the manual's screenshots from the shipped example: python scripts/screenshots.py"""

import os
import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from kldgui.gui.shell.window import Window
from kldgui.gui.views.tree.dendrogram import Dendrogram
from kldgui.project.deciding import decide

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def settle(window: Window) -> None:
    """Let the work finish and the window catch up with it."""
    quiet_since = time.monotonic()
    while time.monotonic() - quiet_since < 0.3:
        QApplication.processEvents()
        time.sleep(0.01)
        if window.workers.busy:
            quiet_since = time.monotonic()


def shoot(window: Window, panel: str) -> None:
    window.run_command(panel)
    settle(window)
    window.grab().save(str(IMAGES / f"{panel.lower()}.png"))


def screen_a_few(window: Window) -> None:
    """Decide as someone would who is looking for studies of pesticides."""
    session = window.files.session
    assert session
    for number, record in enumerate(session.state.records[:14]):
        verdict = "include" if record.category == "Pesticides" else "exclude"
        session.apply(decide(session.state, [number], verdict=verdict))


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["KLDGUI_HOME"] = home
        app, window = QApplication([]), Window()
        window.resize(1280, 720)
        window.show()
        for command in ("light", "example"):
            window.run_command(command)
        settle(window)
        tree = window.findChild(Dendrogram)
        assert tree and tree.tree
        tree.node_chosen.emit(int(tree.tree.branches(tree.count)[0]))
        shoot(window, "Clusters")
        assert window.files.session
        window.files.session.read(18)
        for panel in ("Keywords", "Lesson"):
            shoot(window, panel)
        screen_a_few(window)
        shoot(window, "Triage")
        window.close()
        app.quit()


if __name__ == "__main__":
    main()
