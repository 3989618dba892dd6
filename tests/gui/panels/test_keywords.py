import csv

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QComboBox, QLabel

from kldgui.pipeline import tidying
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.indexing.keywords import record_keywords
from kldgui.pipeline.topics.clusters import clusters
from kldgui.presenters.reading import reading_text
from kldgui.project import edits
from tests.engine.texts import HEARTS, STARS


def open_panel(app, tmp_path, *, extras=True):
    path = tmp_path / "records.csv"
    with path.open("w", newline="") as file:
        rows = [["title", "abstract", "category", "keywords"]]
        rows += [[*text.split("\n"), "stars", "dark matter; dwarf galaxy"] for text in STARS]
        rows += [[*text.split("\n"), "hearts", ""] for text in HEARTS]
        csv.writer(file).writerows(row if extras else row[:2] for row in rows)
    app.open(path)
    app.session.read(0)
    return app.panel("Keywords").tuner


@pytest.fixture
def panel(app, tmp_path):
    return open_panel(app, tmp_path)


def listed(panel):
    return panel.one.kept


def status(panel):
    return {row[0]: row[-1] for row in panel.one.table.listing.rows()}


def highlighted(app):
    text = reading_text(app.session.state.records[app.session.current])
    return {text[mark.start : mark.end].lower() for mark in app.reader.text.marks}


def exported(app):
    return record_keywords(Analysis(app.session.state))[app.session.current]


def press(app, panel, key):
    app.window.activateWindow()
    panel.setFocus()
    app.qtbot.waitUntil(panel.hasFocus)
    app.keys(panel.bar.slider, key)


def choose_row(app, panel, label):
    app.click_row(panel.one.table, list(status(panel)).index(label))


def test_it_opens_on_the_readers_record_with_what_would_be_exported(app, panel):
    assert "; ".join(listed(panel)) == exported(app)
    assert "dwarf galaxies" in highlighted(app)
    ticked = {row[0] for row in panel.one.table.listing.rows() if row[2]}
    assert "dwarf galaxies" in ticked <= {"dwarf galaxies", "dark matter"}
    assert panel.one.reasons.bars[0].label == listed(panel)[0]
    assert not panel.bar.suggest.isEnabled()
    app.session.read(5)
    press(app, panel, "n")
    assert "beta blockers" in listed(panel)
    assert "beta blockers" in highlighted(app)
    press(app, panel, "p")
    assert app.session.current == 5


def test_everything_follows_the_line_while_it_is_dragged_and_one_undo_brings_it_back(app, panel):
    plot, before = panel.one.plots.plot, (listed(panel), highlighted(app), panel.bar.effect_text.text())
    assert plot.describe(plot.point(2, 0.5)).startswith(list(status(panel))[1])
    low, high = plot.point(1, 0), plot.point(1, 1)
    app.drag(plot, low, high, release=False)
    assert (listed(panel), highlighted(app)) == ([], set())
    assert set(status(panel).values()) == {"below the threshold"}
    assert panel.bar.bare.text() == "8 left with none"
    assert app.session.state.settings.threshold is None
    app.qtbot.mouseRelease(plot, Qt.MouseButton.LeftButton, pos=low.toPoint())
    app.settle()
    assert app.session.state.settings.threshold < 0.01
    assert len(listed(panel)) > len(before[0])
    assert listed(panel)[: len(before[0])] == before[0]
    app.session.undo()
    app.settle()
    assert (listed(panel), highlighted(app), panel.bar.effect_text.text()) == before


def test_the_slider_by_keys_and_mouse_a_typed_threshold_and_back_to_the_suggestion(app, panel):
    slider = panel.bar.slider
    suggested, start, middle = listed(panel), slider.value(), slider.height() // 2
    app.keys(slider, Qt.Key.Key_Right)
    assert slider.value() > start
    app.keys(slider, Qt.Key.Key_Home)
    assert app.session.state.settings.threshold == 0
    assert "; ".join(listed(panel)) == exported(app)
    app.drag(slider, QPoint(6, middle), QPoint(slider.width() - 1, middle))
    assert (app.session.state.settings.threshold, listed(panel)) == (1, [])
    panel.bar.value.selectAll()
    app.keys(panel.bar.value, "12.5", Qt.Key.Key_Return)
    assert app.session.state.settings.threshold == 0.125
    app.click(panel.bar.suggest)
    assert listed(panel) == suggested


def test_records_left_with_none_can_be_listed(app, panel):
    app.keys(panel.bar.slider, Qt.Key.Key_End)
    app.click(panel.bar.bare)
    assert (app.window.workspace.panel.title, len(app.session.selection)) == ("Corpus", 8)


def test_agreement_says_what_it_counts_and_every_plot_draws(app, panel):
    app.click(panel.bar.match)
    assert "Authors’ phrases: precision" in panel.bar.agreement_text.text()
    drawn = []
    for tab in range(4):
        panel.one.plots.tabs.setCurrentIndex(tab)
        app.settle()
        drawn.append(panel.one.plots.plot.series)
    assert [series.name for series in drawn[3]] == ["Precision", "Recall", "F1"]
    assert panel.bar.agreement_text.text().endswith(f"F1 {drawn[3][2].y.max():.2f} (4 records)")
    assert drawn[1][0].y[0] == 0 < drawn[1][0].y[-1]
    app.session.set(keyword_style="words")
    app.settle()
    assert "Authors’ words" in panel.bar.agreement_text.text()


