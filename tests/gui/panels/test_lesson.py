import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel
from scipy.stats import entropy

from kldgui.gui.views.figure import Figure
from kldgui.presenters.lesson.texts import (
    FIRST_LESSON,
    LONGEST_TEXT,
    Lesson,
    Text,
    open_lesson,
    remembered_lesson,
    save_lesson,
)

KEY = Qt.Key


@pytest.fixture
def lesson(app):
    app.window.run_command("lesson")
    app.settle()
    app.qtbot.waitUntil(app.window.isActiveWindow)
    return app.window.workspace.panel


def press(app, *keys):
    for key in keys:
        app.keys(QApplication.focusWidget(), key)


def go_to(app, lesson, number):
    app.click(lesson.tabs, lesson.tabs.tabRect(number - 1).center())
    return lesson.step


def retype(app, editor, text):
    editor.selectAll()
    app.keys(editor, KEY.Key_Delete, text)


def written(step):
    return step.formula.accessibleDescription()


def test_the_arrow_keys_give_the_whole_lesson_and_every_figure_exports(app, lesson, tmp_path):
    press(app, KEY.Key_Left)
    for place in range(10):
        assert (lesson.tabs.currentIndex(), app.notices()) == (place, [])
        assert any(map(str.isdigit, written(lesson.step)))
        for figure in lesson.step.findChildren(Figure):
            for ending, start in [("svg", b"<?xml"), ("pdf", b"%PDF")]:
                figure.save(tmp_path / f"figure.{ending}")
                app.settle()
                assert (tmp_path / f"figure.{ending}").read_bytes().startswith(start)
        press(app, KEY.Key_Right)
    lesson.step.formula.save(tmp_path / "formula.png")
    assert QImage(tmp_path / "formula.png").size() == 2 * lesson.step.formula.size()
    press(app, KEY.Key_PageUp)
    assert lesson.tabs.currentIndex() == 8


def test_the_formula_follows_a_click_and_an_edit(app, lesson):
    table = lesson.step.table.matrix
    app.click(table, table.point(table.grid.columns.index("star"), 1))
    assert "P(star) = (2) / (6) = 0.333" in written(lesson.step)
    retype(app, lesson.editor.words[1], "Stars and comets")
    assert "(1) / (2) = 0.5" in written(lesson.step)


def test_a_text_that_is_being_edited_keeps_its_arrow_keys(app, lesson):
    app.click(lesson.editor.words[0].viewport())
    press(app, KEY.Key_Right)
    assert lesson.tabs.currentIndex() == 0
    press(app, KEY.Key_Escape, KEY.Key_Right)
    assert lesson.tabs.currentIndex() == 1


def test_epsilon_is_shown_and_carried_through(app, lesson):
    step = go_to(app, lesson, 3)
    assert step.working.rows[-1] == ["Sum", "6", "5", "∞", "1", "1", "0.998"]
    press(app, KEY.Key_Down)
    for number in range(3, 8):
        assert "ε = 0.001" in written(go_to(app, lesson, number))
    app.click(lesson.reset)
    assert "ε = 0.002" in written(lesson.step)
    assert go_to(app, lesson, 3).epsilon.value() == 4


def test_an_open_list_keeps_its_keys(app, lesson):
    step = go_to(app, lesson, 6)
    step.linkage.showPopup()
    for key in (KEY.Key_Right, KEY.Key_Down, KEY.Key_Down, KEY.Key_Up, KEY.Key_Return):
        QTest.keyClick(app.window.windowHandle(), key)
    app.settle()
    assert (lesson.step, step.frame.value(), step.linkage.currentData()) == (step, 0, "complete")


def test_an_open_menu_keeps_its_keys(app, lesson):
    step = go_to(app, lesson, 6)
    QApplication.sendEvent(
        step.formula, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(), QPoint())
    )
    menu = QApplication.activePopupWidget()
    for key in (KEY.Key_Up, KEY.Key_Right, KEY.Key_PageDown):
        QTest.keyClick(app.window.windowHandle(), key)
    assert (lesson.step, step.frame.value(), bool(menu.activeAction())) == (step, 0, True)
    menu.close()


def test_each_term_score_is_worked_out(app, lesson):
    step = go_to(app, lesson, 2)
    assert "(A, B, C) = 3" in written(step)
    app.choose(step.score, "strength")
    assert "(4) / (5) = 0.8" in written(step)
    app.choose(step.score, "transition")
    app.click(step.table.matrix, step.table.matrix.point(0, 2))
    assert "Text C has I₁ = 5" in written(step)
    press(app, *[KEY.Key_Up] * 6)
    assert "16 of 16" in written(step)


