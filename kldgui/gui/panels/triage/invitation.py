"""What the Why tab shows while there is nothing to rank by: the ways to begin."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from kldgui.gui.panels.triage.review import ReviewDialog
from kldgui.gui.panels.triage.starting import ExamplesDialog
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.tiles import Drawing, Tile
from kldgui.gui.views.widgets import STRETCH, box, centred, column, open_dialog, row, scrolling


def invitation(session: Session, panel: QWidget, search: Callable[[], None]) -> QWidget:
    ways = [
        Tile(
            "project",
            "Describe your review…",
            "Its title and criteria rank the records at once",
            lambda: open_dialog(ReviewDialog(session, panel)),
        ),
        Tile(
            "add",
            "Include records that you know…",
            "By DOI, PMID or title",
            lambda: open_dialog(ExamplesDialog(session, panel)),
        ),
        Tile("search", "Search for a relevant record", "Then include it", search),
    ]
    page = column(
        STRETCH,
        row(Drawing("triage", 40)),
        centred("Show what you are looking for", "heading", 1.2),
        centred("The likeliest records then come first, with the words for and against each.", "faint"),
        *ways,
        centred("Or just begin: press I to include this record, or E to exclude it.", "faint"),
        STRETCH,
        margin=16,
        spacing=10,
    )
    return scrolling(box(page))
