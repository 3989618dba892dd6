"""The parts of the build that need no PyInstaller, and the scripts that it puts beside the app."""

import os
import shutil
import subprocess
import sys

import pytest
from build_app import add_installer, build_name, draw_icon
from PySide6.QtGui import QImage

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="runs the Linux script")


@pytest.fixture
def user(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    return tmp_path / ".local"


def linux_app(folder):
    (folder / "_internal").mkdir(parents=True)
    (folder / "kldgui").touch()
    add_installer(folder, "linux")
    return folder


def install(app, *arguments):
    return subprocess.check_output([app / "install.sh", *arguments], text=True)


@pytest.mark.parametrize("ending", [".ico", ".icns"])
def test_the_icon_is_drawn_for_windows_and_macos(tmp_path, ending):
    draw_icon(path := tmp_path / f"icon{ending}")
    image = QImage(str(path))
    assert image.width() >= 256
    assert [image.pixelColor(x, image.height() // 2).alpha() for x in (0, image.width() // 2)] == [0, 255]


def test_a_change_to_the_engine_gives_the_kernels_a_new_name(tmp_path):
    for name in ("engine/clusters/tree.py", "shipped_kernels.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("A = 1")
    before = build_name(tmp_path)
    assert build_name(tmp_path) == before
    (tmp_path / "engine/clusters/tree.py").write_text("A = 2")
    assert build_name(tmp_path) != before


def test_the_windows_script_has_windows_line_ends(tmp_path):
    add_installer(tmp_path, "win32")
    script = (tmp_path / "install.cmd").read_bytes()
    assert script.count(b"\r\n") == script.count(b"\n") > 0


@on_linux
def test_installing_and_removing_from_a_folder_with_an_awkward_name(tmp_path, user):
    app = linux_app(tmp_path / 'my "apps" & $5')
    install(app)
    entry = user / "share/applications/kldgui.desktop"
    assert rf'Exec="{tmp_path}/my \\"apps\\" & \\$5/kldgui" %F' in entry.read_text().splitlines()
    assert (user / "bin/kldgui").samefile(app / "kldgui")
    if shutil.which("update-mime-database"):
        assert "application/x-kldgui:*.kldgui" in (user / "share/mime/globs").read_text()
    install(app, "--remove")
    assert list(user.rglob("*kldgui*")) == []


@on_linux
def test_a_moved_app_can_be_installed_again(tmp_path, user):
    install(app := linux_app(tmp_path / "here"))
    install(moved := app.rename(tmp_path / "there"))
    assert os.path.realpath(user / "bin/kldgui") == os.path.realpath(moved / "kldgui")


@on_linux
def test_a_kldgui_from_pip_is_left_alone(tmp_path, user):
    (user / "bin").mkdir(parents=True)
    (user / "bin/kldgui").write_text("from pip")
    app = linux_app(tmp_path / "app")
    assert "left as it is" in install(app)
    install(app, "--remove")
    assert (user / "bin/kldgui").read_text() == "from pip"
