"""The sources' own example: open the Brown corpus, ask for a text, and show the categories nearest to it."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from kldgui.gui.dialogs.paste import PasteDialog
from kldgui.gui.shell.downloads import Downloads
from kldgui.gui.shell.files import Files
from kldgui.gui.views.widgets import open_dialog
from kldgui.project.brown import BROWN, read_brown
from kldgui.project.project import PASTED

_QUESTION = (
    "Paste or type an English text, a paragraph or more, "
    "to see whether it is nearest to news, editorial, reviews or hobbies."
)


class BrownExample(QObject):
    def __init__(self, window: QWidget, files: Files, downloads: Downloads) -> None:
        super().__init__(window)
        self._window, self._files = window, files
        self._wanted = False
        downloads.arrived.connect(self._continue)
        files.opened.connect(self._give_up)
        files.imported.connect(self._follow_import)

    def open(self) -> None:
        self._wanted = True
        self._files.start(lambda progress: [read_brown(progress)], "Vectors")

    def _continue(self, package: str) -> None:
        if package == BROWN and self._wanted:
            self.open()

    def _give_up(self) -> None:
        """A download that ends later must not replace what the user has opened meanwhile."""
        self._wanted = False

    def _follow_import(self) -> None:
        if not (session := self._files.session):
            return
        formats = [source.format for source in session.state.sources.values()]
        if formats[0] == BROWN and formats[-1] in (BROWN, PASTED):
            session.read(max(session.current, 0))
            session.panel_wanted.emit("Vectors")
            session.nearness_wanted.emit()
        if formats == [BROWN]:
            self._ask_for_text()

    def _ask_for_text(self) -> None:
        dialog = PasteDialog(self._window)
        dialog.text.setPlaceholderText(_QUESTION)
        dialog.accepted.connect(
            lambda: self._files.add_text(dialog.heading.text(), dialog.text.toPlainText())
        )
        open_dialog(dialog)