def test_a_category_and_a_record_that_holds_its_keyword(app, panel):
    app.choose(panel.one.picker.kind, "category")
    app.choose(panel.one.picker.group, "hearts")
    assert set(list(status(panel))[:2]) == {"heart failure", "blood pressure"}
    assert not panel.one.accept.isEnabled()
    for preset in ("recommended", "paper"):
        app.session.set(preset=preset, threshold=0.0)
        app.session.read(0)
        app.settle()
        app.click_row(panel.one.table, 1)
        assert app.session.current >= 4
        assert listed(panel)[1] in highlighted(app)


def test_choosing_a_keyword_as_the_list_is_about_to_shrink(app, panel):
    app.choose(panel.one.picker.kind, "category")
    app.choose(panel.one.picker.group, "hearts")
    app.session.apply(edits.set_vocabulary(app.session.state, ["heart"]))
    app.click_row(panel.one.table, len(status(panel)) - 1)
    assert list(status(panel)) in ([], ["heart"])
    assert not app.banner()


def test_each_method_remembers_its_threshold_and_none_reclusters(app, panel):
    found = []
    app.session.run(clusters, found.append)
    app.keys(panel.bar.slider, Qt.Key.Key_Home)
    method, style = (app.window.findChild(QComboBox, name) for name in ("keyword_method", "keyword_style"))
    app.choose(method, "swap")
    assert (panel.bar.value.text(), panel.one.table.listing.header[1]) == ("50%", "Survives")
    assert "; ".join(listed(panel)) == exported(app)
    app.keys(panel.bar.slider, Qt.Key.Key_End)
    app.choose(style, "words")
    assert app.session.state.settings.threshold is None
    app.session.run(clusters, found.append)
    app.choose(style, "authors")
    assert panel.bar.value.text() == "100%"
    app.choose(method, "grow")
    assert panel.bar.value.text() == "0%"
    assert found[0] is found[1]


def test_a_fixed_number_until_the_threshold_moves(app, panel):
    app.session.set(top=2)
    app.settle()
    assert len(listed(panel)) == 2
    assert panel.bar.effect_text.text().startswith("The best 2")
    app.keys(panel.bar.slider, Qt.Key.Key_Home)
    assert len(listed(panel)) > 2


def test_corrections_by_key_and_button_outlive_the_threshold_and_can_be_undone(app, panel):
    before, (first, second, *_, last) = exported(app), status(panel)
    press(app, panel, "r")
    choose_row(app, panel, last)
    press(app, panel, "a")
    choose_row(app, panel, second)
    app.answer_text("Local Group")
    app.click(panel.one.edit)
    app.answer_text("cosmology")
    app.click(panel.one.add)
    assert [status(panel)[label] for label in (first, second, last)] == ["rejected", "rejected", "accepted"]
    assert first.lower() not in highlighted(app)
    assert "; ".join(listed(panel)) == exported(app)
    app.keys(panel.bar.slider, Qt.Key.Key_End)
    assert exported(app) == f"{last}; Local Group; cosmology"
    choose_row(app, panel, "cosmology")
    app.click(panel.one.reject)
    assert "cosmology" not in status(panel)
    for _ in range(6):
        app.session.undo()
    assert exported(app) == before


def test_many_records_follow_the_slider(app, panel):
    panel.tabs.setCurrentWidget(panel.many)
    app.click_row(panel.many, 6)
    assert list(panel.many.listing.rows())[6][1] == exported(app)
    assert "beta blockers" in highlighted(app)
    panel.bar.drag(1)
    assert {row[1] for row in panel.many.listing.rows()} == {""}


def test_the_index_lists_records_and_bans_and_restores(app, panel):
    app.session.set(threshold=0.0)
    panel.tabs.setCurrentWidget(index := panel.index)
    app.keys(index.search, "dwarf galaxies")
    app.click_row(index.table, 0)
    assert 0 in index.records.listing.items
    app.click(index.ban)
    assert next(index.table.listing.rows()) == ["dwarf galaxies", 0, "", "banned"]
    assert "dwarf galaxies" not in exported(app).split("; ")
    app.click_row(index.table, 0)
    app.click(index.restore)
    assert "dwarf galaxies" in exported(app).split("; ")


def test_ignoring_a_word_from_the_list(app, panel):
    table, row = panel.one.table, list(status(panel)).index("dwarf galaxies")
    app.menu_action(table.viewport(), app.row_point(table, row), "“dwarf”", "Ignore")
    assert not any("dwarf" in word for word in [*status(panel), *highlighted(app)])


def test_without_categories_or_author_keywords(app, tmp_path):
    panel = open_panel(app, tmp_path, extras=False)
    assert not panel.one.plots.tabs.isTabVisible(3)
    assert not panel.bar.match.isVisible()
    app.session.set(background="others")
    app.settle()
    assert "needs two categories" in app.notices()[0]
    assert not highlighted(app)
    app.session.set(background="english")
    app.settle()
    assert not app.notices()
    assert "dwarf galaxies" in highlighted(app)


def test_the_panel_opens_on_a_record_that_is_there_and_names_it_as_corrected(example):
    session = example.session
    session.apply(tidying.remove(Analysis(session.state), np.array([0]))[0])
    session.read(-1)
    page = example.panel("Keywords").tuner.one
    assert (session.current, example.notices()) == (1, [])
    session.apply(tidying.correct(Analysis(session.state), 1, {"title": "A better title"})[0])
    assert "A better title" in [line.text() for line in page.picker.findChildren(QLabel)]


def test_up_and_down_choose_a_keyword_and_leave_the_threshold(example):
    tuner = example.panel("Keywords").tuner
    example.qtbot.waitUntil(tuner.bar.slider.hasFocus)
    cut, second = tuner.bar.cut, tuner.one.kept[1]
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Up, "r"):
        example.keys(tuner.bar.slider, key)
    assert tuner.bar.cut == cut and second not in tuner.one.kept