def test_swap_shows_its_draws(app, lesson):
    step = go_to(app, lesson, 9)
    press(app, KEY.Key_Up)
    assert "Draw 2" in written(step)
    assert sum(int(row[4]) for row in step.working.rows[1:]) == 17


def test_swapping_exchanges_the_two_directions(app, lesson):
    step = go_to(app, lesson, 4)
    before = [bar.text for bar in step.forms.bars if not bar.heading]
    app.click(step.swap)
    assert [bar.text for bar in step.forms.bars if not bar.heading] == [before[1], before[0], *before[2:]]


def test_the_new_text_changes_its_category(app, lesson):
    step = go_to(app, lesson, 5)
    assert "= Sea" in written(step)
    retype(app, lesson.editor.words[-1], "bake bread")
    assert "= Food" in written(step)


def test_merges_go_both_ways_and_follow_the_link(app, lesson):
    step = go_to(app, lesson, 6)
    heights = set()
    for key in [KEY.Key_Up] * 7 + [KEY.Key_Down] * 3:
        press(app, key)
        heights.add((step.tree.height(), step.tree.ticks[-1]))
    assert len(heights) == 1
    app.click(step.forward)
    assert (step.table.grid.rows, step.tree.merges) == (["ABC", "DE", "FGH"], 5)
    assert step.tree.ticks[-1] >= step.tree.tree.linkage[-1, 2]
    app.choose(step.linkage, "complete")
    assert step.table.grid.rows == ["ABC", "DEF", "GH"]
    app.click(step.back)
    step.linkage.setFocus()
    press(app, KEY.Key_Down)
    assert (len(step.table.grid.rows), step.linkage.currentData()) == (5, "complete")


def test_kmeans_runs_until_nothing_moves(app, lesson):
    step = go_to(app, lesson, 7)
    for _ in range(5):
        app.click(step.forward)
    assert "Nothing moves" in written(step)
    assert (sorted(step.table.grid.columns), step.forward.isEnabled()) == (["ABC", "DEF", "GH"], False)
    press(app, KEY.Key_Down)
    assert step.forward.isEnabled()


def test_keywords_grow_as_the_threshold_falls(app, lesson):
    step = go_to(app, lesson, 8)
    assert "0 keywords" in written(step)
    press(app, *[KEY.Key_Down] * 3)
    assert "1 keyword," in written(step)
    assert step.working.rows[1] == ["star", "4", "0", "0.235", "0.0152", "0.604", "33.7%"]
    app.choose(step.subject, 2)
    assert step.working.rows[1][0] in ("bake", "bread")


def test_titles_alone_chain(app, lesson):
    step = go_to(app, lesson, 10)
    assert "left tree chains" in step.verdict.text()
    app.choose(step.part, False)
    assert "does not chain" in step.verdict.text()


def figures(text):
    found = re.findall(r"−?\d[\d,]*\.?\d*", text)
    return [float(one.replace("−", "-").replace(",", "")) for one in found]


def table_of(working):
    """The numbers on screen, without the headings and the sums."""
    return np.array([[figures(cell)[0] for cell in row[1:]] for row in working.rows[1:-1]]).T


@pytest.mark.parametrize("titles_only", [True, False])
def test_the_last_step_can_be_worked_from_what_is_on_screen(app, lesson, titles_only):
    step = go_to(app, lesson, 10)
    app.choose(step.part, titles_only)
    largest, texts, share = figures(written(step))[:3]
    assert round(100 * largest / texts) == share

    app.choose(step.view, "terms")
    app.choose(step.partner, True)
    press(app, KEY.Key_Up)
    to_p, to_q, overlap, distance, _, words, epsilon, _, lacks_p, beta_p, _, lacks_q, beta_q = figures(
        written(step)
    )
    assert (epsilon, beta_p, beta_q) == pytest.approx(
        (0.1 / words, 1 - lacks_p * epsilon, 1 - lacks_q * epsilon), 0.005
    )
    counts = table_of(step.working)[:2]
    p, q = np.where(counts, [[beta_p], [beta_q]] * counts / counts.sum(axis=1, keepdims=True), epsilon)
    worked = [((a - b) * np.log(a / b)).sum() for a, b in ((p, epsilon), (q, epsilon), (p, q))]
    assert [to_p, to_q, distance] == pytest.approx(worked, abs=0.02)
    assert 0 < overlap == pytest.approx(to_p + to_q - distance, abs=0.02)

    app.choose(step.view, "themes")
    (reach, sum_p, sum_q, near), (m, *leanings) = figures(written(step)), table_of(step.working)[:3]
    p, q = m * np.exp(reach * np.array(leanings) / np.sqrt(m)) / [[sum_p], [sum_q]]
    assert (p.sum(), q.sum(), near) == pytest.approx((1, 1, ((p - q) * np.log(p / q)).sum()), 0.02)
    assert len({row[0] for row in step.working.rows}) == len(step.working.rows)
    app.choose(step.partner, False)
    assert figures(written(step))[-1] > near

    app.choose(step.view, "scores")
    for table, caption in zip(step.tables, step.captions, strict=True):
        cells = table_of(table)[:-1]
        one, other, both = map(entropy, (cells.sum(axis=0), cells.sum(axis=1), cells.ravel()))
        assert f"NMI {2 * (one + other - both) / (one + other):.2f}" in caption.text()
        assert all(f"{value:.3f}" in written(step) for value in (one, other, both))


