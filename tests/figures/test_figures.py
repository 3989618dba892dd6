import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage

from kldgui.engine.clusters.tree import Tree
from kldgui.figures.bars import bars_figure
from kldgui.figures.heat_map import Grid, heat_map_figure
from kldgui.figures.palette import CATEGORY, DARK, LIGHT
from kldgui.figures.plot import Axis, Rule, Series, plot_figure
from kldgui.figures.sheet import SHEET, Sheet, file_bytes
from kldgui.figures.tree import tree_figure
from kldgui.figures.tree_shape import Frame, Shape, height_range
from kldgui.figures.years import years_figure

ODD = [
    "$x^2$ <b> & \\frac{",
    "図書館 한국어",
    "bell\x07\x00\ud800\uffff end",
    "مكتبة हिन्दी 🐝 \U000e0100\u0378",
]
VALUES = np.array([3, -1, np.inf, np.nan])


def tree_of(leaves):
    return Tree.of(linkage(np.random.default_rng(0).random((leaves, 3)), "ward"), np.arange(leaves))


def texts(figure):
    drawing = ElementTree.fromstring(file_bytes(figure, "svg"))
    return [element.text for element in drawing.findall(".//{*}text")]


@pytest.mark.parametrize(
    "draw",
    [
        lambda: tree_figure(tree_of(40), ODD),
        lambda: years_figure(ODD, range(4), ["2020"], np.ones((4, 1), int), ""),
        lambda: bars_figure(ODD, VALUES),
        lambda: heat_map_figure(Grid(ODD, ["a"], VALUES[:, None], VALUES[:, None])),
        lambda: plot_figure([Series(VALUES, VALUES, name) for name in ODD], Axis(), Axis()),
    ],
)
def test_any_text_is_written_as_it_stands_without_a_warning(draw, caplog):
    figure = draw()
    assert {ODD[0], ODD[1], "bell end"} <= set(texts(figure))
    assert file_bytes(figure, "png").startswith(b"\x89PNG")
    assert file_bytes(figure, "pdf").startswith(b"%PDF")
    assert not [record.message for record in caplog.records if record.levelname == "WARNING"]


@pytest.mark.parametrize("collapsed", [False, True])
def test_a_tree_has_its_axis_legend_caption_and_every_name_whole(collapsed):
    tree, names = tree_of(300), [f"topic{n}" for n in range(39)] + ["long " * 99]
    given = {"axis": "Height", "caption": "How it was made.", "legend": {"Bees": 0, "Wasps": 3}}
    figure = tree_figure(
        tree, names, Sheet.for_print(12, 6), classes=np.arange(300) % 3 - 1, collapsed=collapsed, **given
    )
    written = texts(figure)
    assert written[:78:2] == [str(size) for size in tree.sizes[tree.branches(40)[:39]]]
    assert written[1:78:2] == names[:39]
    assert " ".join(written).count("long") == 99
    assert {"Height", "How it was made.", "Bees", "Wasps", "0"} <= set(written)
    boxes = [text.get_window_extent() for text in figure.texts]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.get_points())
    assert figure.get_figwidth() == pytest.approx(12 / 2.54)


def test_clusters_that_a_tree_cannot_label_are_counted():
    assert "Too small for a label: 20 clusters." in texts(tree_figure(tree_of(330), ["a"] * 320))


def test_a_chain_is_no_slab():
    chain = Tree.of(linkage((1000 + np.arange(800.0)).cumsum()[:, None], "single"), np.arange(800))
    shape = Shape(chain, Frame(0, 0, 300, 400, 0, 800, *height_range(chain.linkage[:, 2])))
    assert np.abs(shape.ends[:, 2] - shape.ends[:, 0]).sum() < 0.15 * 300 * 400


def test_no_category_has_a_clusters_colour():
    for used in (LIGHT, DARK):
        assert {used.of(CATEGORY + n) for n in range(30)}.isdisjoint(map(used.of, range(30)))


def test_a_logarithmic_axis_leaves_out_what_it_cannot_show():
    series = Series(np.array([0, 1, 10, 1000.0]), np.array([1, 2, np.nan, 4]))
    figure = plot_figure([series], Axis(log=True), Axis(least=0, whole=True), [Rule("x", 0, "Best")])
    assert figure.axes[0].lines[1].get_xydata().tolist() == [[1, 2], [1000, 4]]
    assert {"1", "1,000", "0", "4", "Best"} <= set(texts(figure))


@settings(max_examples=12)
@given(st.lists(st.floats(-1e9, 1e9, width=32) | st.just(np.nan), max_size=4), st.booleans())
def test_every_point_lies_on_the_sheet(values, log):
    axes = plot_figure([Series(np.array(values), np.array(values))], Axis(log=log), Axis()).axes[0]
    points = SHEET.pixels(axes, axes.lines[1].get_xydata())
    assert ((points >= 0) & (points <= (SHEET.width, SHEET.height))).all()


def test_matplotlib_is_not_imported_until_something_is_drawn():
    modules = "kldgui.__main__, kldgui.gui.shell.app, kldgui.presenters.report.page, kldgui.figures.bars"
    code = f"import sys, {modules}; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_strip_of_categories_has_no_shape_without_width():
    from matplotlib.patches import PathPatch

    tree = tree_of(60)
    classes = tree.labels(4, 60) % 2
    figure = tree_figure(tree, list("abcd"), classes=classes, legend={"Bees": 0, "Wasps": 1}, collapsed=True)
    boxes = [box for patch in figure.findobj(PathPatch) for box in patch.get_path().to_polygons()]
    assert len(boxes) == 4
    assert all(np.ptp(box[:, 0]) > 0 for box in boxes)
