"""Shaping topics by mouse, their outline and years, the replay, and the figure for print."""

from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from kldgui.gui.panels.clusters.figure_dialog import FigureDialog
from kldgui.gui.views.tree import figure, strips


@pytest.fixture
def panel(example):
    example.session.set(clusters=6)
    example.settle()
    return example.window.workspace.panel


def label_point(view, cluster):
    view.repaint()
    return view._labels[cluster][1].center()


def topics(panel):
    found = panel.shown.clusters
    return [set(found.members(n).tolist()) for n in range(len(found.sizes))]


def menu_action(example, button, start):
    button.menu().aboutToShow.emit()
    next(action for action in button.menu().actions() if action.text().startswith(start)).trigger()
    example.settle()


def test_a_name_dragged_onto_another_merges_them_in_one_step_of_undo(example, panel):
    view, before = panel.dendrogram, topics(panel)
    example.drag(view, label_point(view, 0), label_point(view, 4), release=False)
    assert panel.carrier.hint.text() == f"Merge with “{panel.shown.names.shown[4]}”"
    QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=label_point(view, 4).toPoint())
    example.settle()
    assert (before[0] | before[4] in topics(panel), panel.suggest.text()) == (True, "Kept: 5")
    example.window.run_command("undo")
    example.settle()
    assert (topics(panel), panel.shown.is_kept) == (before, False)


def test_escape_or_a_drop_on_itself_changes_nothing(example, panel):
    view = panel.dendrogram
    example.drag(view, label_point(view, 0), label_point(view, 1), label_point(view, 0))
    example.drag(view, label_point(view, 0), label_point(view, 1), release=False)
    example.keys(view, Qt.Key.Key_Escape)
    QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=label_point(view, 1).toPoint())
    example.settle()
    assert not example.session.state.topics


def test_records_are_dragged_from_the_list_to_a_topic_or_a_new_one(example, panel):
    view, table = panel.dendrogram, panel.branch.table
    example.click(view, label_point(view, 0))
    before, (first, second) = topics(panel), table.listing.items[:2].tolist()
    target = table.viewport().mapFromGlobal(view.mapToGlobal(label_point(view, 3)))
    example.drag(table.viewport(), example.row_point(table, 0), target)
    assert before[3] | {first} in topics(panel)
    assert set(table.listing.items.tolist()) == before[0] - {first}
    corner = table.viewport().mapFromGlobal(view.mapToGlobal(QPointF(view.width() - 20, 12)))
    example.drag(
        table.viewport(), example.row_point(table, table.listing.items.tolist().index(second)), corner
    )
    assert {second} in topics(panel)