def test_emptied_texts_say_what_to_do_and_reset_can_be_undone(app, lesson):
    for words in lesson.editor.words:
        retype(app, words, "")
    emptied = lesson.editor.lesson
    for number in range(1, 10):
        go_to(app, lesson, number)
        assert app.notices() == [
            "The texts have no word that counts. Type some words into them, or press Reset."
        ]
    app.click(lesson.reset)
    assert (lesson.editor.lesson, app.notices(), lesson.reset.text()) == (FIRST_LESSON, [], "Undo")
    app.click(lesson.reset)
    assert (lesson.editor.lesson, lesson.reset.text()) == (emptied, "Reset")


def test_awkward_texts_stay_text_and_fit(app, lesson):
    many = [" ".join(f"{a}{b}x{c}" for b in "klmnopq" for c in "klmnopq") for a in "abcdef"]
    texts = [
        Text("<b>&amp;</b>", "$x^2$ \\frac{a}{b} <img src=moon> 🌙 海水"),
        Text("{0}", "moon " + "w" * 70),
    ]
    lesson.editor.show_lesson(Lesson((*texts, *(Text("many", words) for words in many)), "img frac"))
    for number in range(1, 10):
        go_to(app, lesson, number).grab()
        assert app.notices() == []
        assert app.window.minimumSizeHint().width() <= 1366
    assert "<b>&amp;</b>" in written(go_to(app, lesson, 5))
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in lesson.findChildren(QLabel))


def test_a_long_paste_is_cut_and_what_was_there_stays(app, lesson):
    words = lesson.editor.words[0]
    QGuiApplication.clipboard().setText("🌙 tide " * 100)
    QTest.keySequence(words, QKeySequence(QKeySequence.StandardKey.Paste))
    app.settle()
    assert len(words.toPlainText()) == LONGEST_TEXT
    assert words.toPlainText().endswith(FIRST_LESSON.texts[0].words)


def test_texts_are_saved_opened_and_remembered(app, lesson, tmp_path):
    retype(app, lesson.editor.categories[0], "Space")
    app.answer_path(tmp_path / "mine")
    app.click(lesson.save)
    assert open_lesson(tmp_path / "mine.json").texts[0].category == "Space"
    other = Lesson(FIRST_LESSON.texts[::-1], "bread")
    save_lesson(other, tmp_path / "other.json")
    app.answer_path(tmp_path / "other.json")
    app.click(lesson.open)
    assert lesson.editor.lesson == other
    app.window.close()
    assert remembered_lesson() == other


def test_a_bad_file_leaves_the_texts(app, lesson, tmp_path):
    (tmp_path / "bad.json").write_text("{")
    app.answer_path(tmp_path / "bad.json")
    app.click(lesson.open)
    assert lesson.problem.isVisible()
    assert "not a lesson" in lesson.problem.text()
    assert lesson.editor.lesson == FIRST_LESSON


@pytest.mark.parametrize("leave", ["escape", "close"])
def test_full_screen_and_back(app, lesson, leave):
    app.click(lesson.full_screen)
    app.qtbot.waitUntil(lesson.stage.isActiveWindow)
    assert lesson.stage.isFullScreen()
    press(app, KEY.Key_Right)
    assert "df(" in written(lesson.step)
    press(app, KEY.Key_Escape) if leave == "escape" else lesson.stage.close()
    app.settle()
    assert (lesson.stage.window(), lesson.stage.isVisible()) == (app.window, True)


def test_closing_the_window_ends_full_screen(app, lesson):
    app.click(lesson.full_screen)
    app.window.close()
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]
