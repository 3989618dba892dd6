"""The Compare panel, by mouse and keys."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt

from kldgui.formats.reading import Imported
from kldgui.pipeline import recipes
from kldgui.pipeline.recipes import RECIPES, RECOMMENDED
from kldgui.presenters.comparison.recipes import curve_items
from tests.reviews import labelled, records


def start(app, made):
    app.window.files.start(lambda _: [Imported("made.csv", "CSV", made, ())], "Clusters")
    app.settle()


@pytest.fixture
def third_vocabulary(monkeypatch):
    """Holds the experiment at its third vocabulary until the event is set, or the work is cancelled."""
    released, original = threading.Event(), recipes._one_vocabulary

    def held(analysis, score, amount):
        while amount == "40%" and not released.wait(0.005):
            analysis.progress(0)
        return original(analysis, score, amount)

    monkeypatch.setattr(recipes, "_one_vocabulary", held)
    return released


def test_a_click_applies_a_row_and_clusters_shows_its_scores(example):
    page, session = example.panel("Compare").recipes, example.session
    before, found = session.state.settings, page.shown
    example.click_row(page.table, 3)
    item = int(page.table.listing.items[3])
    nmi, f_measure = found.values[item]
    assert session.state.settings.terms == RECIPES[item].terms
    assert f"NMI {nmi:.3f}, F-measure {f_measure:.3f}" in page.outcome.text()
    example.click_row(page.table, 3)
    example.click(page.to_clusters)
    shown = example.window.workspace.panel.shown.scores
    assert (shown.nmi, shown.f_measure) == (nmi, f_measure)
    example.window.run_command("undo")
    example.panel("Compare")
    assert session.state.settings == before
    assert page.shown is found and page.table.current_item == -1

    example.click_row(page.table, 1)
    example.keys(page.table, Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Up)
    assert session.state.settings == before
    example.keys(page.table, Qt.Key.Key_Return)
    assert found.in_use(session.state) == RECOMMENDED

    example.choose(page.fixed["measure"], "cosine")
    example.choose(page.fixed["linkage"], "average")
    plot, items = page.plots[0], curve_items(measure="cosine", linkage="average")
    assert np.array_equal(plot.series[2].y, found.values[items[2], 0])
    example.click(plot, plot.point(0.3, plot.series[0].y[1]))
    used = session.state.settings
    assert (used.terms, used.measure, used.linkage) == ("30%", "cosine", "average")
    assert page.table.current_item in items[:, 1]

    example.choose(page.by, "linkage")
    assert page.fixed["linkage"].isHidden() and not page.fixed["term_score"].isHidden()
    example.click(plot, plot.point(0.5, plot.series[3].y[3]))
    clicked = RECIPES[page.table.current_item]
    assert (clicked.term_score, clicked.terms, clicked.measure) == (used.term_score, "50%", "cosine")
    assert found.values[page.table.current_item, 0] == plot.series[3].y[3]


def test_rows_stream_in_and_the_work_stops_on_cancel_and_out_of_sight(app, third_vocabulary):
    start(app, labelled(records(30), 30))
    app.window.run_command("Compare")
    page = app.window.workspace.panel.recipes
    app.qtbot.waitUntil(lambda: page.caption.text().startswith("Tried 34 of 514"))
    app.panel("Corpus")
    earlier = page.shown
    app.window.run_command("Compare")
    app.qtbot.waitUntil(lambda: page.shown is not earlier and page.shown.tried == 34)
    app.qtbot.waitUntil(lambda: app.window.activity.text() == "Comparing methods")
    app.click(app.window.cancel)
    assert page.resume.isVisible() and not app.notices()
    app.click_row(page.table, 2)
    assert app.session.state.settings.linkage == "single"
    assert not page.shown.finished
    third_vocabulary.set()
    app.click(page.resume)
    assert page.shown.finished and not page.resume.isVisible()


def test_both_pages_say_what_they_need_without_categories(app):
    start(app, records(12))
    panel = app.panel("Compare")
    assert "at least two" in app.notices()[0]
    app.click(panel.tabs.tabBar(), panel.tabs.tabBar().tabRect(1).center())
    assert "No record has a category" in app.notices()[0]


def test_a_cell_opens_its_records(app, third_vocabulary):
    made = labelled(records(30, own=0.9), 30)
    for number in (3, 6):
        made[number] = made[number]._replace(category="stars")
    start(app, made)
    app.window.run_command("Compare")
    panel = app.window.workspace.panel
    app.click(panel.tabs.tabBar(), panel.tabs.tabBar().tabRect(1).center())
    page = panel.categorisers
    assert [chooser.text().split("\n")[1] for chooser in page.methods.values()] == ["93.3% right"] * 3
    assert page.heading.text() == "stars taken for bees"

    app.click(page.matrix, page.matrix.point(1, 1))
    assert app.session.selection.tolist() == list(range(1, 30, 3))
    app.keys(page.matrix, Qt.Key.Key_Left)
    assert page.count.text() == "0 records"
    app.keys(page.matrix, Qt.Key.Key_Down)
    assert (app.session.selection.tolist(), app.session.current) == ([3, 6], 3)
    app.click_row(page.records, 1)
    assert (app.session.selection.tolist(), app.session.current) == ([6], 6)

    app.click(page.methods["bigi"])
    assert page.heading.text() == "stars taken for bees"
    assert app.session.state.settings.categoriser == "recommended"
    app.click_row(page.pairs, 1)
    assert page.heading.text() == "ships taken for ships"
    assert page.matrix.chosen == [(1, 1)]
