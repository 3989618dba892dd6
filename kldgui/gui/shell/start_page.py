"""What the window shows before anything is open."""

import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QLayout, QWidget

from kldgui.gui.file_dialogs import confirm
from kldgui.gui.preferences import recent_projects
from kldgui.gui.views.widgets import STRETCH, box, button, column, label, row, scrolling
from kldgui.project.file.keeper import discard
from kldgui.project.home import unsaved_projects


class StartPage(QWidget):
    command_wanted = Signal(str)
    open_wanted = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        choices = row(
            STRETCH,
            self._button("Open files…", "open", role="primary"),
            self._button("Open a folder…", "open_folder", "Text files; subfolders are the categories"),
            self._button("Paste a text…", "paste"),
            STRETCH,
        )
        formats = (
            "RIS, CSV, Excel, BibTeX, MARC, MODS, the exports of PubMed, Scopus, Web of Science, Ovid, "
            "ProQuest, OpenAlex, EndNote and Zotero, a zip of these, or a folder of text files"
        )
        drop = box(
            column(
                _centred("Drop your exported records here", scale=1.4),
                _centred(formats, "faint"),
                label(),
                choices,
                margin=36,
            ),
            "drop",
        )
        examples = column(
            label("Try it", "heading"),
            self._button(
                "120 abstracts on honey bees",
                "example",
                "Invented studies, model-written and model-labelled",
                "link",
            ),
            self._button(
                "Brown: is your text news, editorial, review or hobby?",
                "brown",
                "The example of the method's sources, on the Brown corpus. It asks before downloading that.",
                "link",
            ),
            self._button("The method, as a fifteen-minute lesson", "lesson", role="link"),
            STRETCH,
        )
        self._projects = scrolling(QWidget())
        self._projects.setMinimumHeight(150)
        lists = row(box(examples), self._projects)
        lists.setSpacing(30)
        intro = _centred("See the topics in a pile of abstracts, and the words behind every result.", "faint")
        page = box(column(_centred("kldgui", "heading", 2.4), intro, label(), drop, label(), lists))
        page.setMaximumSize(820, 580)
        middle = row(STRETCH, page, STRETCH)
        middle.setStretchFactor(page, 100)
        self.setLayout(column(middle, margin=16))

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        lines: list[QWidget | QLayout] = []
        if unsaved := unsaved_projects():
            lines.append(label("Work that is not saved under a name yet", "heading"))
        for path in unsaved:
            when = time.strftime("%d %b %Y, %H:%M", time.localtime(path.stat().st_mtime))
            remove = button("Discard", partial(self._discard, path), role="link")
            lines.append(row(self._link(f"{path.stem[:60]} · {when}", path), STRETCH, remove))
        recent = recent_projects()
        lines.append(label("Recent projects", "heading"))
        lines += [self._link(path.stem[:50], path) for path in recent] or [
            label("Projects that you save appear here.", "faint")
        ]
        self._projects.takeWidget().deleteLater()
        self._projects.setWidget(box(column(*lines, STRETCH)))

    def _button(self, text: str, command: str, help: str = "", role: str = "") -> QWidget:
        return button(text, partial(self.command_wanted.emit, command), help, role)

    def _link(self, text: str, path: Path) -> QWidget:
        return button(text, partial(self.open_wanted.emit, path), str(path), "link")

    def _discard(self, path: Path) -> None:
        if confirm(self, "Discard", "Delete this unsaved work for good? The files that it came from stay."):
            discard(path)
        self.refresh()


def _centred(text: str, role: str = "", scale: float = 1) -> QLabel:
    widget = label(text, role, scale=scale, wrap=True)
    widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return widget
