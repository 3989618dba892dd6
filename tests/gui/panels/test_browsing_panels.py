"""The Corpus, Vocabulary and Vectors panels, and the reader, by mouse and keys."""

import csv
import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget
from shiboken6 import delete

from kldgui.gui.tasks.query import Query
from kldgui.gui.views import table as tables
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.stages import terms
from kldgui.presenters.tables import Column, Listing
from kldgui.project import edits
from kldgui.project.deciding import decide
from kldgui.resources import resource

Key = Qt.Key


def cells(table, title):
    listing = table.listing
    return [listing.columns[listing.header.index(title)].value(item) for item in listing.items.tolist()]


def test_search_and_filters_narrow_the_table(example):
    records = example.panel("Corpus").records
    example.keys(records.search, "VARROA brood")
    texts = [" ".join((r.title, r.abstract, r.keywords)).lower() for r in example.session.state.records]
    assert records.table.listing.items.tolist() == [
        n for n, t in enumerate(texts) if "varroa" in t and "brood" in t
    ]
    records.search.clear()
    example.choose(records.category, "Nutrition")
    assert records.count.text() == "20 of 120 records"
    example.choose(records.limits.first, int(year := cells(records.table, "Year")[0]))
    example.choose(records.limits.last, int(year))
    assert set(cells(records.table, "Year")) == {year}
    example.choose(records.cluster, 0)
    assert set(cells(records.table, "Cluster")) <= {records.cluster.currentText()}


def test_a_table_sorts_copies_and_exports(example, tmp_path):
    table = example.panel("Corpus").records.table
    header = table.horizontalHeader()
    example.click(header.viewport(), QPoint(header.sectionViewportPosition(1) + 40, 8))
    titles = cells(table, "Title")
    assert [title[:40].casefold() for title in titles] == sorted(title[:40].casefold() for title in titles)
    table.scrollToTop()
    example.click_row(table, 1)
    assert example.reader.text.record.title == titles[1]
    QTest.keyClick(table, Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    example.settle()
    assert titles[1] in QGuiApplication.clipboard().text().splitlines()[1]
    example.answer_path(tmp_path / "table.csv")
    example.menu_action(table.viewport(), QPoint(20, 20), "Export")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig") as file:
        assert [row["Title"] for row in csv.DictReader(file)] == titles


def test_the_reader_shows_markup_as_text_and_links_the_doi(app, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toEncoded().data()))
    (tmp_path / "a.csv").write_text(
        "title,abstract,doi,authors\n🐝 x<y & <blink>,Bees 🐝 and wasps,10.1000/a#b,Anon\n", "utf-8"
    )
    app.open(tmp_path / "a.csv")
    records = app.panel("Corpus").records
    app.click_row(records.table, 0)
    app.keys(records.search, "wasps")
    assert app.session.state.records[0].title in app.reader.text.toPlainText()
    assert [chosen.cursor.selectedText() for chosen in app.reader.text.extraSelections()] == ["wasps"]
    app.click(app.reader.doi)
    assert opened == [b"https://doi.org/10.1000/a%23b"]


def test_dragging_the_cut_off_shows_its_effect_and_sets_it(example):
    panel = example.panel("Vocabulary")
    example.drag(panel.plot, panel.plot.point(100, 1), panel.plot.point(3, 1))
    assert example.session.state.settings.terms == "3"
    assert panel.effect.text().startswith("3 of")
    assert " 0 records left" not in panel.effect.text()
    assert cells(panel.table, "Kept")[:4] == ["yes", "yes", "yes", "no"]


def test_a_term_is_merged_and_ignored_from_its_menu(example):
    panel = example.panel("Vocabulary")
    table, point = panel.table, example.row_point(panel.table, 0)
    (first, second), times = cells(table, "Term")[:2], sum(cells(table, "Times")[:2])
    example.answer_text(second)
    example.menu_action(table.viewport(), point, "Merge")
    assert cells(table, "Times")[0] == times
    example.menu_action(table.viewport(), point, "Ignore")
    assert not {first, second} & set(cells(table, "Term"))


