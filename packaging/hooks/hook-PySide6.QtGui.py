"""Choose Qt's plugins before PyInstaller looks for the libraries that they need, such as all of GTK."""

from pathlib import PurePath

from PyInstaller.utils.hooks.qt import add_qt6_dependencies
from trimming import is_needed_by_qt

hiddenimports, offered, datas = add_qt6_dependencies(__file__)
binaries = [(source, place) for source, place in offered if is_needed_by_qt(PurePath(source))]
