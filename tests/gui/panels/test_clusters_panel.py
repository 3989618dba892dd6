"""The Clusters panel by mouse and keys."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QComboBox, QWidget

from kldgui.engine.clusters.tree import Tree
from kldgui.figures.palette import CATEGORY
from kldgui.project import edits
from kldgui.project.deciding import decide
from kldgui.resources import resource
from tests.reviews import decided

Key = Qt.Key


@pytest.fixture
def panel(example):
    return example.window.workspace.panel


def label_point(view, cluster):
    view.repaint()
    return view._labels[cluster][1].center()


def test_opening_a_file_shows_named_clusters_without_a_click(example, panel):
    view = example.window.findChild(QWidget, "dendrogram")
    assert view.isVisible()
    assert view.count == panel.shown.suggested > 1
    assert all(view.names[node] for node in view.tree.branches(view.count))
    assert "NMI" in panel.remark.text()
    assert example.reader.text.record == example.session.state.records[example.session.current]
    assert example.reader.text.marks
    assert example.window.summary.text().startswith("120 records")


def test_the_tree_is_seen_growing(app):
    seen = []
    app.window.files.opened.connect(lambda _: app.session and app.session.published.connect(seen.append))
    app.window.run_command("example")
    app.settle()
    merges = [len(tree.linkage) for tree in seen if isinstance(tree, Tree)]
    assert merges
    assert merges == sorted(merges)


def test_dragging_the_cut_is_one_step_of_undo(example, panel):
    view, before = panel.dendrogram, panel.dendrogram.count
    xs = [view.cut_x, *(view.shape.frame.x(view.tree.cut_height(count)) for count in (20, 2))]
    example.drag(view, *(QPointF(x, 100) for x in xs))
    assert view.count == panel.count.value() == len(panel.shown.names.shown) == 2
    example.window.run_command("undo")
    example.settle()
    assert view.count == before


def test_a_category_keeps_its_colour_whatever_the_cut_and_the_other_categories(example, panel):
    def tones():
        strip = panel.dendrogram.strips[0]
        return dict(zip(strip.names, strip.tones, strict=True))

    before = tones()
    example.session.set(clusters=3, linkage="complete")
    example.session.apply(decide(example.session.state, [5, 6], category="A first one"))
    example.settle()
    assert before.items() < tones().items()
    assert len(set(tones().values())) == 7
    assert min(tones().values()) == CATEGORY
    vectors = example.panel("Vectors")
    vectors.tabs.setCurrentWidget(vectors.nearest)
    example.settle()
    assert {bar.label: bar.tone for bar in vectors.nearest.bars.bars} == tones()


def test_a_typed_number_cuts_the_same_tree(example, panel):
    tree = panel.dendrogram.tree
    panel.count.selectAll()
    example.keys(panel.count, "11", Key.Key_Return)
    assert (panel.dendrogram.count, panel.dendrogram.tree) == (11, tree)
    example.click(panel.suggest)
    assert panel.dendrogram.count == panel.shown.suggested


def test_clicking_a_name_lists_its_records_and_reads_the_most_typical(example, panel):
    example.click(panel.dendrogram, label_point(panel.dendrogram, 1))
    listed = panel.branch.table.listing.items
    assert sorted(listed) == panel.shown.clusters.members(1).tolist() == example.session.selection.tolist()
    assert (panel.branch.name.text(), example.session.current) == (panel.shown.names.shown[1], listed[0])
    example.click_row(panel.branch.table, 2)
    assert example.session.current == listed[2]


def test_keys_walk_the_tree_and_zoom_to_titles(example, panel):
    view = panel.dendrogram
    example.keys(view, *[Key.Key_Up] * view.count, Key.Key_Down)
    node = view.selected
    assert node == view.tree.branches(view.count)[1]
    example.keys(view, Key.Key_Left)
    assert view.selected == view.tree.parents[node]
    example.keys(view, "++++++")
    assert view.shows_titles
    example.click(view, QPointF(view.width() - 60, view.height() / 2))
    assert len(example.session.selection) == 1
    example.keys(view, "0")
    assert view.span == (0, view.tree.leaves)


def test_a_rename_survives_reclustering_and_stays_text(example, panel):
    example.click(panel.dendrogram, label_point(panel.dendrogram, 0))
    example.answer_text("<b>R&D</b>")
    example.keys(panel.dendrogram, Key.Key_F2)
    assert panel.shown.names.shown[0] == panel.branch.name.text() == "<b>R&D</b>"
    example.choose(panel.findChild(QComboBox, "linkage"), "complete")
    assert sum(name.startswith("<b>R&D</b>") for name in panel.shown.names.shown) == 1


def test_replay_steps_both_ways_and_plays(example, panel, qtbot):
    view, last = panel.dendrogram, len(panel.dendrogram.tree.linkage)
    example.click(panel.replay.back)
    example.click(panel.replay.back)
    example.click(panel.replay.forward)
    assert view.merges == last - 1
    assert panel.remark.text().startswith(f"Merge {last - 1}")
    example.keys(panel.replay.slider, Key.Key_Home)
    assert view.merges == 0
    example.click(panel.replay.play)
    qtbot.waitUntil(lambda: view.merges > 3)
    example.click(panel.replay.play)
    assert panel.replay.play.text() == "Play"


def test_a_branch_is_decided_in_bulk_and_the_tree_shows_it(example, panel):
    example.menu_action(panel.dendrogram, label_point(panel.dendrogram, 0), "Exclude")
    decisions = decided(example.session.state)
    assert sorted(decisions) == panel.shown.clusters.members(0).tolist()
    assert {(made.verdict, made.by) for made in decisions.values()} == {("exclude", "bulk")}
    assert [strip.title for strip in panel.dendrogram.strips] == ["Categories", "Decisions"]


def test_a_branch_becomes_a_category_and_a_record_moves_out(example, panel):
    example.answer_text("Mine")
    example.menu_action(panel.dendrogram, label_point(panel.dendrogram, 0), "Move ", "New")
    table = panel.branch.table
    example.click_row(table, 1)
    example.answer_text("Other")
    example.menu_action(table.viewport(), example.row_point(table, 1), "Move ", "New")
    assert [table.listing.columns[2].text(row) for row in table.listing.items[:3]] == [
        "Mine",
        "Other",
        "Mine",
    ]


def test_the_seed_is_offered_for_kmeans_alone(example, panel):
    controls = [panel.findChild(QWidget, name) for name in ("linkage", "seed")]
    for method, hidden in (("tree", [False, True]), ("kmeans", [True, False])):
        example.choose(panel.findChild(QComboBox, "method"), method)
        controls[0].window().aboutToShow.emit()
        assert [control.isHidden() for control in controls] == hidden


def test_kmeans_says_what_its_start_did_and_offers_a_random_one(example, panel):
    example.session.set(preset="paper", method="kmeans", clusters=6)
    example.settle()
    page = panel.groups
    assert "own start" in page.start.text()
    example.choose(page.findChild(QComboBox, "kmeans_start"), "random")
    totals = page.totals.series[0].y
    assert totals[-1] < totals[0]
    assert page.start.text().startswith(f"K-means took {len(totals) - 1} step")


def test_kmeans_clusters_are_named_and_browsable(example, panel):
    example.choose(panel.findChild(QComboBox, "method"), "kmeans")
    assert panel.groups.isVisible()
    assert [bar.label for bar in panel.groups.bars.bars] == panel.shown.names.shown
    assert (np.diff(panel.groups.totals.series[0].y) <= 0).all()
    example.click(panel.groups.bars, panel.groups.bars.bar_rect(1).center())
    assert sorted(panel.branch.table.listing.items) == panel.shown.clusters.members(1).tolist()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Honey bees dance\n", "at least two"),
        ("Honey bees\n" * 4, "records"),
        ("the and of\nof it all\n", "stop words"),
    ],
)
def test_a_collection_that_cannot_be_clustered_opens_and_says_why(app, tmp_path, text, reason):
    (tmp_path / "few.csv").write_text(f"title\n{text}")
    app.open(tmp_path / "few.csv")
    assert reason in app.notices()[0]
    assert len(app.panel("Corpus").records.table.listing.items) == text.count("\n")


def test_a_selected_branch_that_is_gone_gives_way_to_its_heir(example, panel):
    example.keys(panel.dendrogram, Key.Key_Right)
    before, read = example.session.selection, example.session.current
    example.choose(panel.findChild(QComboBox, "method"), "kmeans")
    heir = np.bincount(panel.shown.clusters.labels[before]).argmax()
    assert example.session.selection.tolist() == panel.shown.clusters.members(heir).tolist()
    assert (panel.branch.name.text(), example.session.current) == (panel.shown.names.shown[heir], read)


def test_the_list_marks_the_record_in_the_reader_when_duplicates_change(app, tmp_path):
    (tmp_path / "twice.csv").write_text("title,doi\n" + "Bees dance at dawn,10.1000/1\n" * 2)
    app.open(tmp_path / "twice.csv", resource("example.csv"))
    branch = app.window.workspace.panel.branch
    record = app.session.selection[-1]
    app.session.read(record)
    assert branch.table.current_item == record - 1
    app.session.apply(edits.separate([1]))
    app.settle()
    assert branch.table.current_item == app.session.current == record


def test_a_project_that_opens_under_a_question_cancels_it(example, panel):
    earlier = example.session
    example.answer(lambda _: example.window.run_command("example"))
    panel.branch.rename()
    example.settle()
    assert example.session is not earlier
    assert not example.session.state.topics


def test_replay_does_nothing_before_there_is_a_tree(app):
    app.window.files.add_text("Bees", "Honey bees dance.")
    app.settle()
    panel = app.panel("Clusters")
    app.click(panel.replay.forward)
    assert panel.replay.at_end