def test_a_drop_after_scrolling_goes_where_the_hint_says(example, panel):
    example.session.set(clusters=40)
    panel.tabs.setCurrentIndex(1)
    example.settle()
    table, before = panel.outline.table, topics(panel)
    point = QPointF(example.row_point(table, 0)) + QPointF(30, 0)
    example.drag(table.viewport(), example.row_point(table, 0), point, release=False)
    assert not panel.carrier.hint.text().startswith("Merge")
    turn = QPoint(), QPoint(0, -600), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    wheel = QWheelEvent(
        point, table.viewport().mapToGlobal(point), *turn, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(table.viewport(), wheel)
    example.settle()
    target = panel.outline.cluster_at(point)
    assert panel.carrier.hint.text().startswith(f"Merge with “{panel.shown.names.shown[target][:20]}")
    table.verticalScrollBar().setValue(table.verticalScrollBar().maximum())
    QTest.mouseRelease(table.viewport(), Qt.MouseButton.LeftButton, pos=point.toPoint())
    example.settle()
    assert before[0] | before[target] in topics(panel)


def test_the_menus_split_merge_and_cluster_afresh(example, panel):
    view, before = panel.dendrogram, topics(panel)
    example.menu_action(view, label_point(view, 1), "Split")
    assert topics(panel)[1] | topics(panel)[2] == before[1]
    example.menu_action(view, label_point(view, 0), "Merge with", panel.shown.names.shown[6][:20])
    assert before[0] | before[5] in topics(panel)
    menu_action(example, panel.topics, "Turn topics into")
    assert set(panel.shown.categories.names) == set(panel.shown.names.shown)
    menu_action(example, panel.topics, "Cluster afresh")
    example.session.set(clusters=6)
    example.settle()
    assert topics(panel) == before


def test_records_that_fit_no_kept_topic_are_counted_and_listed(example, panel, tmp_path):
    menu_action(example, panel.topics, "Keep")
    (tmp_path / "more.csv").write_text("title\nGlazing porcelain in tall kilns\nKilns for porcelain glazes\n")
    example.window.files.add([tmp_path / "more.csv"])
    example.settle()
    assert panel.aside.text() == "2 in no topic"
    example.click(panel.aside)
    assert sorted(panel.branch.table.listing.items) == [120, 121]


def test_a_zoom_names_the_subtopics_that_the_outline_lists(example, panel):
    view = panel.dendrogram
    view.zoom_to(view.tree.branches(6)[2])
    example.qtbot.waitUntil(lambda: bool(view.subtopics))
    panel.tabs.setCurrentIndex(1)
    example.settle()
    table = panel.outline.table
    rows = list(table.listing.rows())
    assert [row[0] for row in rows[:3]] == ["1", "1a", "1b"]
    assert rows[0][2] == sum(row[2] for row in rows[1:] if row[0][0] == "1") == len(topics(panel)[0])
    largest = max(range(len(rows)), key=lambda place: rows[place][2] * rows[place][0][-1].isalpha())
    example.click_row(table, largest)
    assert (panel.branch.name.text(), len(example.session.selection)) == tuple(rows[largest][1:])


def test_clusters_without_room_for_a_name_are_counted(example, panel):
    example.session.set(clusters=100)
    example.settle()
    view = panel.dendrogram
    view.repaint()
    assert (view.unlabelled > 0, len(view._labels) + view.unlabelled) == (True, 100)


def test_a_years_bar_lists_its_records(example, panel):
    panel.tabs.setCurrentIndex(2)
    example.settle()
    chart = panel.years.chart
    example.qtbot.waitUntil(lambda: chart.shows_axes)
    year = int(chart.shown.counts[1].argmax())
    example.click(chart, chart.point(year, 1))
    records = example.session.state.records
    wanted = {row for row in topics(panel)[1] if records[row].year == chart.shown.years[year]}
    assert set(panel.branch.table.listing.items.tolist()) == wanted
    assert len(wanted) == chart.shown.counts[1, year]


def test_without_years_no_bar_is_offered(example, panel, tmp_path):
    panel.tabs.setCurrentIndex(2)
    example.settle()
    assert "Click a bar" in panel.remark.text()
    titles = [record.title.replace(",", "") for record in example.session.state.records[:30]]
    (tmp_path / "undated.csv").write_text("\n".join(["title", *titles]), encoding="utf-8")
    example.window.files.open([tmp_path / "undated.csv"])
    example.settle()
    panel = example.panel("Clusters")
    panel.tabs.setCurrentIndex(2)
    example.settle()
    assert not panel.remark.text()


def test_every_step_of_a_replay_shows_and_names_come_as_branches_form(example, panel):
    view, slider, frames = panel.dendrogram, panel.replay.slider, []
    for step in range(slider.maximum()):
        slider.setValue(step)
        if not step:
            example.settle()
        frames.append(view.grab(view.area.toRect()).toImage())
        assert bool(view._labels) == bool(step)
        assert all(view.tree.leaves <= node < view.tree.leaves + view.merges for node, _ in view._labels)
    assert all(map(QImage.__ne__, frames, frames[1:]))


def test_a_replay_counts_the_clusters_that_it_does_not_name(example, panel, monkeypatch):
    notes, view = [], panel.dendrogram
    panel.replay.slider.setValue(panel.replay.slider.maximum() - 24)
    example.settle()
    monkeypatch.setattr(figure, "draw_column", lambda *given: notes.append((len(given[2]), given[-1])) or [])
    view.repaint()
    assert notes[-1] == (16, "and 9 smaller")


def test_a_legend_without_room_for_all_names_the_largest_categories(example, panel, monkeypatch):
    names, written = [f"Category number {n}" for n in range(40)], []
    panel.dendrogram.strips = [strips.Strip("Kinds", np.minimum(np.arange(120), 39), names, range(40), 2)]
    monkeypatch.setattr(strips, "draw_text", lambda _, rect, text, colour: written.append(text))
    panel.dendrogram.repaint()
    assert written[-2:] == [names[39], f"{42 - len(written)} more"]


def test_a_chained_tree_says_why_and_the_papers_axis_is_in_nats(example, panel):
    assert (panel.chain.isVisible(), "nats" in panel.dendrogram.axis) == (False, False)
    example.session.set(preset="paper", linkage="single")
    example.settle()
    assert "single link" in panel.chain.text()
    assert panel.dendrogram.axis == "Merge height (nats)"
    assert panel.dendrogram.caption == "Paper preset, Jeffreys distance, single link"


@pytest.mark.parametrize("ending", ["png", "svg", "pdf"])
def test_the_figure_is_previewed_and_saved_at_its_size(example, panel, tmp_path, ending):
    example.answer_text("a<b & \x07c")
    example.click(panel.branch.rename_button)
    example.window.run_command("export_figure")
    example.settle()
    dialog, path = panel.findChild(FigureDialog), tmp_path / f"tree.{ending}"
    whole = dialog.preview.image
    dialog.across.setValue(12.7)
    example.click(dialog.collapsed)
    assert dialog.preview.image.width() < whole.width()
    example.answer_path(path)
    example.click(dialog.save)
    if ending == "png":
        assert np.isclose(QImage(str(path)).width(), 1500, atol=1)
    elif ending == "svg":
        assert "a<b & c" in [
            " ".join(text.text.split()) for text in ElementTree.parse(path).findall(".//{*}text")
        ]
    else:
        assert b"/MediaBox [ 0 0 360 " in path.read_bytes()


def test_the_clusters_of_k_means_have_a_figure_for_print_too(example, panel, tmp_path):
    example.session.set(method="kmeans")
    example.settle()
    panel.groups.bars.ask_to_save()
    example.settle()
    dialog = panel.findChild(FigureDialog)
    assert dialog.collapsed.isHidden()
    assert dialog.categories.isHidden()
    example.answer_path(tmp_path / "sizes.svg")
    example.click(dialog.save)
    written = " ".join(text.text for text in ElementTree.parse(tmp_path / "sizes.svg").findall(".//{*}text"))
    assert all(name in written for name in panel.shown.names.shown)
    assert "in 6 clusters. K-means, recommended preset." in written


def test_the_reasons_follow_the_branch_and_the_record(example, panel):
    branch, view = panel.branch, panel.dendrogram
    example.click(view, label_point(view, 0))
    branch.tabs.setCurrentIndex(1)
    example.settle()
    here = branch.why_here.columns[0]
    first = here.bars
    assert first[0].label == f"Here: {panel.shown.names.shown[0]}"
    assert first[1].label.lower()[:4] in str(example.reader.text.record).lower()
    example.click_row(branch.table, 1)
    assert here.bars != first
    branch.tabs.setCurrentIndex(2)
    example.keys(view, Qt.Key.Key_Left)
    upper, lower = view.tree.sizes[list(view.tree.children(view.selected))]
    assert branch.why_merged.sentence.text().startswith(f"Branches of {upper} and {lower} merge")
