"""The stand-alone app leaves out nothing that kldgui uses."""

import ast
import subprocess
import sys
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest
from trimming import UNUSED_MODULES, is_needed_by_qt, without_unused

import kldgui


def imported_names(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_kldgui_imports_no_module_that_is_left_out():
    names = {name for file in Path(kldgui.__file__).parent.rglob("*.py") for name in imported_names(file)}
    left_out = tuple(f"{module}." for module in UNUSED_MODULES)
    assert "scipy.sparse.csr_array" in names
    assert [name for name in names if f"{name}.".startswith(left_out)] == []


def test_figures_are_saved_without_the_modules_that_are_left_out():
    code = f"""import sys; sys.modules.update(dict.fromkeys({UNUSED_MODULES}))
from kldgui.figures import bars, sheet
for kind in ("png", "svg", "pdf"): sheet.file_bytes(bars.bars_figure(["a"], [1]), kind)"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("file", "needed"),
    [
        (PurePosixPath("Qt/plugins/platforms/libqxcb.so"), True),
        (PurePosixPath("Qt/plugins/platforms/libqcocoa.dylib"), True),
        (PurePosixPath("Qt/plugins/styles/libqmacstyle.dylib"), True),
        (PurePosixPath("Qt/plugins/platformthemes/libqgtk3.so"), False),
        (PurePosixPath("Qt/plugins/generic/libqtuiotouchplugin.so"), False),
        (PureWindowsPath(r"C:\PySide6\plugins\platforms\qwindows.dll"), True),
        (PureWindowsPath(r"C:\PySide6\plugins\iconengines\qsvgicon.dll"), True),
        (PureWindowsPath(r"C:\PySide6\plugins\imageformats\qtiff.dll"), False),
        (PureWindowsPath(r"C:\PySide6\Qt6Gui.dll"), True),
    ],
)
def test_each_system_keeps_its_plugins(file, needed):
    assert is_needed_by_qt(file) == needed


def test_translations_and_the_builders_nltk_data_stay_behind():
    kept = ["nltk/VERSION", "kldgui/shipped/example.csv", "pyi_rth_pyside6"]
    dropped = ["nltk_data/corpora/brown.zip", "PySide6/Qt/translations/qt_de.qm", "pyi_rth_nltk"]
    entries = [(str(Path(name)), "", "DATA") for name in kept + dropped]
    assert without_unused(entries) == entries[: len(kept)]
