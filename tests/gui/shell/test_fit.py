"""No label or control is cut short on a small screen. The font is matplotlib's, which is wider than most."""

from pathlib import Path

import matplotlib
import pytest
from PySide6.QtGui import QFont, QFontDatabase
from PySide6.QtWidgets import QApplication, QTabBar

from kldgui.gui.shell.workspace import PANELS
from kldgui.project.deciding import decide
from tests.gui.clipping import clipped


@pytest.fixture(params=[(1280, 12), (1366, 15)], ids=["1280 wide at 9 pt", "1366 wide at 11 pt"])
def width(qapp, request):
    """Comes before the window, which is then made in this font."""
    (width, pixels), before = request.param, qapp.font()
    files = Path(matplotlib.get_data_path(), "fonts", "ttf")
    added = [QFontDatabase.addApplicationFont(str(files / f"DejaVuSans{kind}.ttf")) for kind in ("", "-Bold")]
    font = QFont("DejaVu Sans")
    font.setPointSizeF(pixels * 72 / qapp.primaryScreen().logicalDotsPerInchY())
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    qapp.setFont(font)
    yield width
    qapp.setFont(before)
    for one in added:
        QFontDatabase.removeApplicationFont(one)


def test_every_panel_and_dialog_fits(width, example):
    app, session, found = example, example.session, {}
    app.window.resize(width, 738)
    session.apply(decide(session.state, range(6), verdict="include"))
    session.apply(decide(session.state, range(6, 30), verdict="exclude", reason="Wrong population"))
    corpus = app.panel("Corpus").records
    # Titles and the names of clusters have any length, and are whole in the reader and in tooltips.
    own = (
        *(record.title for record in session.state.records),
        *map(corpus.cluster.itemText, range(corpus.cluster.count())),
    )

    def look(place):
        app.settle()
        top = QApplication.activeModalWidget() or app.window
        found.update({text: place for text in clipped(top) if not text.startswith(tuple(filter(None, own)))})
        assert top.width() <= width and top.height() <= 738, place

    for kind in PANELS:
        session.read(3)
        panel = app.panel(kind.title)
        look(kind.title)
        for bar in panel.findChildren(QTabBar):
            for tab in [*range(1, bar.count()), 0] if bar.isVisible() else []:
                if bar.isTabVisible(tab):
                    bar.setCurrentIndex(tab)
                    look(f"{kind.title} > {bar.tabText(tab)}")
    for command in ("duplicates", "categories", "imports"):
        app.window.run_command(command)
        look(command)
        QApplication.activeModalWidget().reject()
    assert found == {}


def test_the_reasons_sentences_are_whole_in_the_least_room(width, example):
    example.window.resize(width, 738)
    branch = example.panel("Clusters").branch
    example.session.select(range(120))
    example.session.read(3)
    for tab, view in enumerate([branch.why_here, branch.why_merged], 1):
        branch.tabs.setCurrentIndex(tab)
        example.settle()
        view.sentence.setText(" ".join([view.sentence.text()] * 3))
        branch.parentWidget().setSizes([1000, 1])
        example.settle()
        assert view.sentence.isVisible() and view.sentence.text().strip() and clipped(view) == []


def test_corpus_shows_whole_titles_and_names_and_keeps_the_chosen_row_in_view(width, example):
    example.window.resize(width, 738)
    table = example.panel("Corpus").records.table
    for record in (119, 60, 0):
        example.session.read(record)
        example.settle()
        top = table.rowViewportPosition(record)
        assert 0 <= top <= table.viewport().height() - table.rowHeight(record)
        for place, column in enumerate(table.listing.columns):
            lines = table.rowHeight(record) // table.fontMetrics().height()
            assert table.fontMetrics().horizontalAdvance(column.text(record)) <= lines * table.columnWidth(
                place
            )
    assert table.horizontalScrollBar().maximum() == 0