def test_word_lists_takes_back_an_ignored_word_and_lists_it_once(example):
    menu = example.panel("Vocabulary").lists.menu()
    example.session.apply(edits.ignore_word("bees"))
    for _ in range(2):
        menu.popup(QPoint())
        menu.hide()
    (restore,) = [action for action in menu.actions() if "bees" in action.text()]
    restore.trigger()
    assert not example.session.state.ignored


def test_a_term_leads_to_its_records(example):
    panel = example.panel("Vocabulary")
    example.keys(panel.search, "varroa")
    count = cells(panel.table, "Records")[0]
    example.menu_action(panel.table.viewport(), example.row_point(panel.table, 0), "List")
    assert len(example.window.workspace.panel.records.table.listing.items) == count


def test_vocabulary_says_what_all_leaves_out(example):
    panel = example.panel("Vocabulary")
    assert f"{cells(panel.table, 'Records').count(1):,} terms found in only one" in panel.left_out.text()
    example.session.set(min_records=1)
    example.settle()
    assert not panel.left_out.isVisible()


def test_the_similarity_of_term_strength_is_shown_and_set(example):
    panel = example.panel("Vocabulary")
    typed = panel.findChild(QLineEdit, "similarity")
    assert not typed.isVisible()
    example.choose(panel.findChild(QComboBox, "term_score"), "strength")
    before, usual = cells(panel.table, "Score"), float(typed.placeholderText().split()[-1])
    assert 0 < usual < 0.3
    example.keys(typed, "0.3", Key.Key_Return)
    assert example.session.state.settings.similarity == 0.3
    assert cells(panel.table, "Score") != before


def test_the_transition_point_is_that_of_the_record_being_read(example):
    panel = example.panel("Vocabulary")
    example.choose(panel.findChild(QComboBox, "term_score"), "transition")
    for record in (3, 7):
        example.session.read(record)
        example.settle()
        times = terms(Analysis(example.session.state)).counts[[record]].data
        assert sorted(panel.zipf.series[0].y) == sorted(times)
        assert panel.zipf.series[1].name.startswith(f"I₁ = {np.count_nonzero(times == 1)} terms")


def test_a_refused_epsilon_is_not_kept_and_has_one_limit(example):
    typed, limits = example.panel("Vectors").findChild(QLineEdit, "epsilon"), set()
    for text in ("0.5", "0.0005", "1e-320"):
        example.keys(typed, text, Key.Key_Return)
        assert (example.session.state.settings.epsilon, typed.text(), example.notices()) == (0, "", [])
        limits.add(re.search(r"below (\S+),", example.banner())[1])
    (limit,) = limits
    example.keys(typed, str(0.99 * float(limit)), Key.Key_Return)
    assert example.session.state.settings.epsilon == 0.99 * float(limit)
    # One that was stored can stop suiting when records are added.
    example.session.set(preset="paper", epsilon=0.5)
    for title in ("Vectors", "Clusters"):
        example.panel(title)
        assert f"below {limit}," in example.notices()[0]


def test_a_mistyped_setting_is_refused(example):
    box = example.panel("Vocabulary").findChild(QLineEdit, "terms")
    example.keys(box, "x", Key.Key_Return)
    assert "amount of terms" in example.banner()
    assert box.text() == "all"


@pytest.mark.parametrize("kind", ["record", "cluster", "category", "selection"])
def test_a_vector_sums_to_one(example, kind):
    panel = example.panel("Vectors")
    example.choose(panel.p.kind, kind)
    assert sum(cells(panel.vector.table, "Probability")) == pytest.approx(1)
    assert set(cells(panel.vector.table, "From")) == {"its own", "back-off"}
    assert "β" in panel.vector.caption.text()


