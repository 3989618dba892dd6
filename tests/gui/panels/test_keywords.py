import csv

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QComboBox

from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.keywords import record_keywords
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
    return app.panel("Keywords")


@pytest.fixture
def panel(app, tmp_path):
    return open_panel(app, tmp_path)


def listed(panel):
    return [row[0] for row in panel.table.listing.rows()]


def highlighted(app):
    text = reading_text(app.session.state.records[app.session.current])
    return {text[mark.start : mark.end].lower() for mark in app.reader.text.marks}


def exported(app):
    return record_keywords(Analysis(app.session.state))[app.session.current]


def test_it_opens_on_the_readers_record_with_what_would_be_exported(app, panel):
    assert "; ".join(listed(panel)) == exported(app)
    assert "dwarf galaxies" in highlighted(app)
    assert not panel.suggest.isEnabled()
    app.session.read(6)
    app.settle()
    assert listed(panel)[0] == "beta blockers"
    assert "beta blockers" in highlighted(app)


def test_everything_follows_the_line_while_it_is_dragged_and_one_undo_brings_it_back(app, panel):
    before = listed(panel), highlighted(app), panel.built_text.text(), panel.effect_text.text()
    low, high = panel.gains.point(1, 0.001), panel.gains.point(1, 1)
    app.drag(panel.gains, low, high, release=False)
    assert (listed(panel), highlighted(app)) == ([], set())
    assert panel.built_text.text().startswith("0.000")
    assert panel.bare.text() == "8 left with none"
    assert app.session.state.settings.threshold is None
    app.qtbot.mouseRelease(panel.gains, Qt.MouseButton.LeftButton, pos=low.toPoint())
    app.settle()
    assert app.session.state.settings.threshold == pytest.approx(0.001, rel=0.11)
    assert len(listed(panel)) > len(before[0])
    assert listed(panel)[: len(before[0])] == before[0]
    rows = list(panel.table.listing.rows())
    assert sum(row[2] for row in rows) == pytest.approx(rows[-1][3])
    app.session.undo()
    app.settle()
    assert (listed(panel), highlighted(app), panel.built_text.text(), panel.effect_text.text()) == before


def test_the_slider_by_keys_and_mouse_and_back_to_the_suggestion(app, panel):
    suggested, start = listed(panel), panel.slider.value()
    app.keys(panel.slider, Qt.Key.Key_Right)
    assert panel.slider.value() > start
    app.keys(panel.slider, Qt.Key.Key_Home)
    assert app.session.state.settings.threshold == 0
    assert "; ".join(listed(panel)) == exported(app)
    middle = panel.slider.height() // 2
    app.drag(panel.slider, QPoint(6, middle), QPoint(panel.slider.width() - 1, middle))
    assert (app.session.state.settings.threshold, listed(panel)) == (1, [])
    app.click(panel.suggest)
    assert listed(panel) == suggested


def test_records_left_with_none_can_be_listed(app, panel):
    assert not panel.bare.isVisible()
    app.keys(panel.slider, Qt.Key.Key_End)
    app.click(panel.bare)
    assert (app.window.workspace.panel.title, len(app.session.selection)) == ("Corpus", 8)


def test_the_best_match_with_the_authors(app, panel):
    app.click(panel.match)
    here, best = panel.agreement_text.text().removeprefix("Agreement ").split("; the best is ")
    assert best == f"{here} at {panel.value.text()}"


def test_a_category_and_a_record_that_holds_its_keyword(app, panel):
    app.choose(panel.picker.kind, "category")
    app.choose(panel.picker.group, "hearts")
    assert set(listed(panel)[:2]) == {"heart failure", "blood pressure"}
    for preset in ("recommended", "paper"):
        app.session.set(preset=preset)
        app.session.read(0)
        app.settle()
        app.click_row(panel.table, int(preset == "paper"))
        assert app.session.current >= 4
        assert listed(panel)[panel.table.current_item] in highlighted(app)


def test_choosing_a_keyword_as_the_list_is_about_to_shrink(app, panel):
    app.choose(panel.picker.kind, "category")
    app.choose(panel.picker.group, "hearts")
    last = len(listed(panel)) - 1
    app.session.apply(edits.set_vocabulary(app.session.state, ["heart"]))
    app.click_row(panel.table, last)
    assert app.session.current >= 4
    assert not app.banner()


def test_swap_starts_at_half_and_shows_survival(app, panel):
    app.keys(panel.slider, Qt.Key.Key_Home)
    app.choose(panel.findChild(QComboBox, "keyword_method"), "swap")
    assert (panel.value.text(), panel.table.listing.header[1]) == ("50%", "Survives")
    assert "; ".join(listed(panel)) == exported(app)


def test_a_fixed_number_until_the_threshold_moves(app, panel):
    app.session.set(top=2)
    app.settle()
    assert (len(listed(panel)), panel.value.text()) == (2, "Best 2")
    app.keys(panel.slider, Qt.Key.Key_Home)
    assert len(listed(panel)) > 2


def test_ignoring_a_word_from_the_list(app, panel):
    row = listed(panel).index("dwarf galaxies")
    app.menu_action(panel.table.viewport(), app.row_point(panel.table, row), "“dwarf”", "Ignore")
    assert not any("dwarf" in word for word in [*listed(panel), *highlighted(app)])


def test_without_categories_or_author_keywords(app, tmp_path):
    panel = open_panel(app, tmp_path, extras=False)
    assert not panel.agreement.isVisible()
    assert not panel.match.isVisible()
    background = panel.findChild(QComboBox, "background")
    app.choose(background, "others")
    assert "needs two categories" in app.notices()[0]
    assert not highlighted(app)
    app.choose(background, "english")
    assert not app.notices()
    assert "dwarf galaxies" in highlighted(app)
