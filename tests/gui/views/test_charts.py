import weakref

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from kldgui.figures.heat_map import Grid
from kldgui.figures.palette import DARK, LIGHT
from kldgui.figures.plot import Axis, Rule, Series
from kldgui.gui.theme import apply_theme
from kldgui.gui.views.charts import HeatMap, Plot

LINE = Series(np.array([0.0, 5, 10]), np.array([1.0, 4, 2]), "a<b", points=True)


def shown(app, view):
    view.setParent(app.window)
    view.resize(500, 300)
    view.show()
    app.settle()
    return view


@pytest.fixture
def plot(app):
    plot = Plot("Trial", Axis("Across", most=10), Axis("Up"))
    plot.show_series([LINE])
    return shown(app, plot)


def colour_at(view, point):
    return view.grab().toImage().pixelColor(point.toPoint()).name()


def test_the_handle_moves_without_drawing_the_plot_again(app, plot, qtbot):
    plot.dragged.connect(lambda value: plot.show_handle(Rule("x", value, "Here", "bad")))
    plot.show_handle(Rule("x", 2, tone="bad"))
    with qtbot.assertNotEmitted(plot.drawn):
        app.drag(plot, plot.point(2, 3), plot.point(8, 3))
        assert plot.handle.value == pytest.approx(8, abs=0.05)
        assert colour_at(plot, plot.point(plot.handle.value, 1.5)) == LIGHT.bad
        assert colour_at(plot, plot.point(2, 3.25)) == LIGHT.paper
        app.keys(plot, *[Qt.Key.Key_Right] * 30)
    assert plot.handle.value == 10


def test_a_part_of_a_series_is_blitted_and_exported(app, plot, qtbot, tmp_path):
    with qtbot.assertNotEmitted(plot.drawn):
        plot.show_part(Series(LINE.x[:2], LINE.y[:2], tone="warn", points=True))
        plot.save(tmp_path / "plot.svg")
        app.settle()
    assert colour_at(plot, plot.point(5, 4)) == LIGHT.warn
    assert LIGHT.warn in (tmp_path / "plot.svg").read_text("utf-8")


def test_a_point_is_described_and_follows_the_theme_and_the_size(app, plot):
    assert plot.describe(plot.point(5, 4)) == "a<b\nAcross: 5\nUp: 4"
    apply_theme("dark")
    plot.resize(700, 400)
    app.settle()
    found = colour_at(plot, plot.point(5, 4))
    apply_theme("light")
    assert (found, plot.point(10, 1).x() > 600) == (DARK.accent, True)


def test_a_plot_is_drawn_after_cancel_and_the_old_one_freed_at_once(app, plot):
    old = weakref.ref(plot._picture.figure.axes[0])
    plot.show_series([Series(LINE.x, 100 * LINE.y)])
    plot.repaint()
    app.window.workers.cancel_all()
    app.settle()
    assert (colour_at(plot, plot.point(5, 400)), old()) == (LIGHT.accent, None)


def test_a_heat_map_is_walked_saved_and_copied(app, tmp_path):
    view, values = shown(app, HeatMap("Trial")), np.arange(4.0).reshape(2, 2)
    app.click(view)
    view.clicked.connect(lambda *cell: view.show_grid(view.grid, [cell]))
    view.show_grid(Grid(["$a$", "b"], ["c", "d"], values, values / 3))
    app.settle()
    app.click(view, view.point(1, 0))
    app.keys(view, Qt.Key.Key_Down, Qt.Key.Key_Down)
    assert (view.chosen, view.describe(view.point(0, 1))) == ([(1, 1)], "b\nc\n2")
    view.save(tmp_path / "map.svg")
    view.copy()
    app.settle()
    drawing = (tmp_path / "map.svg").read_text("utf-8")
    assert (">$a$<" in drawing, LIGHT.bad in drawing) == (True, True)
    assert QGuiApplication.clipboard().image().size() == 2 * view.size()
    view.save(tmp_path / "missing" / "map.pdf")
    app.settle()
    assert "map.pdf" in app.banner()
