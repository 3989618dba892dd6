"""What differs between Linux, Windows and macOS, as far as one system can show it."""

import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QUrl

from kldgui.errors import KldError
from kldgui.formats.reading import read_file
from kldgui.formats.writing import write_table
from kldgui.gui.parts.browser import open_in_browser
from kldgui.project.file.store import Store


def test_the_help_survives_a_pipe_with_a_windows_code_page():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, "-m", "kldgui", "--help"], env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"distances" in done.stdout


def test_output_without_a_console_is_refused(monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    with pytest.raises(KldError, match="no console"):
        write_table(None, ["a"], [[1]])


def test_what_windows_leaves_in_a_folder_is_no_text(tmp_path):
    (tmp_path / "owls.txt").write_text("Owls hunt at night.")
    (tmp_path / "desktop.ini").write_text("[ViewState]\nFolderType=Documents\n")
    (tmp_path / "Thumbs.db").write_bytes(bytes(range(32)))
    imported = read_file(tmp_path)
    assert ([record.id for record in imported.records], imported.problems) == (["owls.txt"], ())


def test_a_project_stays_locked_when_its_folder_is_read(tmp_path):
    (tmp_path / "owls.txt").write_text("Owls hunt at night.")
    store = Store(tmp_path / "birds.kldgui", create=True)
    problems = read_file(tmp_path).problems
    ask = "import pathlib, sys, kldgui.project.file.store as s; print(s.is_open(pathlib.Path(sys.argv[1])))"
    answer = subprocess.check_output([sys.executable, "-c", ask, store.path], text=True)
    store.close()
    assert answer == "True\n"
    assert "is a project" in problems[0].reason


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux passes its library path on")
def test_the_stand_alone_app_starts_the_browser_without_its_own_libraries(qtbot, tmp_path, monkeypatch):
    opener, told = tmp_path / "xdg-open", tmp_path / "told"
    opener.write_text(f'#!/bin/sh\necho "$1 $LD_LIBRARY_PATH ${{QT_PLUGIN_PATH-none}}" > "{told}"\n')
    opener.chmod(0o755)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("LD_LIBRARY_PATH", "/app:/own")
    monkeypatch.setenv("LD_LIBRARY_PATH_ORIG", "/own")
    monkeypatch.setenv("QT_PLUGIN_PATH", "/app")
    open_in_browser(QUrl("https://example.org/a b"))
    qtbot.waitUntil(lambda: told.exists() and told.read_text().endswith("\n"))
    assert told.read_text() == "https://example.org/a%20b /own none\n"
