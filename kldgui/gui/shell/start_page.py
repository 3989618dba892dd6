"""What the window shows before anything is open."""

import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QWidget

from kldgui import __version__
from kldgui.gui.file_dialogs import confirm
from kldgui.gui.preferences import recent_projects
from kldgui.gui.shell.sidebar import logo
from kldgui.gui.theme import SIDEBAR_TEXT
from kldgui.gui.views.tiles import Drawing, Tile
from kldgui.gui.views.widgets import STRETCH, box, button, centred, column, label, row, scrolling
from kldgui.project.file.home import unsaved_projects
from kldgui.project.file.keeper import discard

_FORMATS = (
    "RIS, CSV, Excel, BibTeX, MARC, MODS, the exports of PubMed, Scopus, Web of Science, Ovid, "
    "ProQuest, OpenAlex, EndNote and Zotero, a zip of these, or a folder of text files"
)
_TASKS = [
    ("clusters", "Find the topics", "A tree to cut, shape and name"),
    ("keywords", "Index the records", "By keywords or your thesaurus"),
    ("triage", "Screen for a review", "The likeliest records come first"),
]
_EXAMPLES = [
    ("clusters", "120 abstracts on honey bees", "Invented: model-written and model-labelled", "example"),
    (
        "compare",
        "Brown: news, editorial, review or hobby?",
        "Try your own text. It asks before downloading.",
        "brown",
    ),
    ("lesson", "The method, as a lesson", "Step by step, for a class or for yourself", "lesson"),
]


class StartPage(QWidget):
    command_wanted = Signal(str)
    open_wanted = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self.setFocusProxy(first := self._button("Open files…", "open", role="primary"))
        choices = row(
            STRETCH,
            first,
            self._button("Open a folder…", "open_folder", "Text files; subfolders are the categories"),
            self._button("Paste a text…", "paste"),
            STRETCH,
            spacing=8,
        )
        invitation = column(
            row(Drawing("drop", 44)),
            centred("Drop your exported records here", "heading", 1.35),
            centred(_FORMATS, "faint"),
            choices,
            margin=28,
            spacing=14,
        )
        tiles = [
            Tile(icon, text, detail, partial(self.command_wanted.emit, command))
            for icon, text, detail, command in _EXAMPLES
        ]
        self._projects = scrolling(QWidget())
        lists = row(
            box(column(label("Try it", "heading"), *tiles, STRETCH, spacing=8)), self._projects, spacing=24
        )
        for place in (0, 1):
            lists.setStretch(place, 1)
        page = box(parts := column(box(invitation, "drop"), lists, spacing=26))
        parts.setStretch(1, 1)
        page.setMaximumSize(900, 500)
        middle = row(STRETCH, page, STRETCH, margin=24)
        middle.setStretchFactor(page, 100)
        self.setLayout(row(_introduction(), middle, spacing=0))

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        lines: list[QWidget | QLayout] = []
        if unsaved := unsaved_projects():
            lines.append(label("Work that is not saved under a name yet", "heading"))
        for path in unsaved:
            when = time.strftime("%d %b %Y, %H:%M", time.localtime(path.stat().st_mtime))
            line = row(self._tile(path, when), button("Discard", partial(self._discard, path), role="link"))
            line.setStretch(0, 1)
            lines.append(line)
        if (recent := recent_projects()) or not unsaved:
            lines.append(label("Recent projects", "heading"))
        lines += [self._tile(path, str(path.parent)) for path in recent]
        if not (recent or unsaved):
            lines.append(label("Projects that you save appear here.", "faint"))
        self._projects.takeWidget().deleteLater()
        self._projects.setWidget(box(column(*lines, STRETCH, spacing=8)))

    def _button(self, text: str, command: str, help: str = "", role: str = "") -> QWidget:
        return button(text, partial(self.command_wanted.emit, command), help, role)

    def _tile(self, path: Path, detail: str) -> QWidget:
        return Tile("project", path.stem, detail, partial(self.open_wanted.emit, path))

    def _discard(self, path: Path) -> None:
        if confirm(self, "Discard", "Delete this unsaved work for good? The files that it came from stay."):
            discard(path)
        self.refresh()


def _introduction() -> QWidget:
    name = row(logo(52), label("kldgui", "heading", scale=2.4), STRETCH, spacing=14)
    purpose = "See the topics in a pile of abstracts, and the words behind every result."
    tasks = [
        row(
            Drawing(icon, 26, SIDEBAR_TEXT),
            column(label(text, "heading"), label(detail, "faint", wrap=True), spacing=2),
            spacing=14,
        )
        for icon, text, detail in _TASKS
    ]
    parts = column(name, label(purpose, wrap=True, scale=1.2), label(), *tasks, spacing=22)
    side = box(
        column(STRETCH, parts, STRETCH, label(f"Version {__version__}", "faint"), margin=32, spacing=20)
    )
    side.setObjectName("sidebar")
    side.setFixedWidth(side.fontMetrics().height() * 24)
    return side
