import math

import pytest

from kldgui.gui.theme import colours
from kldgui.gui.views.formula import Cases, Formula, Now, Over, Raised, Under, number, spoken
from kldgui.gui.views.widgets import scaled


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (-1e-16, "0"),
        (1 / 3, "0.333"),
        (-0.021, "−0.021"),
        (6.1e-6, "0.0000061"),
        (1200.4, "1200"),
        (math.inf, "∞"),
    ],
)
def test_numbers_have_three_digits(value, text):
    assert number(value) == text


def test_a_formula_can_be_read_out():
    line = (
        Under("∑", "t"),
        Over(Now("<b>"), Now(0.5)),
        Raised("k"),
        " = ",
        Cases((("1", "if x"), ("0", "else"))),
    )
    assert spoken(line) == "∑[t] (<b>) / (0.5)^k = 1 if x; 0 else"


def test_fractions_and_larger_type_make_it_taller(qtbot):
    qtbot.addWidget(formula := Formula("Formula"))
    formula.show_lines("x")
    plain = formula.height()
    formula.show_lines(Over("x", "y"))
    fraction = formula.height()
    formula.setFont(scaled(formula.font(), 2))
    assert plain < fraction < formula.height()


def test_a_long_line_shrinks_to_fit(qtbot):
    qtbot.addWidget(formula := Formula("Formula"))
    formula.show_lines(("W + " * 40, "W"))
    formula.resize(300, formula.height())
    image = formula.grab().toImage()

    def inked(x):
        return any(image.pixelColor(x, y) != colours().paper for y in range(2, image.height() - 2))

    assert any(map(inked, range(260, 290)))
    assert not any(map(inked, range(292, 298)))


def test_an_exported_formula_needs_no_font(qtbot, tmp_path):
    qtbot.addWidget(formula := Formula("Formula"))
    formula.show_lines(("P(", Now("moon"), ")"))
    formula.save(tmp_path / "formula.svg")
    drawing = (tmp_path / "formula.svg").read_text()
    assert "<path" in drawing
    assert "<text" not in drawing