@pytest.mark.parametrize("measure", ["jeffreys", "kl", "cosine"])
def test_the_parts_add_up_to_the_distance(example, measure):
    panel = example.panel("Vectors")
    example.click(panel.tabs.tabBar(), panel.tabs.tabBar().tabRect(1).center())
    example.choose(panel.findChild(QComboBox, "measure"), measure)
    distance = float(panel.compared.caption.text().split()[1])
    assert sum(cells(panel.compared.table, "Part")) == pytest.approx(distance, abs=1e-4)
    assert sum(float(bar.text) for bar in panel.compared.bars.bars if bar.heading) == pytest.approx(
        distance, abs=3e-4
    )


def test_the_nearest_category_comes_first_and_opens_its_words(example):
    panel = example.panel("Vectors")
    example.click(panel.tabs.tabBar(), panel.tabs.tabBar().tabRect(2).center())
    bars = panel.nearest.bars
    assert (np.diff([bar.value for bar in bars.bars]) >= 0).all()
    assert bars.bars[0].label == example.reader.text.record.category
    example.click(bars, bars.bar_rect(2).center())
    lead = panel.favouring.bars[0]
    assert lead.label.endswith(bars.bars[2].label)
    assert lead.text == f"{bars.bars[2].value - bars.bars[0].value:.4f}"


@pytest.mark.parametrize("order", [-1, 1])
def test_ignoring_a_word_says_so_and_keeps_the_place_in_the_list(example, order):
    table = example.panel("Vocabulary").table
    table.horizontalHeader().setSortIndicator(order, Qt.SortOrder.AscendingOrder)
    example.settle()
    table.verticalScrollBar().setValue(200)
    word = table.listing.columns[1].text(table.listing.items[203])
    example.click_row(table, 203)
    example.menu_action(table.viewport(), example.row_point(table, 203), "Ignore")
    assert f"Ignore “{word}”" in example.window.statusBar().currentMessage()
    assert (table.rowAt(0), table.current_item) == (200, -1)


@pytest.mark.parametrize("title", ["Vectors", "Keywords"])
def test_a_panel_about_one_record_starts_on_the_first(app, title):
    app.window.files.open([resource("example.csv")], title)
    app.settle()
    assert (app.session.current, app.notices()) == (0, [])


def test_the_corpus_has_a_category_column_once_there_is_a_category(app):
    app.window.files.add_text("Bees", "Honey bees dance.")
    app.settle()
    table = app.panel("Corpus").records.table
    assert "Category" not in table.listing.header
    app.session.apply(decide(app.session.state, [0], category="Dance"))
    app.settle()
    assert "Category" in table.listing.header


def test_a_project_that_opens_under_a_file_dialog_cancels_it(example):
    earlier, table = example.session, example.panel("Vocabulary").table
    example.answer(lambda _: example.window.run_command("example"))
    table.ask_to_save()
    example.settle()
    assert example.session is not earlier


def test_a_closed_session_takes_no_search(example, qtbot):
    session = example.session
    example.window.run_command("close")
    with qtbot.assertNotEmitted(session.sought_changed):
        session.seek("")


def test_an_answer_that_outlives_its_widget_is_dropped(example):
    widget, answers = QWidget(example.window), []
    widget.show()
    Query(example.session, widget, terms, answers.append).ask()
    delete(widget)
    example.settle()
    assert not answers


def test_selecting_every_row_of_a_long_table_does_not_visit_each(app, qtbot, monkeypatch):
    asked, count = [], tables._Model.rowCount
    monkeypatch.setattr(tables._Model, "rowCount", lambda *given: asked.append(1) or count(*given))
    qtbot.addWidget(table := tables.Table("Long", app.window.workers))
    table.show_listing(Listing([Column("Number", np.arange(20_000))], np.arange(20_000)))
    table.selectAll()
    table.grab()
    assert len(table.selected_items) == 20_000 and 0 < len(asked) < 5000
