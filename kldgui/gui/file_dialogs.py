"""Asking for files. Every dialog starts in the folder where the last one ended."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget
from shiboken6 import isValid

from kldgui.gui.preferences import preferences


class OutputCheck(QObject):
    """Has the last word on every path that `ask_where_to_save` gives to a window or to a widget in it."""

    def __init__(self, window: QWidget, allows: Callable[[Path, dict[str, str]], bool]) -> None:
        super().__init__(window)
        self.allows = allows


def run_dialog(dialog: QDialog) -> int:
    """Wait for a dialog's result. Its controls can be read until the caller returns, and then it is deleted.

    A project that opens meanwhile deletes the panels with their dialogs, which then count as cancelled.
    """
    result = dialog.exec()
    if isValid(dialog):
        dialog.deleteLater()
    return result


def confirm(parent: QWidget, title: str, question: str) -> bool:
    """Ask before something is lost. The default is No."""
    yes, no = QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No
    dialog = QMessageBox(QMessageBox.Icon.Warning, title, question, yes | no, parent)
    dialog.setTextFormat(Qt.TextFormat.PlainText)
    dialog.setDefaultButton(no)
    return run_dialog(dialog) == yes


def ask_for_files(parent: QWidget, title: str) -> list[Path]:
    dialog = _dialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    return _chosen(dialog)


def ask_for_file(parent: QWidget, title: str, kinds: str = "") -> Path | None:
    """`kinds` is a filter such as "Lesson (*.json)"."""
    dialog = _dialog(parent, title, kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return next(iter(_chosen(dialog)), None)


def ask_for_folder(parent: QWidget, title: str) -> Path | None:
    dialog = _dialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return next(iter(_chosen(dialog)), None)


def ask_where_to_save(parent: QWidget, title: str, name: str, kinds: dict[str, str]) -> Path | None:
    """A path with one of the endings in `kinds` ({".csv": "CSV"}), or None if the user backs out."""
    filters = {f"{kind} (*{ending})": ending for ending, kind in kinds.items()}
    stem = "".join(letter if letter.isalnum() or letter in " -_" else " " for letter in name[:60]).strip()
    dialog = _dialog(parent, title, ";;".join(filters))
    dialog.selectFile(stem)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the ending itself, so that it asks before replacing the file that is really written.
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    if not (path := next(iter(_chosen(dialog)), None)):
        return None
    window: QObject = parent
    while above := window.parent():
        window = above
    check = window.findChild(OutputCheck)
    return None if check and not check.allows(path, kinds) else path


def _dialog(parent: QWidget, title: str, kinds: str = "") -> QFileDialog:
    folder = str(preferences().value("folder", ""))
    return QFileDialog(parent, title, folder if Path(folder).is_dir() else "", kinds)


def _chosen(dialog: QFileDialog) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()] if run_dialog(dialog) else []
    if paths:
        preferences().setValue("folder", str(paths[0].parent))
    return paths
